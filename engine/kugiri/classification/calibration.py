"""Turns a classifier's scores into probabilities, and measures how well those hold.

This is temperature scaling (Guo and others 2017) with Platt's softened targets (1999). Each class's scores count
from their mean, and one more number weighs the classes' shares, so that scores which say nothing give those shares.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints

BINS = 10

_PRIOR = np.ones(2)
"""With no evidence: the weight of scores scaled to a spread of 1, and that of the logarithms of the shares."""
_LEAST = np.array([0.05, -np.inf])
"""Held-out scores of a few documents can run backwards by chance, which no classifier should then do."""
_MOST_STEPS, _NOISE = 50, 1e-5


@dataclass(frozen=True, eq=False)
class Calibration:
    """Probabilities are the softmax of `scale * scores + offsets`, with a part of `doubt` given to the shares."""

    scale: float
    offsets: Floats
    shares: Floats
    """Of the classes among the examples: all that can be said of a document with no text."""
    doubt: float
    """By the rule of succession, so that a few documents never give certainty."""

    @classmethod
    def fitted(cls, scores: Floats, labels: Ints, sizes: Array) -> Self:
        """Fit to documents that the scores' classifier did not learn from. `sizes` count the examples of each class."""
        shares = (sizes + 0.5) / (sizes + 0.5).sum()
        usual = scores.mean(axis=0, dtype=float)
        centred = scores - usual
        centred -= centred.mean(axis=1, keepdims=True)
        spread = float(np.sqrt(np.mean(centred**2))) if np.abs(centred).max() > _NOISE else 1.0
        doubt = 1 / (len(labels) + 2)
        targets = np.where(np.arange(len(sizes)) == labels[:, None], 0, shares)
        targets *= doubt / targets.sum(axis=1, keepdims=True)
        targets[np.arange(len(labels)), labels] = 1 - doubt
        weights = _fit(np.stack(np.broadcast_arrays(centred / spread, np.log(shares))), targets)
        scale = float(weights[0] / spread)
        return cls(scale, weights[1] * np.log(shares) - scale * usual, shares, doubt)

    def probabilities(self, scores: Floats) -> Floats:
        fitted = np.exp(_log_softmax(self.scale * scores.astype(float) + self.offsets))
        return np.asarray((1 - self.doubt) * fitted + self.doubt * self.shares, np.float32)


class Reliability(NamedTuple):
    """Predictions in bins of equal width by their probability. An empty bin has NaN."""

    bins: Array
    """Of each document."""
    counts: Array
    claimed: Floats
    right: Floats

    @classmethod
    def of(cls, probabilities: Floats, labels: Ints) -> Self:
        claims = probabilities.max(axis=1)
        bins = np.minimum((claims * BINS).astype(int), BINS - 1)
        counts = np.bincount(bins, minlength=BINS)
        sums = [np.bincount(bins, each, BINS) for each in (claims, probabilities.argmax(axis=1) == labels)]
        return cls(bins, counts, *(each / np.where(counts, counts, np.nan) for each in sums))

    @property
    def error(self) -> float:
        """The expected calibration error: the mean gap between the probability claimed and the share right."""
        return float(np.nansum(self.counts * np.abs(self.claimed - self.right)) / self.counts.sum())


def _fit(features: Floats, targets: Floats) -> Floats:
    """Minimise the cross-entropy under a unit normal prior, by Newton's method. `features` is 2 × rows × classes."""

    def loss(weights: Floats) -> float:
        fit = np.sum(targets * _log_softmax(np.tensordot(weights, features, 1)))
        return float(np.sum((weights - _PRIOR) ** 2) / 2 - fit)

    weights, least = _PRIOR, loss(_PRIOR)
    for _round in range(_MOST_STEPS):
        probabilities = np.exp(_log_softmax(np.tensordot(weights, features, 1)))
        deviations = features - np.sum(features * probabilities, axis=2, keepdims=True)
        gradient = weights - _PRIOR - np.tensordot(deviations, targets)
        curvature = np.eye(2) + np.tensordot(deviations * probabilities, deviations, ((1, 2), (1, 2)))
        free = (weights > _LEAST) | (gradient < 0)
        step = np.zeros(2)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        while np.abs(step).max() > 1e-4 and (found := loss(np.maximum(weights - step, _LEAST))) >= least:
            step /= 2
        if np.abs(step).max() <= 1e-4:
            break
        weights, least = np.maximum(weights - step, _LEAST), found
    return weights


def _log_softmax(values: Floats) -> Floats:
    values = values - values.max(axis=1, keepdims=True)
    return values - np.log(np.exp(values).sum(axis=1, keepdims=True))
