"""The leaves of a k-d tree (Friedman, Bentley and Finkel 1977), searched for the k nearest distances.

A distance is the sum over the axes of `scale * min(|difference|, cap)`. With a cap of 1 that counts mismatches, and
with a large one it is the city-block distance. Either way a leaf's box bounds it from below.
Coordinates and distances are 16-bit and not negative, so that one instruction compares many.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

FAR = 2**15 - 1

_LEAF = 64
_SAMPLE = 32
_QUERIES_AT_ONCE = 512


class Tree(NamedTuple):
    points: Array
    """By leaf, axis and place in the leaf. The leaves number a power of two."""
    counts: Ints
    """By leaf, place and class. A point that only fills its leaf repeats another, and counts nothing."""
    lows: Array
    highs: Array
    """The leaves' boxes, by axis and leaf."""
    scales: Array
    cap: np.int16


def grow_tree(points: Array, counts: Ints, scales: Array, cap: int) -> Tree:
    """Halve the points again and again, each part along the axis in which it is most spread."""
    levels = ((len(points) - 1) // _LEAF).bit_length()
    slots = np.arange(_LEAF << levels)
    rows = slots % len(points)
    for level in range(levels):
        parts = slots.reshape(1 << level, -1)
        sample = points[rows[parts[:, :: parts.shape[1] // _SAMPLE]]]
        spreads = np.minimum(np.abs(sample - np.sort(sample, 1)[:, [_SAMPLE // 2]]), cap).sum(1) * scales
        order = np.argsort(points[rows[parts], spreads.argmax(1)[:, None]], kind="stable")
        slots = np.take_along_axis(parts, order, 1).ravel()
    leaves = np.ascontiguousarray(points[rows[slots]].reshape(1 << levels, _LEAF, -1).transpose(0, 2, 1))
    counted = (counts[rows[slots]] * (slots < len(points))[:, None]).reshape(1 << levels, _LEAF, -1)
    lows, highs = leaves.min(2).T.copy(), leaves.max(2).T.copy()
    return Tree(leaves, counted, lows, highs, scales.astype(np.int16), np.int16(cap))


def nearest_distances(tree: Tree, queries: Array, k: int, monitor: Monitor) -> tuple[Array, Ints]:
    queries = np.ascontiguousarray(queries)
    distances = np.full((len(queries), k), FAR, np.int16)
    counts = np.zeros((len(queries), k, tree.counts.shape[2]), np.int32)

    def search(start: int, stop: int) -> None:
        bounds, sums = np.empty(len(tree.points), np.int16), np.empty(_LEAF, np.int16)
        _search(tree, queries[start:stop], bounds, sums, distances[start:stop], counts[start:stop])

    over_blocks(search, len(queries), monitor, _QUERIES_AT_ONCE)
    return distances, counts


@kernel
def _search(tree: Tree, queries: Array, bounds: Array, sums: Array, distances: Array, counts: Ints) -> None:
    for number in range(len(queries)):
        query, nearest = queries[number], distances[number]
        home = _bound_leaves(tree, query, bounds)
        for step in range(len(bounds)):
            leaf = home ^ step  # outwards through the tree, so that the radius shrinks early
            if bounds[leaf] <= nearest[-1]:
                _measure(tree, leaf, query, sums)
                least = np.int16(FAR)
                for place in range(len(sums)):
                    least = min(least, sums[place])
                for place in range(_LEAF if least <= nearest[-1] else 0):
                    if sums[place] <= nearest[-1]:
                        _admit(sums[place], tree.counts[leaf, place], nearest, counts[number])


@inline
def _bound_leaves(tree: Tree, query: Array, bounds: Array) -> int:
    """Fill in the least distance that each leaf could hold, and return the most promising leaf."""
    for leaf in range(len(bounds)):
        bounds[leaf] = 0
    for axis in range(len(query)):
        value, scale, lows, highs = query[axis], tree.scales[axis], tree.lows[axis], tree.highs[axis]
        for leaf in range(len(bounds)):
            gap = max(np.int16(lows[leaf] - value), np.int16(value - highs[leaf]), np.int16(0))
            bounds[leaf] += np.int16(scale * min(gap, tree.cap))
    home = 0
    for leaf in range(len(bounds)):
        if bounds[leaf] < bounds[home]:
            home = leaf
    return home


@inline
def _measure(tree: Tree, leaf: int, query: Array, sums: Array) -> None:
    for place in range(_LEAF):
        sums[place] = 0
    for axis in range(len(query)):
        value, scale, points = query[axis], tree.scales[axis], tree.points[leaf, axis]
        for place in range(len(sums)):
            gap = max(np.int16(points[place] - value), np.int16(value - points[place]))
            sums[place] += np.int16(scale * min(gap, tree.cap))


@inline
def _admit(distance: int, seen: Ints, nearest: Array, counts: Ints) -> None:
    rank = 0
    while nearest[rank] < distance:
        rank += 1
    if nearest[rank] > distance:
        for later in range(len(nearest) - 1, rank, -1):
            nearest[later] = nearest[later - 1]
            for kind in range(len(seen)):
                counts[later, kind] = counts[later - 1, kind]
        nearest[rank] = distance
        for kind in range(len(seen)):
            counts[rank, kind] = 0
    for kind in range(len(seen)):
        counts[rank, kind] += seen[kind]
