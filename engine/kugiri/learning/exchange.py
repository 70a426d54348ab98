"""Gives each symbol one class, by exchange (Kneser and Ney 1993) and by merging classes (Brown et al. 1992).

The objective is the likelihood of a class bigram model plus that of each symbol's features given its class, which
places the rare symbols (Clark 2003).
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_FEATURE_STRENGTH = 10.0
"""How many symbols' worth of the overall feature distribution each class starts with."""
_MOST_SPARE_CLASSES = 64
_STAGES = 4
_SWEEPS = 3
"""At each stage. The first, which starts at random, has twice as many."""

_BEFORE, _AFTER = range(2)


class Graph(NamedTuple):
    """Each symbol's neighbours and features. The edge of a sequence is one more symbol, with a class of its own."""

    firsts: Ints
    """Where each symbol's neighbours before it begin, then those after it, and at last how many there are."""
    neighbours: Ints
    weights: Ints
    """How often each neighbour is one."""
    loops: Ints
    """The weight of each symbol following itself, which is not among its neighbours."""
    features: Ints
    """By symbol and slot. No two slots share a number."""
    feature_priors: Floats
    x_log_x: Floats
    """For every weight that a class can have."""

    @classmethod
    def of(cls, sequences: Sequences, features: Ints) -> "Graph":
        edge = len(features)
        padded = sequences.padded(edge)[0].astype(np.int64)
        pairs, counts = np.unique(padded[:-1] << 32 | padded[1:], return_counts=True)
        left, right, weights = pairs >> 32, pairs & 0xFFFFFFFF, counts.astype(np.int32)
        amounts = np.arange(weights.sum() + 1)
        loops, apart = np.zeros(edge + 1, np.int32), left != right
        loops[left[~apart]] = weights[~apart]
        lists = np.append(2 * right[apart] + _BEFORE, 2 * left[apart] + _AFTER)
        order = np.argsort(lists)
        return cls(
            np.searchsorted(lists[order], np.arange(2 * edge + 3)).astype(np.int32),
            np.append(left[apart], right[apart])[order].astype(np.int32),
            np.tile(weights[apart], 2)[order],
            loops,
            features,
            _FEATURE_STRENGTH * np.bincount(features.ravel()) / edge,
            amounts * np.log(np.maximum(amounts, 1)),
        )


class Tallies(NamedTuple):
    """What the objective needs to know of a clustering. The edge has the last class."""

    pairs: Array
    """By side, a neighbour's class on that side, and class: the weights of class pairs, and the same transposed."""
    totals: Array
    """By side and class."""
    features: Array
    """Symbols by feature and class."""
    sizes: Array

    @classmethod
    def of(cls, graph: Graph, classes: Ints) -> "Tallies":
        size = int(classes[-1]) + 1
        lists = np.repeat(np.arange(len(graph.firsts) - 1), np.diff(graph.firsts))
        cells = ((lists & 1) * size + classes[graph.neighbours]) * size + classes[lists >> 1]
        pairs = np.bincount(cells, graph.weights, 2 * size * size).reshape(2, size, size)
        pairs = (pairs + np.diag(np.bincount(classes, graph.loops))).astype(np.int64)
        cells = graph.features.astype(np.int64) * size + classes[:-1, None]
        features = np.bincount(cells.ravel(), minlength=len(graph.feature_priors) * size).reshape(-1, size)
        return cls(pairs, pairs.sum(axis=1), features, np.bincount(classes))


def cluster(sequences: Sequences, features: Ints, count: int, generator: np.random.Generator, monitor: Monitor) -> Ints:
    """Return a class below `count` for each symbol. Every symbol occurs in the sequences.

    Exchange alone sticks in poor optima, so it starts with spare classes, which are merged away in stages.
    """
    graph = Graph.of(sequences, features)
    order = np.argsort(-np.bincount(sequences.symbols), kind="stable").astype(np.int32)
    most = min(count + min(2 * count, _MOST_SPARE_CLASSES), len(features))
    stages = np.unique(np.geomspace(min(count, most), most, _STAGES).round().astype(int))[::-1].tolist()
    classes = np.full(len(features) + 1, most, np.int32)
    classes[order] = generator.integers(most, size=len(order))
    classes[order[:most]] = np.arange(most)
    for number, stage in enumerate(stages):
        watcher = monitor.part(number / len(stages), (number + 1) / len(stages))
        classes = merged(graph, classes, stage, watcher)
        exchange(graph, classes, order, _SWEEPS * (1 if number else 2), watcher)
    return classes[:-1]


def exchange(graph: Graph, classes: Ints, order: Ints, sweeps: int, monitor: Monitor) -> None:
    """Move each symbol in turn to its best class. `classes` ends with the edge's."""
    tallies, size = Tallies.of(graph, classes), classes[-1] + 1
    near, gains = np.zeros((2, size), np.int64), np.empty(size - 1)
    for sweep in range(sweeps):
        monitor.progress(sweep / sweeps)
        moves = 0
        for start, stop in blocks(len(order), 1 << 12):
            monitor.check()
            moves += _move(graph, tallies, classes, order[start:stop], near, gains)
        if not moves:
            break


def merged(graph: Graph, classes: Ints, count: int, monitor: Monitor) -> Ints:
    """Merge the two classes whose union costs the bigram model least, until `count` are left."""
    if classes[-1] <= count:
        return classes
    pairs, renamed = Tallies.of(graph, classes).pairs[_BEFORE], np.arange(classes[-1] + 1, dtype=np.int32)
    while len(pairs) - 1 > count:
        monitor.check()
        kept, gone = _cheapest_merge(pairs, pairs.sum(axis=0), pairs.sum(axis=1), graph.x_log_x)
        pairs[kept] += pairs[gone]
        pairs[:, kept] += pairs[:, gone]
        pairs = np.ascontiguousarray(np.delete(np.delete(pairs, gone, axis=0), gone, axis=1))
        renamed[renamed == gone] = kept
        renamed[renamed > gone] -= 1
    return renamed[classes]


@kernel
def _move(graph: Graph, tallies: Tallies, classes: Ints, symbols: Ints, near: Array, gains: Floats) -> int:
    """Exchange these symbols, and return how many moved. `near` gets each one's neighbours by side and class."""
    moves = 0
    for symbol in symbols:
        old = best = classes[symbol]
        if tallies.sizes[old] == 1:
            continue
        for side in range(2):
            for other in range(near.shape[1]):
                near[side, other] = 0
            for link in range(graph.firsts[2 * symbol + side], graph.firsts[2 * symbol + side + 1]):
                near[side, unsigned(classes[unsigned(graph.neighbours[link])])] += graph.weights[link]
        _tally(graph, tallies, symbol, old, near, np.int64(-1))
        _feature_gains(graph, tallies, symbol, gains)
        _add_bigram_gains(graph, tallies, symbol, near, gains)
        for candidate in range(len(gains)):
            if gains[candidate] > gains[best] + 1e-6:
                best = candidate
        classes[symbol] = best
        _tally(graph, tallies, symbol, classes[symbol], near, np.int64(1))
        moves += best != old
    return moves


@inline
def _tally(graph: Graph, tallies: Tallies, symbol: int, into: int, near: Array, sign: np.int64) -> None:
    for side in range(2):
        tallies.pairs[side, into, into] += sign * graph.loops[symbol]
        tallies.totals[side, into] += sign * graph.loops[symbol]
        for other in range(near.shape[1]):
            if near[side, other]:
                tallies.pairs[side, other, into] += sign * near[side, other]
                tallies.pairs[1 - side, into, other] += sign * near[side, other]
                tallies.totals[side, into] += sign * near[side, other]
    for slot in range(graph.features.shape[1]):
        tallies.features[graph.features[symbol, slot], into] += sign
    tallies.sizes[into] += sign


@inline
def _feature_gains(graph: Graph, tallies: Tallies, symbol: int, gains: Floats) -> None:
    for candidate in range(len(gains)):
        probability, share = 1.0, 1 / (tallies.sizes[candidate] + _FEATURE_STRENGTH)
        for slot in range(graph.features.shape[1]):
            feature = unsigned(graph.features[symbol, slot])
            probability *= (tallies.features[feature, candidate] + graph.feature_priors[feature]) * share
        gains[candidate] = np.log(probability / share)  # A class is chosen in proportion to its size.


@inline
def _add_bigram_gains(graph: Graph, tallies: Tallies, symbol: int, near: Array, gains: Floats) -> None:
    table, loop = graph.x_log_x, wide(graph.loops[symbol])
    for side in range(2):
        total = loop
        for other in range(near.shape[1]):
            weight = near[side, other]
            if weight:
                total += weight
                for candidate in range(len(gains)):
                    gains[candidate] += _growth(table, tallies.pairs[side, other, candidate], weight)
        for candidate in range(len(gains)):
            gains[candidate] -= _growth(table, tallies.totals[side, candidate], total)
    for candidate in range(len(gains)):  # A class's pairs with itself grow from both sides at once.
        own, before, after = tallies.pairs[0, candidate, candidate], near[_BEFORE, candidate], near[_AFTER, candidate]
        gains[candidate] += _growth(table, own + before, after + loop) - _growth(table, own, after)


@kernel
def _cheapest_merge(pairs: Array, entering: Array, leaving: Array, x_log_x: Floats) -> tuple[int, int]:
    best, kept, gone = -np.inf, 0, 1
    for one in range(len(pairs) - 1):
        for two in range(one + 1, len(pairs) - 1):
            gain = _pooling(x_log_x, pairs[one, one], pairs[one, two])
            gain += _pooling(x_log_x, pairs[two, one], pairs[two, two])
            gain += _pooling(x_log_x, pairs[one, one] + pairs[one, two], pairs[two, one] + pairs[two, two])
            gain -= _pooling(x_log_x, entering[one], entering[two]) + _pooling(x_log_x, leaving[one], leaving[two])
            for other in range(len(pairs)):
                if other != one and other != two:
                    gain += _pooling(x_log_x, pairs[one, other], pairs[two, other])
                    gain += _pooling(x_log_x, pairs[other, one], pairs[other, two])
            if gain > best:
                best, kept, gone = gain, one, two
    return kept, gone


@inline
def _growth(x_log_x: Floats, amount: int, more: int) -> float:
    return x_log_x[unsigned(amount + more)] - x_log_x[unsigned(amount)]


@inline
def _pooling(x_log_x: Floats, one: int, other: int) -> float:
    return _growth(x_log_x, one, other) - x_log_x[unsigned(other)]
