"""Draws a hierarchy on the disk, where there is room for any tree (after Lamping, Rao and Pirolli 1995)."""

import math

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.disk import Places

ROOT = -1
"""The parent of an item that has none."""

_LEAF_ROOM, _BRANCH_ROOM, _LEAST_STEP, _FURTHEST = 0.1, 1.3, 0.3, 14


def nearest_parents(edges: Ints, ranks: Ints) -> Ints:
    """Return a tree in which each item keeps the least of its parents. Ranks go from the greatest item down.

    Pairs may name every ancestor, and may run in circles: a parent must outrank its child.
    """
    children, parents = edges[ranks[edges[:, 1]] < ranks[edges[:, 0]]].T
    tree, least_last = np.full(len(ranks), ROOT, np.int32), np.argsort(ranks[parents], kind="stable")
    tree[children[least_last]] = parents[least_last]
    return tree


def tree_places(parents: Ints, ranks: Ints, bearings: Floats) -> Places:
    """Give each item a wedge within its parent's, and put it as far out as the wedge needs to hold it.

    Siblings follow one another in the order of their bearings.
    """
    sizes, above = family_sizes(parents, ranks), parents.tolist()
    claims = np.append(sizes, 0) ** 0.85
    claimed = np.bincount(parents % len(claims), claims[:-1], len(claims))
    shares, before, used = (claims[:-1] / claimed[parents]).tolist(), [0.0] * len(above), [0.0] * len(claims)
    for item in np.argsort(bearings, kind="stable").tolist():
        before[item] = used[above[item]]
        used[above[item]] += shares[item]
    rooms = np.minimum(_LEAF_ROOM * sizes**0.6, _BRANCH_ROOM).tolist()
    starts, widths, lengths = [0.0] * len(claims), [math.tau] * len(claims), [0.0] * len(claims)
    for item in np.argsort(ranks).tolist():
        parent = above[item]
        starts[item], widths[item] = starts[parent] + before[item] * widths[parent], shares[item] * widths[parent]
        if parent != ROOT or shares[item] < 1:
            lengths[item] = max(math.asinh(rooms[item] / max(widths[item], 1e-9)), lengths[parent] + _LEAST_STEP)
    stretch = max(3 / (max(lengths) or 3), 1)  # A small tree fills the disk too.
    radii = np.tanh(np.minimum(stretch * np.array(lengths), _FURTHEST) / 2)
    return (radii * np.exp(1j * (np.array(starts) + np.array(widths) / 2)))[:-1]


def branches(parents: Ints, ranks: Ints, count: int) -> Ints:
    """Number the largest branches that hold at most a third of the items each. Other items get -1."""
    sizes = family_sizes(parents, ranks)
    small = np.append(sizes <= max(len(sizes) / 3, 1), False)
    heads = np.flatnonzero(small[:-1] & ~small[parents])
    numbers = [-1] * (len(sizes) + 1)
    for number, head in enumerate(heads[np.argsort(-sizes[heads], kind="stable")[:count]].tolist()):
        numbers[head] = number
    for item in np.argsort(ranks).tolist():
        numbers[item] = max(numbers[item], numbers[parents[item]])
    return np.array(numbers[:-1], np.int32)


def family_sizes(parents: Ints, ranks: Ints) -> Array:
    """Return how many items lie at and below each."""
    sizes, above = [1] * (len(parents) + 1), parents.tolist()
    for item in np.argsort(-ranks).tolist():
        sizes[above[item]] += sizes[item]
    return np.array(sizes[:-1])
