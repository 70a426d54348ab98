"""Embeds a hierarchy in the Poincaré ball (Nickel and Kiela 2017).

For an item and one of its ancestors, the loss is the softmax of minus the distance, over that ancestor and some items
that are no ancestors. exp(−d) is 1 / (cosh d + sinh d), so a step takes no exponential.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.ball import (
    CENTRE,
    NOTE,
    PULL,
    Scratch,
    approach,
    follow_pull,
    inside,
    measure,
    pull_strength,
    room_at,
    scratch_for,
)
from kugiri.embeddings.hierarchy import Hierarchy
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.lanes import LANES, load, padded, spread, store
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_ROUNDS = 20
_RATE = 0.2
_BURN_IN = 0.2
"""For this share of the training the steps are short, so that branches find their directions near the centre."""

_PAIRS_AT_ONCE = 1 << 14


class _Graph(NamedTuple):
    starts: Ints
    ancestors: Ints
    """Item i has `ancestors[starts[i]:starts[i + 1]]`."""
    children: Ints
    """The item that each of those belongs to."""


def train(
    hierarchy: Hierarchy, dimensions: int, epochs: int, negatives: int, seed: int, monitor: Monitor
) -> Iterator[tuple[float, float, Floats]]:
    """Yield the epochs done, the mean loss and the points, after each of up to twenty parts of the training."""
    generator, points = np.random.default_rng(seed), padded(len(hierarchy), dimensions)
    points[:, :dimensions] = generator.uniform(-0.001, 0.001, (len(hierarchy), dimensions))
    ancestors = hierarchy.ancestors
    graph = _Graph(*(each.astype(np.int32) for each in (ancestors.indptr, ancestors.indices, ancestors.tocoo().row)))
    scratch = scratch_for(negatives, dimensions)
    drawn_at, state = np.full(len(hierarchy), -1, np.int64), random_state(generator)
    order = np.argsort(generator.random(ancestors.nnz, np.float32))
    for first, last in blocks(epochs, -(-epochs // _ROUNDS)):
        loss = 0.0
        for epoch in range(first, last):
            done = (epoch + 0.5) / epochs
            rate = _RATE * (0.1 if done < _BURN_IN else min(2 * (1 - done), 1))
            for start, stop in blocks(len(order), _PAIRS_AT_ONCE):
                monitor.progress((epoch + start / len(order)) / epochs)
                clock = epoch * len(order) + start
                loss += _learn(graph, order[start:stop], points, rate, scratch, drawn_at, clock, state)
        yield last, loss / ((last - first) * len(order)), inside(points[:, :dimensions])


@kernel
def _learn(
    graph: _Graph,
    pairs: Array,
    points: Floats,
    rate: float,
    scratch: Scratch,
    drawn_at: Array,
    clock: int,
    state: RandomState,
) -> float:
    """Learn from the pairs, and return the summed loss. `drawn_at` keeps an item from being drawn twice for one."""
    targets, loss = scratch.targets, 0.0
    for step, pair in enumerate(pairs):
        child, targets[0], count = graph.children[unsigned(pair)], graph.ancestors[unsigned(pair)], 1
        own = graph.ancestors[graph.starts[unsigned(child)] : graph.starts[unsigned(child + 1)]]
        for _draw in range(len(targets) - 1):
            other = int(uniform(state) * len(points))
            prefetch(points, other * points.shape[1])
            if other != child and drawn_at[unsigned(other)] != clock + step and not _holds(own, other):
                targets[unsigned(count)], drawn_at[unsigned(other)] = other, clock + step
                count += 1
        loss += pair_step(points, child, targets[:count], scratch, rate)
    return loss


@inline
def pair_step(points: Floats, child: int, targets: Ints, scratch: Scratch, rate: float) -> float:
    """Descend once for a child, its ancestor `targets[0]` and the other targets. Return the loss before."""
    work, notes = scratch.work, scratch.notes
    for at in range(0, points.shape[1], LANES):
        store(work, CENTRE, at, load(points, child, at))
        store(work, PULL, at, spread(0))
    room, everything = room_at(work, CENTRE), 0.0
    measure(points, targets, scratch, room)
    for place in range(len(targets)):
        notes[place, NOTE] = 1 / notes[place, NOTE]
        everything += notes[place, NOTE]
    loss, share = math.log(everything / notes[0, NOTE]), 1 / everything
    for place in range(len(targets)):
        notes[place, NOTE] = rate * ((place == 0) - notes[place, NOTE] * share)
    approach(points, targets, scratch, room)
    follow_pull(points, child, work, pull_strength(work), 1.0)
    return loss


@inline
def _holds(ascending: Ints, item: int) -> bool:
    """Ancestors have low numbers, so most items are past the last."""
    low, high = 0, len(ascending) - 1
    if item > ascending[unsigned(high)]:
        return False
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[unsigned(middle)] < item else (low, middle)
    return ascending[unsigned(low)] == item
