"""The loss of a chain and its gradient. Tokens of unknown tag are summed over (Tsuboi et al. 2008)."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Floats
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.crf.batches import Batch, credit, mean_square, score
from kugiri.learning.crf.chain import UNKNOWN, Chain, Weights
from kugiri.learning.crf.trellis import Links, Trellis, constrain, forward_backward
from kugiri.learning.lanes import LANES, load, padded, spread, store
from kugiri.learning.lbfgs import add_multiple, dot
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_FIRST_STEP = 2.0
"""How far stochastic descent at first moves the score of a token that it got wholly wrong."""
_TRANSITION_STEP = 0.4
_MOST_SHARDS = 4
_BATCHES_IN_A_SHARD = 16
"""At least. Each shard costs a pass over a gradient of its own."""


class Likelihood:
    """An objective over one flat array: the dense weights, the sparse ones, and the transitions between tags."""

    def __init__(self, chain: Chain, batches: Sequence[Batch], leanings: Floats, l2: float, monitor: Monitor) -> None:
        self._chain, self._batches, self._leanings, self._l2, self._monitor = chain, batches, leanings, l2, monitor
        self._allowed = chain.transitions[:-1, :-1] > -np.inf
        count = min(max(len(batches) // _BATCHES_IN_A_SHARD, 1), _MOST_SHARDS)
        count -= count == 3  # Three shards would leave one of two cores idle half the time.
        cuts = [len(batches) * shard // count for shard in range(count + 1)]
        self._shards = [(batches[cuts[shard] : cuts[shard + 1]], chain.zeros()) for shard in range(count)]

    def __call__(self, flat: Floats) -> tuple[float, Floats]:
        links = Links.of(self.chain_at(flat).transitions)
        results = in_parallel(lambda shard: self._of_shard(*shard, links), self._shards, Monitor())
        gradient, count = flat * np.float32(self._l2), self._chain.tag_count
        dense, sparse, transitions = self._parts(gradient)
        for (_batches, sums), (_loss, pairs) in zip(self._shards, results, strict=True):
            add_multiple(dense, 1.0, sums.dense.ravel())
            add_multiple(sparse, 1.0, sums.sparse)
            transitions += (pairs * links.ahead[:count])[:, :count].ravel()
        return sum(loss for loss, _pairs in results) + self._l2 / 2 * dot(flat, flat), gradient

    def chain_at(self, flat: Floats) -> Chain:
        """Return the chain, with its weights overwritten by these."""
        chain, (dense, sparse, transitions) = self._chain, self._parts(flat)
        chain.dense.ravel()[:], chain.sparse[:] = dense, sparse
        np.copyto(chain.transitions[:-1, :-1], transitions.reshape(self._allowed.shape), where=self._allowed)
        return chain

    def descended(self, passes: int, generator: np.random.Generator) -> Floats:
        """Return the weights after stochastic gradient descent from 0, which at first gains far faster than L-BFGS."""
        chain, batches, count = self._chain, self._batches, self._chain.tag_count
        trellis, pairs = Trellis.of(max(batch.longest for batch in batches), count), padded(count, count)
        transitions, squares = chain.transitions[:-1, :-1], np.ones((count, count), np.float32)
        first_rate = _FIRST_STEP / mean_square(batches)
        for number in range(passes):
            rates = first_rate * (1 - (number + np.arange(len(batches)) / len(batches)) / passes)
            for rate, chosen in zip(rates.tolist(), generator.permutation(len(batches)), strict=True):
                self._monitor.check()
                links, pairs[:] = Links.of(chain.transitions), 0
                _add_gradient(
                    batches[chosen], chain.weights, links, self._leanings, trellis, -rate, chain.weights, pairs
                )
                slopes = (pairs * links.ahead[:count])[:, :count]
                squares += slopes**2
                transitions -= _TRANSITION_STEP * rate / first_rate * slopes / np.sqrt(squares)
            for weights in *chain.weights, transitions:
                weights /= 1 + rates.mean() * self._l2
        return np.concatenate([chain.dense.ravel(), chain.sparse, np.where(self._allowed, transitions, 0).ravel()])

    def counts(self) -> Floats:
        """Return how often each weight's feature or transition meets its tag in the examples."""
        sums, count = self._chain.zeros(), self._chain.tag_count
        pairs, rows = np.zeros((count, count), np.float32), padded(count, count)
        rows[:, :count] = np.eye(count)
        for batch in self._batches:
            _count(batch, rows, sums, pairs)
        return np.abs(np.concatenate([sums.dense.ravel(), sums.sparse, pairs.ravel()]))

    def _parts(self, flat: Floats) -> list[Floats]:
        return np.split(flat, np.cumsum([self._chain.dense.size, self._chain.sparse.size]))

    def _of_shard(self, batches: Sequence[Batch], sums: Weights, links: Links) -> tuple[float, Floats]:
        sums.dense[:] = sums.sparse[:] = 0
        count = links.tag_count
        trellis = Trellis.of(max((batch.longest for batch in batches), default=1), count)
        loss, pairs, own_pairs = 0.0, np.zeros((count, links.steps.shape[1])), padded(count, count)
        for batch in batches:
            self._monitor.check()
            own_pairs[:] = 0
            loss += _add_gradient(batch, self._chain.weights, links, self._leanings, trellis, 1.0, sums, own_pairs)
            pairs += own_pairs
        return loss, pairs


@kernel
def _add_gradient(
    batch: Batch,
    weights: Weights,
    links: Links,
    leanings: Floats,
    trellis: Trellis,
    factor: float,
    sums: Weights,
    pairs: Floats,
) -> float:
    """Add the gradient times `factor` to `sums`, which may be the weights themselves, and return the batch's loss.

    The gradient of the transitions is `pairs` times their exponentials.
    """
    loss = 0.0
    for sequence in range(len(batch.firsts) - 1):
        first, stop = wide(batch.firsts[sequence]), wide(batch.firsts[sequence + 1])
        known, partial = batch.known[first:stop], False
        for tag in known:
            partial |= tag == UNKNOWN
        score(batch, first, len(known), weights, trellis.scores)
        for side in range(1 + partial):  # All paths, and then those that keep to the known tags.
            if side:
                constrain(trellis.scores, known, leanings)
            loss += (1 - 2 * side) * forward_backward(trellis, links, known, side == 1)
            _add_expectations(trellis, len(known), side == 1, pairs)
        for step in range(len(known)):
            if not partial:
                loss -= trellis.scores[step, known[step]]
                trellis.shares[step, known[step]] -= 1
                if step:
                    loss -= links.steps[known[step - 1], known[step]]
                    pairs[known[step - 1], known[step]] -= 1 / links.ahead[known[step - 1], known[step]]
            credit(batch, first + step, trellis.shares, step, factor, sums)
    return loss


@inline
def _add_expectations(trellis: Trellis, length: int, subtract: bool, pairs: Floats) -> None:
    """Put the marginals in `shares` and add those of pairs to `pairs`, or else subtract both."""
    forward, sign = trellis.forward, spread(-1 if subtract else 1)
    for lane in range(0, pairs.shape[1], LANES):
        for step in range(length):
            marginal = load(forward, step, lane) * load(trellis.backward, step, lane)
            store(trellis.shares, step, lane, load(trellis.shares, step, lane) - marginal if subtract else marginal)
        for tag in range(len(pairs)):
            mass = spread(0)
            for step in range(1, length):
                mass += spread(forward[unsigned(step - 1), tag]) * load(trellis.chances, step, lane)
            store(pairs, tag, lane, load(pairs, tag, lane) + sign * mass)


@kernel
def _count(batch: Batch, rows: Floats, sums: Weights, pairs: Floats) -> None:
    for token in range(len(batch.known)):
        if batch.known[token] != UNKNOWN:
            credit(batch, token, rows, wide(batch.known[token]), 1.0, sums)
            if token and batch.known[token - 1] != UNKNOWN:
                pairs[batch.known[token - 1], batch.known[token]] += 1
