"""Which of two units of a word comes first in the translation: logistic regression on hashed features.

It orders the pieces that no one template covers together.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Mask
from kugiri.monitor import Monitor
from kugiri.translation.projection import Projection
from kugiri.translation.trees import NONE, WIDEST, Trees, hashed

_LATER = np.triu(np.ones((WIDEST, WIDEST), bool), 1)
_MOST_BITS = 20
_UNTHINKABLE = 100.0
_EPOCHS, _STEP = 2, 0.15
_BATCH, _FEWEST_BATCHES = 2048, 50
_WORDS_AT_ONCE = 20_000


def learn_order(projection: Projection, generator: np.random.Generator, monitor: Monitor) -> Floats:
    """Return the weights, by AdaGrad."""
    size, parts = 1 << min((32 * len(projection.trees)).bit_length(), _MOST_BITS), []
    for run in projection.trees.runs(_WORDS_AT_ONCE):
        monitor.check()
        part = projection.part(*run)
        nodes, one, other = np.nonzero(_LATER & (part.links > 0)[:, :, None] & (part.links > 0)[:, None, :])
        middles = part.starts.astype(np.int64) + part.stops
        gaps = middles[nodes, other] - middles[nodes, one]
        parts.append((_features(part.trees, nodes, one, other, size)[gaps != 0], gaps[gaps != 0] > 0))
    features, stays = map(np.concatenate, zip(*parts, strict=True))
    weights, squares = np.zeros(size), np.ones(size)
    for epoch in range(_EPOCHS):
        for batch in np.array_split(generator.permutation(len(stays)), max(len(stays) // _BATCH, _FEWEST_BATCHES)):
            active = features[batch]
            errors = stays[batch] - (1 + np.tanh(weights[active].sum(axis=1) / 2)) / 2
            active, errors = active.ravel(), errors.repeat(np.size(active, 1))
            np.add.at(squares, active, errors**2)
            np.add.at(weights, active, _STEP * errors / np.sqrt(squares[active]))
            monitor.progress(epoch / _EPOCHS)
    return weights.astype(np.float16)


def unknown_runs(trees: Trees, known: int) -> Mask:
    """Return which units go on a run of unknown words that the unit before has begun, as the parts of a name do."""
    places = np.arange(len(trees))
    unknown = trees.over_units(np.minimum, trees.words == known, True) & (trees.units != NONE)
    firsts, lasts = trees.over_units(np.minimum, places, len(trees)), trees.over_units(np.maximum, places, 0)
    return np.pad(unknown[:, 1:] & unknown[:, :-1] & (firsts[:, 1:] == lasts[:, :-1] + 1), [(0, 0), (1, 0)])


def disorders(trees: Trees, weights: Floats, runs: Mask) -> Floats:
    """Return, for each word, the log odds against putting one of its units before another. The likelier order has 0."""
    nodes, one, other = np.nonzero(_LATER & (trees.units != NONE)[:, None, :])
    odds = weights[_features(trees, nodes, one, other, len(weights))].sum(axis=1, dtype=np.float32)
    costs = np.zeros((len(trees), WIDEST, WIDEST), np.float32)
    costs[nodes, one, other], costs[nodes, other, one] = np.maximum(-odds, 0), np.maximum(odds, 0)
    for place in range(1, WIDEST):  # A run keeps its order, and goes where its first unit goes.
        nodes = np.flatnonzero(runs[:, place])
        costs[nodes, place] = costs[nodes, place - 1]
        costs[nodes, :, place] = costs[nodes, :, place - 1]
        costs[nodes, place, place - 1] = _UNTHINKABLE
    return costs


def _features(trees: Trees, nodes: Array, one: Array, other: Array, size: int) -> Array:
    places = np.arange(len(trees))
    roles = trees.by_unit(np.full(len(trees), NONE), 2 * trees.relations + (places > trees.heads), 0)
    both = hashed(roles[nodes, one], roles[nodes, other])
    first, second = trees.units[nodes, one], trees.units[nodes, other]
    edges = [
        trees.words[trees.over_units(operation, places, neutral)[nodes, unit]]
        for operation, neutral in ((np.minimum, len(trees)), (np.maximum, 0))
        for unit in (one, other)
    ]
    contexts: list[Array | int] = [
        0,
        trees.words[nodes],
        hashed(trees.tags[nodes], trees.relations[nodes]),
        trees.words[first],
        trees.words[second],
        hashed(trees.tags[first], trees.tags[second]),
        hashed(trees.words[first], trees.words[second]),
        *edges,
    ]
    keys = [hashed(number, both, context) for number, context in enumerate(contexts)]
    return (np.column_stack(keys) & size - 1).astype(np.int32)
