"""Sequences in batches whose features are resolved into a chain's weights, so that a pass over them never branches."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, ranges
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.crf.chain import DENSE, Chain, Weights
from kugiri.learning.crf.lane_maths import largest
from kugiri.learning.lanes import LANES, load, spread, store
from kugiri.learning.lbfgs import dot
from kugiri.structures.sparse import SparseRows

_TOKENS = 1 << 12
_AHEAD = 24
_NEGLIGIBLE = 1e-4
"""Most tokens are soon all but certain, and passing over their share of the gradient halves the work."""


class Batch(NamedTuple):
    firsts: Ints
    known: Ints
    """Each token's tag, or `UNKNOWN`."""
    dense_starts: Ints
    dense_rows: Ints
    dense_values: Floats
    sparse_starts: Ints
    sparse_places: Ints
    sparse_tags: Ints
    sparse_values: Floats

    @classmethod
    def of(cls, chain: Chain, features: SparseRows, firsts: Ints, known: Ints, sequences: Array) -> "Batch":
        tokens = ranges(firsts[sequences], firsts[sequences + 1])
        own_firsts = np.append(0, np.cumsum(firsts[sequences + 1] - firsts[sequences])).astype(np.int32)
        dense = sparse = int((features.starts[tokens + 1] - features.starts[tokens]).sum()) + 1
        while True:
            starts = np.zeros((2, len(tokens) + 1), np.int32)
            rows, values = np.empty(dense, np.int32), np.empty(dense, np.float32)
            (places, tags), shares = np.empty((2, sparse), np.int32), np.empty(sparse, np.float32)
            batch = cls(own_firsts, known[tokens], starts[0], rows, values, starts[1], places, tags, shares)
            _resolve(features, tokens, chain.places, chain.tags, batch)
            if (used := starts[1, -1]) <= sparse:
                return batch._replace(
                    sparse_places=places[:used].copy(),
                    sparse_tags=tags[:used].copy(),
                    sparse_values=shares[:used].copy(),
                )
            sparse = used

    @property
    def longest(self) -> int:
        return int(np.diff(self.firsts).max(initial=1))


def batched(firsts: Ints, order: Array, tokens: int = _TOKENS) -> list[Array]:
    """Cut an order of the sequences into runs of about so many tokens."""
    before = np.append(0, np.cumsum(np.diff(firsts)[order]))
    cuts = sorted({*np.searchsorted(before, range(0, max(before[-1], 1), tokens)).tolist(), len(order)})
    return [order[start:stop] for start, stop in itertools.pairwise(cuts)]


def mean_square(batches: Sequence[Batch]) -> float:
    """Return the squared length of a token's features, on average, and at least 1. Steps are measured against it."""
    values = (each for batch in batches for each in (batch.dense_values[: batch.dense_starts[-1]], batch.sparse_values))
    return max(sum(dot(each, each) for each in values) / sum(len(batch.known) for batch in batches), 1.0)


@kernel
def _resolve(features: SparseRows, tokens: Array, places: Ints, tags: Ints, batch: Batch) -> None:
    """Sparse weights that the batch has no room for are only counted."""
    dense = sparse = 0
    for token in range(len(tokens)):
        for at in range(features.starts[tokens[token]], features.starts[tokens[token] + 1]):
            prefetch(places, 2 * features.columns[unsigned(min(at + _AHEAD, len(features.columns) - 1))])
            feature, value = unsigned(features.columns[unsigned(at)]), features.values[unsigned(at)]
            start, stop = places[feature, 0], places[feature, 1]
            batch.dense_rows[unsigned(dense)], batch.dense_values[unsigned(dense)] = start, value
            dense += stop == DENSE
            for place in range(start, stop):
                if sparse < len(batch.sparse_places):
                    batch.sparse_places[unsigned(sparse)], batch.sparse_values[unsigned(sparse)] = place, value
                sparse += 1
        batch.dense_starts[token + 1], batch.sparse_starts[token + 1] = dense, sparse
    for at in range(min(sparse, len(batch.sparse_places))):
        batch.sparse_tags[at] = tags[unsigned(batch.sparse_places[at])]


@inline
def score(batch: Batch, first: int, length: int, weights: Weights, scores: Floats) -> None:
    """Fill a row of `scores` for each token of a sequence."""
    rows, values, width = batch.dense_rows, batch.dense_values, scores.shape[1]
    for step in range(length):
        start, stop = batch.dense_starts[first + step], batch.dense_starts[first + step + 1]
        for at in range(batch.sparse_starts[first + step], batch.sparse_starts[first + step + 1]):
            prefetch(weights.sparse, batch.sparse_places[unsigned(at)])
        for lane in range(0, width, LANES):
            even = odd = spread(0)
            for at in range(start, stop - 1, 2):
                even += spread(values[unsigned(at)]) * load(weights.dense, rows[unsigned(at)], lane)
                odd += spread(values[unsigned(at + 1)]) * load(weights.dense, rows[unsigned(at + 1)], lane)
            if (stop - start) & 1:
                even += spread(values[stop - 1]) * load(weights.dense, rows[stop - 1], lane)
            store(scores, step, lane, even + odd)
        for at in range(batch.sparse_starts[first + step], batch.sparse_starts[first + step + 1]):
            weight = weights.sparse[unsigned(batch.sparse_places[unsigned(at)])]
            scores[step, unsigned(batch.sparse_tags[unsigned(at)])] += batch.sparse_values[unsigned(at)] * weight


@inline
def credit(batch: Batch, token: int, shares: Floats, row: int, factor: float, sums: Weights) -> None:
    """Add a multiple of a row of `shares`, which is by tag, to the sums of each of a token's features."""
    rows, values, wanted = batch.dense_rows, batch.dense_values, False
    for lane in range(0, shares.shape[1], LANES):
        share = load(shares, row, lane)
        if largest(share * share) < _NEGLIGIBLE**2:
            continue
        share, wanted = share * spread(factor), True
        for at in range(batch.dense_starts[token], batch.dense_starts[token + 1]):
            feature = rows[unsigned(at)]
            store(sums.dense, feature, lane, load(sums.dense, feature, lane) + spread(values[unsigned(at)]) * share)
    for at in range(batch.sparse_starts[token], batch.sparse_starts[token + 1] * wanted):
        part = np.float32(factor) * shares[unsigned(row), unsigned(batch.sparse_tags[unsigned(at)])]
        sums.sparse[unsigned(batch.sparse_places[unsigned(at)])] += batch.sparse_values[unsigned(at)] * part
