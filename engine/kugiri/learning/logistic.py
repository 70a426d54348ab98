"""Logistic regression over sparse and dense features, trained by AdaGrad (Duchi, Hazan and Singer 2011)."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline, kernel


class Examples(NamedTuple):
    sparse: Ints
    """For each example, the ids of its features that are 1."""
    dense: Floats


class Weights(NamedTuple):
    """Each weight beside the sum of its squared gradients, which starts at 1."""

    sparse: Floats
    dense: Floats
    dense_squares: Floats


def untrained(sparse_count: int, dense_count: int) -> Weights:
    sparse = np.zeros((sparse_count, 2), np.float32)
    sparse[:, 1] = 1
    return Weights(sparse, np.zeros(dense_count, np.float32), np.ones(dense_count, np.float32))


@kernel
def train(weights: Weights, examples: Examples, targets: Floats, order: Ints, rate: float) -> None:
    """Take a step for each example in `order`. A target is the probability of the positive class."""
    step = np.float32(rate)
    for example in order:
        gradient = sigmoid(_logit(weights, examples, example)) - targets[unsigned(example)]
        for slot in range(examples.sparse.shape[1]):
            feature = unsigned(examples.sparse[unsigned(example), slot])
            weights.sparse[feature, 1] += gradient * gradient
            weights.sparse[feature, 0] -= step * gradient / np.sqrt(weights.sparse[feature, 1])
        for feature in range(len(weights.dense)):
            partial = gradient * examples.dense[unsigned(example), feature]
            weights.dense_squares[feature] += partial * partial
            weights.dense[feature] -= step * partial / np.sqrt(weights.dense_squares[feature])


@kernel
def predict(weights: Weights, examples: Examples, start: int, stop: int, logits: Floats) -> None:
    for example in range(start, stop):
        logits[unsigned(example)] = _logit(weights, examples, example)


@inline
def sigmoid(logit: np.float32) -> np.float32:
    return np.float32(1) / (np.float32(1) + np.exp(-logit))


@inline
def _logit(weights: Weights, examples: Examples, example: int) -> np.float32:
    logit = np.float32(0)
    for slot in range(examples.sparse.shape[1]):
        logit += weights.sparse[unsigned(examples.sparse[unsigned(example), slot]), 0]
    for feature in range(len(weights.dense)):
        logit += weights.dense[feature] * examples.dense[unsigned(example), feature]
    return logit
