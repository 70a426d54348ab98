"""The source sides of rules. Training and decoding list them in the same way, and meet by their keys."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, ranges
from kugiri.translation.trees import BITS, NONE, RANKS, Trees, hashed, masks_of

TREELET, TEMPLATE, ANCHORED = range(3)
"""A treelet spells out a head and all else that it covers. A template leaves the head open, or out. An anchored
template spells out the head, and leaves some dependents open."""

_WEIGHTS = (hashed(RANKS) | 1) * BITS


class Fragments(NamedTuple):
    """Some units of one word each. Those that are not variables are spelt out."""

    nodes: Array
    covered: Array
    variables: Array

    @property
    def spelt(self) -> Array:
        return self.covered & ~self.variables

    def take(self, rows: Array) -> "Fragments":
        return Fragments(self.nodes[rows], self.covered[rows], self.variables[rows])

    def kinds(self, trees: Trees) -> Array:
        open_head = self.spelt & trees.head_masks[self.nodes] == 0
        return np.select([open_head, self.variables > 0], [TEMPLATE, ANCHORED], TREELET)

    def spelt_sum(self, by_unit: Array) -> Array:
        return np.einsum("ru,ru->r", by_unit[self.nodes], BITS[self.spelt])

    def keys(self, trees: Trees) -> Array:
        """A variable is known by its relation, or a head by its tag, and a subtree by its words and their places."""
        upper, lower = trees.descents
        subtrees = np.zeros(len(trees), np.int64)
        np.add.at(subtrees, upper, hashed(trees.words[lower], lower - upper))
        after = np.arange(len(trees)) > trees.heads
        spelt = trees.by_unit(hashed(0, trees.words), hashed(1, subtrees, after), 0)
        variable = trees.by_unit(hashed(2, trees.tags), hashed(3, trees.relations, after), 0)
        units = np.where(BITS[self.variables], variable[self.nodes], spelt[self.nodes])
        return np.einsum("ru,ru->r", units, _WEIGHTS[self.covered])


def every_set(trees: Trees) -> tuple[Array, Array]:
    """Return each word with each mask of its units."""
    counts = trees.full_masks.astype(np.int64)
    return np.arange(len(trees)).repeat(counts), ranges(np.ones_like(counts), counts + 1).astype(np.uint8)


def fragments_of(trees: Trees, nodes: Array, covered: Array, frequent: int, most_words: int) -> tuple[Array, Fragments]:
    """Return the ways to spell out each set of units, and which set each belongs to.

    A way spells out nothing, the head, the dependents that are one frequent word, these and the head, or everything.
    """
    small = masks_of((trees.sizes == 1) & ~trees.is_head & (trees.words[trees.units] < frequent))[nodes]
    head = trees.head_masks[nodes]
    whole = np.where(covered & head, covered, 0)
    ways = np.sort(np.column_stack([np.zeros_like(head), head, small, small | head, whole]) & covered[:, None])
    sets, way = np.nonzero(np.diff(ways.astype(np.int16), prepend=NONE))
    found = Fragments(nodes[sets], covered[sets], covered[sets] & ~ways[sets, way])
    kept = np.flatnonzero(found.spelt_sum(trees.sizes) <= most_words)
    return sets[kept], found.take(kept)
