"""The base measure of the word model: how likely a new word is to be spelt so.

Units are drawn by their kind, kinds follow one another, and the length is corrected to that of the words
seen so far, as in Mochihashi, Yamada and Ueda (2009). It is counted over the word model's tables.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline
from kugiri.segmentation.characters import EDGE, KIND_COUNT
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import LONGEST_WORD


class SpellingCounts(NamedTuple):
    units: Ints
    transitions: Ints
    """From kind to kind, where EDGE is a word's beginning or end."""
    lengths: Ints
    """By the kind of the first unit."""


class Spelling(NamedTuple):
    units: Floats
    """P(unit | its kind)."""
    transitions: Floats
    corrections: Floats
    """What to multiply by, for the kind of the first unit and the length."""


def no_spellings(unit_count: int) -> SpellingCounts:
    shapes = unit_count, (KIND_COUNT, KIND_COUNT), (KIND_COUNT, LONGEST_WORD)
    return SpellingCounts(*(np.zeros(shape, np.int32) for shape in shapes))


def estimate_spelling(counts: SpellingCounts, unit_kinds: Array) -> Spelling:
    units = counts.units + 0.5
    transitions = counts.transitions + 0.1
    transitions[:, EDGE] += 0.6
    transitions /= transitions.sum(axis=1, keepdims=True)

    lengths = np.arange(1, LONGEST_WORD + 1)
    words = counts.lengths.sum(axis=1, keepdims=True)
    stop = (words + 1) / (counts.lengths @ lengths[:, None] + 2)
    geometric = stop * (1 - stop) ** (lengths - 1)
    corrections = (counts.lengths + 5 * geometric) / (words + 5) / geometric
    return Spelling(units / np.bincount(unit_kinds, units)[unit_kinds], transitions, corrections)


@inline
def count_spelling(counts: SpellingCounts, clauses: Clauses, start: int, end: int, change: int) -> None:
    before = unsigned(EDGE)
    for position in range(start, end):
        kind = unsigned(clauses.kinds[unsigned(position)])
        counts.units[unsigned(clauses.units[unsigned(position)])] += change
        counts.transitions[before, kind] += change
        before = kind
    counts.transitions[before, EDGE] += change
    counts.lengths[clauses.kinds[unsigned(start)], unsigned(end - start - 1)] += change


@inline
def spelling_probability(spelling: Spelling, clauses: Clauses, start: int, end: int) -> float:
    probability, before = (
        spelling.corrections[clauses.kinds[unsigned(start)], unsigned(end - start - 1)],
        unsigned(EDGE),
    )
    for position in range(start, end):
        kind = unsigned(clauses.kinds[unsigned(position)])
        probability *= spelling.transitions[before, kind] * spelling.units[unsigned(clauses.units[unsigned(position)])]
        before = kind
    return probability * spelling.transitions[before, EDGE]
