"""All that a labeller sees of some sentences, free of their corpus: a row of keys for each piece."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, ranges

GUESSES = 6
"""How many of an earlier stage's likeliest tags are passed on for each piece."""


class Guesses(NamedTuple):
    """An earlier stage's tags. A piece's first is on the best path, and the others follow by their probability."""

    tags: Ints
    chances: Floats

    @classmethod
    def none(cls, count: int) -> "Guesses":
        return cls(np.empty((count, 0), np.int32), np.empty((count, 0), np.float32))

    @classmethod
    def of(cls, best: Ints, marginals: Floats) -> "Guesses":
        guesses = cls(np.empty((len(best), GUESSES), np.int32), np.empty((len(best), GUESSES), np.float32))
        rows, left = np.arange(len(best)), np.nan_to_num(marginals)
        for rank in range(GUESSES):
            guesses.tags[:, rank] = tags = left.argmax(axis=1) if rank else best
            guesses.chances[:, rank], left[rows, tags] = left[rows, tags], 0
        return guesses

    def take(self, rows: Array) -> "Guesses":
        return Guesses(self.tags[rows], self.chances[rows])

    def passed_on(self, pipeline: str) -> "Guesses":
        """Return what the next stage sees under one of Bunescu's (2008) models."""
        if pipeline == "m2":
            return self
        chances = self.chances[:, :1]
        return Guesses(self.tags[:, :1], chances if pipeline == "m3" else np.ones_like(chances))


class Sheet(NamedTuple):
    firsts: Ints
    keys: Ints
    """By piece and channel."""
    guesses: Guesses

    @classmethod
    def joined(cls, sheets: Sequence["Sheet"]) -> "Sheet":
        lengths = np.concatenate([[0], *(np.diff(sheet.firsts) for sheet in sheets)])
        guesses = Guesses(*map(np.concatenate, zip(*(sheet.guesses for sheet in sheets), strict=True)))
        return cls(np.cumsum(lengths).astype(np.int32), np.concatenate([sheet.keys for sheet in sheets]), guesses)

    def rows(self, sentences: Array) -> Array:
        return ranges(self.firsts[sentences], self.firsts[sentences + 1])

    def take(self, sentences: Array) -> "Sheet":
        rows, lengths = self.rows(sentences), np.diff(self.firsts)[sentences]
        return Sheet(np.append(0, np.cumsum(lengths)).astype(np.int32), self.keys[rows], self.guesses.take(rows))

    def piece_keys(self, channel: int) -> Array:
        """Return a key for each piece that stands for its place and for its whole sentence in one channel."""
        lengths = np.diff(self.firsts)
        places = ranges(np.ones_like(lengths), lengths + 1)
        mixed = (self.keys[:, channel] + (places << 32)) * -7046029254386353131
        sums = np.diff(np.append(0, np.cumsum((mixed ^ (mixed >> 29)) * -4658895280553007687))[self.firsts])
        keys: Array = sums[np.searchsorted(self.firsts, np.arange(len(places)), "right") - 1] + places
        return keys
