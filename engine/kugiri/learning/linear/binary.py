"""The boundary classifier: AdaGrad for yes or no, with one weight for each sparse and each dense feature."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.linear.adagrad import AdaGrad, descend
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import sigmoid
from kugiri.learning.linear.slot_rows import SlotRows


class Weights(NamedTuple):
    sparse: AdaGrad
    dense: Floats
    dense_squares: Floats


def untrained(sparse_count: int, dense_count: int, rate: float) -> Weights:
    """Every sum of squared gradients starts at 1."""
    pairs = np.zeros((sparse_count, 2), np.float32)  # a weight and its sum in one cache line
    pairs[:, 1] = 1
    sparse = AdaGrad(pairs[:, :1], pairs[:, 1], rate)
    return Weights(sparse, np.zeros(dense_count, np.float32), np.ones(dense_count, np.float32))


def train(weights: Weights, rows: SlotRows, targets: Floats, order: Ints) -> None:
    """Take a step for each row in `order`. A target is the probability of yes."""
    _update(weights, rows, targets, order, np.empty(0, np.float32))


@kernel
def predict(weights: Weights, rows: SlotRows, logits: Floats) -> None:
    for row in range(len(logits)):
        logits[row] = _logit(weights, rows.sparse[row], rows.dense[row])


@online
def _update(weights: Weights, example: Example, target: np.float32, _scores: Floats) -> None:
    slope = target - sigmoid(_logit(weights, example.columns, example.dense))
    descend(weights.sparse, example, (slope,))
    for feature in range(len(weights.dense)):
        partial = slope * example.dense[feature]
        weights.dense_squares[feature] += partial * partial
        weights.dense[feature] += np.float32(weights.sparse.rate) * partial / np.sqrt(weights.dense_squares[feature])


@inline
def _logit(weights: Weights, columns: Ints, dense: Floats) -> np.float32:
    logit = np.float32(0)
    for slot in range(len(columns)):
        logit += weights.sparse.weights[unsigned(columns[slot]), 0]
    for feature in range(len(weights.dense)):
        logit += weights.dense[feature] * dense[feature]
    return logit
