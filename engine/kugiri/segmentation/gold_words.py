"""The dictionary that gold amounts to: how often each string is a word where its cuts are known."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline, kernel
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE
from kugiri.segmentation.method import UNKNOWN


class GoldWords(NamedTuple):
    known: Array
    """For each gap, 1, 0 or UNKNOWN."""
    counts: Ints
    """For each string, how often it is a gold word, and how often it occurs in gold at all."""


def gold_words(units: Ints, strings: Ints, string_count: int, known: Array) -> GoldWords:
    known = known.copy()
    known[1:-1][(units[:-2] == 0) & (known[2:] != UNKNOWN)] = 1  # Nobody need decide that a clause begins a word.
    gold = GoldWords(known, np.zeros((string_count, 2), np.int32))
    _count(units, strings, gold)
    return gold


@inline
def gold_rate(gold: GoldWords, units: Ints, string: int, start: int, end: int) -> float:
    """Return the share of a string's occurrences in gold, this one apart, in which it is a word."""
    words, seen = gold.counts[unsigned(string), 0], gold.counts[unsigned(string), 1]
    if words == 0:
        return 0.0
    if gold.known[unsigned(start)] != UNKNOWN:
        words, seen = words - _is_word(units, gold.known, start, end), seen - 1
    return words / (seen + 0.5)


@inline
def _is_word(units: Ints, known: Array, start: int, end: int) -> bool:
    whole = known[start] == 1 and (known[end] == 1 or units[end] == 0)
    for gap in range(start + 1, end):
        whole = whole and known[gap] == 0
    return whole


@kernel
def _count(units: Ints, strings: Ints, gold: GoldWords) -> None:
    for start in range(len(units) - 1):
        for last in range(LONGEST_WORD):
            if gold.known[start + last] == UNKNOWN or strings[start, last] == UNIQUE:
                break
            gold.counts[strings[start, last], 0] += _is_word(units, gold.known, start, start + last + 1)
            gold.counts[strings[start, last], 1] += 1
