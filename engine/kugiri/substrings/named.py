"""Counts a set of strings in which each one's substrings are present too, as a trie that narrows a suffix array."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask, Symbols
from kugiri.corpus.corpus import encode
from kugiri.corpus.index import Index
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.bit_vector import BitVector, rank

_AHEAD = 16


class Named(NamedTuple):
    """One entry a string, the shortest first. The empty string is -1."""

    without_last: Ints
    without_first: Ints
    last: Ints
    """A code point."""
    lengths: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Named":
        row_of = {"": -1} | {string: row for row, string in enumerate(strings)}
        return cls(
            np.array([row_of[string[:-1]] for string in strings], np.int32),
            np.array([row_of[string[1:]] for string in strings], np.int32),
            encode("".join(string[-1] for string in strings)).copy(),
            np.array(list(map(len, strings)), np.int32),
        )

    def maximal(self, counts: Array) -> Mask:
        """Return which strings have no extension here that occurs as often."""
        maximal, counts = np.ones(len(counts) + 1, bool), np.append(counts, -1)
        for shorter in self.without_last, self.without_first:
            maximal[shorter[counts[shorter] == counts[:-1]]] = False
        return maximal[:-1]


def count_named(index: Index, suffixes: Ints, named: Named, repeats: int) -> tuple[Ints, Ints]:
    """Return each string's first rank, and three rows: its count, its documents, and those with `repeats` or more."""
    alphabet = index.copy.alphabet
    symbols = np.minimum(np.searchsorted(alphabet[1:], named.last) + 1, len(alphabet) - 1)
    symbols = np.where((alphabet[symbols] == named.last) & (symbols > 0), symbols, -1).astype(np.int32)
    firsts, numbers = np.zeros(len(symbols), np.int32), np.zeros((3, len(symbols)), np.int32)
    seen = np.full((len(index.corpus), 2), -1, np.int32)
    trie = named.without_last, named.without_first, symbols, named.lengths
    _count_named(index.copy.symbols, suffixes, index.document_ends, *trie, repeats, seen, firsts, numbers)
    return firsts, numbers


@kernel
def _count_named(
    text: Symbols,
    suffixes: Ints,
    document_ends: BitVector,
    without_last: Ints,
    without_first: Ints,
    symbols: Ints,
    lengths: Ints,
    repeats: int,
    seen: Ints,
    firsts: Ints,
    numbers: Ints,
) -> None:
    """`seen` holds, for each document, the last string found in it and how often."""
    for row in range(len(symbols)):
        parent, depth = without_last[row], wide(lengths[row] - 1)
        low, high = (wide(firsts[parent]), firsts[parent] + wide(numbers[0, parent])) if depth else (0, len(suffixes))
        first = _first_from(text, suffixes, low, high, depth, wide(symbols[row]))
        stop = _first_from(text, suffixes, first, high, depth, wide(symbols[row] + 1))
        firsts[row], numbers[0, row] = first, stop - first
        shorter = parent if stop - first == high - low else without_first[row]
        if depth and numbers[0, shorter] == stop - first:  # It occurs in the same places.
            numbers[1, row], numbers[2, row] = numbers[1, shorter], numbers[2, shorter]
            continue
        for here in range(first, stop):
            prefetch(document_ends, suffixes[unsigned(min(here + _AHEAD, stop - 1))] >> 5)
            document = seen[unsigned(rank(document_ends, wide(suffixes[unsigned(here)])))]
            document[0], document[1] = row, document[1] + 1 if document[0] == row else 1
            numbers[1, row] += document[1] == 1
            numbers[2, row] += document[1] == repeats


@inline
def _first_from(text: Symbols, suffixes: Ints, low: int, high: int, depth: int, symbol: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if text[unsigned(suffixes[middle] + depth)] < symbol else (low, middle)
    return low
