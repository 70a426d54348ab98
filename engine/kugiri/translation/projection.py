"""Projects source trees over the links: each unit gets the stretch of the translation that its words are linked to."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.translation.fragments import Fragments
from kugiri.translation.trees import BITS, NONE, RANKS, WIDEST, Trees, masks_of

_FAR = np.iinfo(np.int32).max


class Occurrences(NamedTuple):
    """Fragments, each with the half-open stretch of target words that translates it."""

    fragments: Fragments
    starts: Array
    stops: Array

    def take(self, rows: Array) -> "Occurrences":
        return Occurrences(self.fragments.take(rows), self.starts[rows], self.stops[rows])


class Projection:
    def __init__(self, trees: Trees, targets: Ints, source: Ints, target: Ints) -> None:
        """`targets` has the first target word of each pair, then their number. `source` and `target` are the links."""
        self.trees, self.targets, self.source, self.target = trees, targets, source, target
        starts, stops = np.full(len(trees), _FAR, np.int32), np.zeros(len(trees), np.int32)
        np.minimum.at(starts, source, target)
        np.maximum.at(stops, source, target + 1)
        self.word_links = np.bincount(source, minlength=len(trees)).astype(np.int32)
        self.starts, self.stops = trees.over_units(np.minimum, starts, _FAR), trees.over_units(np.maximum, stops, 0)
        self.links = trees.over_units(np.add, self.word_links, 0)
        self._links_before = np.append(0, np.cumsum(np.bincount(target, minlength=targets[-1])))

    def part(self, first: int, stop: int) -> "Projection":
        """Return the projection of a run of pairs, with the words of both sides counted from its start."""
        words, targets = self.trees.pairs[[first, stop]], self.targets[first : stop + 1]
        own = slice(*self.source.searchsorted(words))
        return Projection(
            self.trees.part(first, stop),
            targets - targets[0],
            self.source[own] - words[0],
            self.target[own] - targets[0],
        )

    @cached_property
    def linked(self) -> Mask:
        """Which target words translate something."""
        return np.diff(self._links_before) > 0

    @cached_property
    def whole_masks(self) -> Array:
        """The units that can be variables: those whose stretch translates them, and nothing else."""
        return masks_of(self._closed(self.starts, self.stops, self.links))

    def stretches(self, nodes: Array, covered: Array) -> tuple[Array, Array, Mask]:
        """Return the stretch of each set of units, and whether it translates them and nothing else."""
        bits = BITS[covered]
        starts = np.where(bits, self.starts[nodes], _FAR).min(axis=1)
        stops = (self.stops[nodes] * bits).max(axis=1)
        return starts, stops, self._closed(starts, stops, np.einsum("ru,ru->r", self.links[nodes], bits))

    def widest(self, found: Occurrences) -> tuple[Array, Array]:
        """Return the stretches with all the unlinked words that adjoin them."""
        pairs, linked = self.trees.pairs_of(found.fragments.nodes), np.flatnonzero(self.linked)
        before = np.append(0, linked + 1)[(np.cumsum(self.linked) - 1)[found.starts]]
        after = np.append(linked, _FAR)[np.cumsum(self.linked)[found.stops - 1]]
        return np.maximum(before, self.targets[pairs]), np.minimum(after, self.targets[pairs + 1])

    def target_sides(self, found: Occurrences, unlinked: Mask) -> tuple[Array, Array]:
        """Return the target words of each occurrence, end to end, with `~n` for its nth variable, and whose they are.

        `unlinked` says which occurrences keep the words that translate nothing.
        """
        lengths = found.stops - found.starts
        tokens, owners = ranges(found.starts, found.stops), np.arange(len(lengths)).repeat(lengths)
        kept, origins = self.linked[tokens] | unlinked[owners], np.cumsum(lengths) - lengths - found.starts
        nodes, _covered, variables = found.fragments
        for place in range(WIDEST):
            rows = np.flatnonzero(variables & 1 << place)
            starts, stops = (origins[rows] + ends[nodes[rows], place] for ends in (self.starts, self.stops))
            kept[ranges(starts + 1, stops)] = False
            tokens[starts] = NONE - RANKS[variables[rows], place]
        return tokens[kept], owners[kept]

    def _closed(self, starts: Array, stops: Array, links: Array) -> Mask:
        return (links > 0) & (self._links_before[stops] - self._links_before.take(starts, mode="clip") == links)
