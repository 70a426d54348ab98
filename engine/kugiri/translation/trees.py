"""Dependency trees as arrays.

Each word heads some *units*: itself, and the subtree of each of its dependents, in the order of the sentence.
A set of one word's units is a mask of bits.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.syntax.annotated import numbered, used_values
from kugiri.syntax.trees import column_of, heads_of

WIDEST = 8
"""The most units that a word may head, since the decoder visits every set of them."""
NONE = -1

BITS = (np.arange(1 << WIDEST)[:, None] >> np.arange(WIDEST) & 1).astype(bool)
"""By mask: which places it has."""
RANKS = np.cumsum(BITS, axis=1) - BITS
"""By mask: how many of its places come before each place."""
PLACES = np.argsort(~BITS, axis=1, kind="stable")
"""By mask: its first place, its second, and so on."""

_FREQUENT = 0.001
"""The share of the text that makes a word one that templates spell out."""


class Inventory(NamedTuple):
    """The strings that trees number. One that is unknown has the number after the last."""

    words: Sequence[str]
    """The frequent words come first."""
    tags: Sequence[str]
    relations: Sequence[str]
    frequent: int

    @classmethod
    def of(cls, forms: Labels, parsed: Layer) -> "Inventory":
        counts = np.bincount(forms.codes, minlength=len(forms.values))
        words = [forms.values[code] for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]]
        frequent = int((counts >= _FREQUENT * len(forms)).sum())
        return cls(words, used_values(_tags(parsed)), used_values(column_of(parsed, "deprel")), frequent)


@dataclass(frozen=True, eq=False)
class Trees:
    words: Ints
    tags: Ints
    relations: Ints
    heads: Ints
    """The word that each word depends on, or `NONE`."""
    pairs: Ints
    """The first word of each pair or line, then the number of words. One of several sentences has several trees."""

    @classmethod
    def of(cls, inventory: Inventory, forms: Labels, parsed: Layer, pairs: Ints) -> Self:
        def numbers(labels: Labels, values: Sequence[str]) -> Ints:
            return numbered(labels, values) % np.int32(len(values) + 1)

        return cls(
            numbers(forms, inventory.words),
            numbers(_tags(parsed), inventory.tags),
            numbers(column_of(parsed, "deprel"), inventory.relations),
            _narrowed(np.maximum(heads_of(parsed), NONE).astype(np.int32)),
            pairs,
        )

    def __len__(self) -> int:
        return len(self.words)

    def part(self, first: int, stop: int) -> Self:
        """Return the trees of a run of pairs."""
        run = slice(*self.pairs[[first, stop]].tolist())
        heads = np.maximum(self.heads[run] - run.start, NONE)
        pairs = self.pairs[first : stop + 1] - run.start
        return type(self)(self.words[run], self.tags[run], self.relations[run], heads, pairs)

    def runs(self, words: int) -> list[tuple[int, int]]:
        """Return runs of pairs that have about this many words each."""
        cuts = sorted({*self.pairs.searchsorted([*range(0, len(self), words), len(self)]).tolist()})
        return list(itertools.pairwise(cuts))

    def pairs_of(self, words: Array) -> Ints:
        return (self.pairs.searchsorted(words, "right") - 1).astype(np.int32)

    @cached_property
    def units(self) -> Ints:
        """For each word, the top word of each of its units, and then `NONE`."""
        dependents, words = np.flatnonzero(self.heads != NONE), np.arange(len(self))
        owners, members = np.concatenate([self.heads[dependents], words]), np.concatenate([dependents, words])
        order = np.argsort(owners * len(self) + members)
        units = np.full((len(self), WIDEST), NONE, np.int32)
        units[owners[order], _ranks(owners[order])] = members[order]
        return units

    @cached_property
    def is_head(self) -> Mask:
        """Which of each word's units is the word itself."""
        return self.units == np.arange(len(self))[:, None]

    @cached_property
    def head_masks(self) -> Array:
        return masks_of(self.is_head)

    @cached_property
    def full_masks(self) -> Array:
        return masks_of(self.units != NONE)

    @cached_property
    def descents(self) -> tuple[Array, Array]:
        """Every word with each word above it and with itself: the upper ones, and the lower."""
        upper, lower = [np.arange(len(self))], [np.arange(len(self))]
        while (rising := self.heads[upper[-1]] != NONE).any():
            upper, lower = [*upper, self.heads[upper[-1][rising]]], [*lower, lower[-1][rising]]
        return np.concatenate(upper), np.concatenate(lower)

    @cached_property
    def sizes(self) -> Array:
        """The words in each unit."""
        return self.over_units(np.add, np.ones(len(self), np.int32), 0)

    def over_units(self, operation: np.ufunc, values: Array, neutral: float) -> Array:
        """Return the sum, least or greatest of some value of the words in each unit."""
        upper, lower = self.descents
        whole = np.full(len(self), neutral, values.dtype)
        operation.at(whole, upper, values[lower])
        return self.by_unit(values, whole, neutral)

    def by_unit(self, as_head: Array, as_dependent: Array, absent: float) -> Array:
        filled = np.append(as_dependent, np.array(absent, as_dependent.dtype))
        return np.where(self.is_head, as_head[:, None], filled[self.units])

    def places_under(self, nodes: Array, words: Array) -> Array:
        """Return which unit of each node holds a word, or `NONE`."""
        words = words.copy()
        while (rising := (words != nodes) & (words != NONE) & (self.heads[words] != nodes)).any():
            words[rising] = self.heads[words[rising]]
        return np.where(words == NONE, NONE, (self.units[nodes] == words[:, None]).argmax(axis=1))


def masks_of(chosen: Mask) -> Array:
    return np.packbits(chosen, axis=1, bitorder="little")[:, 0]


def hashed(*parts: Array | int) -> Array:
    """Return a 64-bit key for each row of some numbers. Saved models hold keys, so this never changes."""
    key: Array = np.ones(1, np.int64)
    for part in parts:
        mixed: Array = np.multiply(key + part, -7046029254386353131)
        key = mixed ^ mixed >> 29
    return key


def _tags(parsed: Layer) -> Labels:
    return parsed.columns["xpos"] if any(column_of(parsed, "xpos").values) else column_of(parsed, "upos")


def _ranks(ascending: Array) -> Array:
    """Return how many equal values come before each."""
    return np.arange(len(ascending)) - ascending.searchsorted(ascending)


def _narrowed(heads: Ints) -> Ints:
    """Where a word has too many dependents, chain the first ones, each under the one before."""
    while True:
        surplus = np.bincount(heads[heads != NONE], minlength=len(heads) + 1) - (WIDEST - 1)
        crowded = np.flatnonzero(surplus[heads] > 0)
        if not len(crowded):
            return heads
        crowded = crowded[np.argsort(heads[crowded], kind="stable")]
        ranks = _ranks(heads[crowded])
        moved = np.flatnonzero((ranks > 0) & (ranks <= surplus[heads[crowded]]))
        heads[crowded[moved]] = crowded[moved - 1]
