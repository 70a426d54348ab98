"""Sequences of symbols, held end to end."""

import itertools
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, ranges


class Sequences(NamedTuple):
    symbols: Ints
    firsts: Ints
    """Where each sequence begins, then the number of symbols. No sequence is empty."""

    def take(self, chosen: Array) -> "Sequences":
        firsts, stops = self.firsts[chosen], self.firsts[chosen + 1]
        return Sequences(self.symbols[ranges(firsts, stops)], np.append(0, np.cumsum(stops - firsts)).astype(np.int32))

    def blocks(self, size: int) -> list["Sequences"]:
        """Return runs of whole sequences that have about `size` symbols each."""
        cuts = np.unique(np.searchsorted(self.firsts, [*range(0, len(self.symbols), size), len(self.symbols)]))
        return [
            Sequences(self.symbols[self.firsts[one] : self.firsts[to]], self.firsts[one : to + 1] - self.firsts[one])
            for one, to in itertools.pairwise(cuts)
        ]

    def padded(self, edge: int, width: int = 1) -> tuple[Ints, Array]:
        """Return the symbols with `width` edges between sequences and at both ends, and where each symbol went."""
        lengths = np.diff(self.firsts)
        places = np.arange(len(self.symbols)) + width * np.repeat(np.arange(1, len(lengths) + 1), lengths)
        padded = np.full(len(self.symbols) + width * len(self.firsts), edge, np.int32)
        padded[places] = self.symbols
        return padded, places

    def pair_counts(self, symbol_count: int) -> Array:
        """Return how often each symbol follows each. The last row and column stand for the edge of a sequence."""
        padded, size = self.padded(symbol_count)[0].astype(np.int64), symbol_count + 1
        return np.bincount(padded[:-1] * size + padded[1:], minlength=size * size).reshape(size, size)
