"""A table of children and parents as a graph. An item may have several parents, and may even be its own ancestor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from kugiri.arrays import Array, Ints, distinct
from kugiri.embeddings.vectors import word_key
from kugiri.errors import InputError
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import blocks

MAX_ANCESTOR_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Items are in the order of how many lie below them. Each matrix has a row for every child."""

    names: Sequence[str]
    given: csr_array
    """The parents that the table names."""
    ancestors: csr_array
    """All that lie above, in order, and never the item itself."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]], monitor: Monitor) -> Self:
        """Repeats count once, as do names that differ only in width or case. An item paired with itself is left out."""
        spelt: dict[str, tuple[int, str]] = {}
        items = []
        for child, parent in pairs:
            if (lower := word_key(child)) != (upper := word_key(parent)):
                items.append(spelt.setdefault(lower, (len(spelt), child))[0])
                items.append(spelt.setdefault(upper, (len(spelt), parent))[0])
        if not items:
            raise InputError("The table pairs no item with another. Give a child and its parent in each row.")
        children, parents = np.reshape(items, (-1, 2)).T
        given = csr_array((np.ones(len(children), bool), (children, parents)), (len(spelt), len(spelt)))
        ancestors = _closure(given, monitor)
        order = np.argsort(-np.bincount(ancestors.indices, minlength=len(spelt)), kind="stable")
        names = [name for _item, name in spelt.values()]
        given, ancestors = (matrix[order][:, order].sorted_indices() for matrix in (given, ancestors))
        return cls([names[item] for item in order.tolist()], given, ancestors)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> Array:
        """How many items lie at and below each."""
        return np.bincount(self.ancestors.indices, minlength=len(self)) + 1

    @cached_property
    def parents(self) -> csr_array:
        """The given parents, less those that other pairs imply, so that a list of all ancestors gives the same tree."""
        one_way = self.ancestors > self.ancestors.T
        return self.given > self.given.multiply(one_way) @ one_way

    @property
    def depths(self) -> Array:
        """The fewest steps up to a root. An item of a cycle with no way out is a root too."""
        depths = np.where(np.diff((self.ancestors > self.ancestors.T).indptr), -1, 0)
        children, level = self.parents.T.tocsr(), np.flatnonzero(depths == 0)
        while len(level):
            below = distinct(children[level].indices)
            depth, level = depths[level[0]] + 1, below[depths[below] < 0]
            depths[level] = depth
        return depths


def _closure(given: csr_array, monitor: Monitor) -> csr_array:
    count = given.shape[0]
    starts, visitors = np.zeros(count + 1, np.int32), np.full(count, -1, np.int32)
    found = np.empty(min(count * count, MAX_ANCESTOR_PAIRS + count), np.int32)
    parent_starts, parents = given.indptr.astype(np.int32), given.indices.astype(np.int32)
    for start, stop in blocks(count, 256):
        monitor.check()
        if not _climb(parent_starts, parents, start, stop, visitors, starts, found):
            raise InputError(
                "The table makes more than {limit} pairs of an item and an ancestor. Use a part of it.",
                limit=f"{MAX_ANCESTOR_PAIRS:,}",
            )
    return csr_array((np.ones(starts[-1], bool), found[: starts[-1]], starts), given.shape)


@kernel
def _climb(
    parent_starts: Ints, parents: Ints, start: int, stop: int, visitors: Ints, starts: Ints, found: Ints
) -> bool:
    """Search upwards from each item, breadth first, with its part of `found` as the queue. Tell whether all fit."""
    for item in range(start, stop):
        next_up = filled = starts[item]
        if filled + len(visitors) > len(found):
            return False
        below = visitors[item] = item
        while True:
            for parent in parents[parent_starts[below] : parent_starts[below + 1]]:
                if visitors[parent] != item:
                    visitors[parent], found[filled] = item, parent
                    filled += 1
            if next_up == filled:
                break
            below = found[next_up]
            next_up += 1
        starts[item + 1] = filled
    return True
