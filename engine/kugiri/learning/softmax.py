"""Multinomial logistic regression over sparse features, trained by AdaGrad (Duchi, Hazan and Singer 2011)."""

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_RATE = 0.15
_FIRST_SQUARES = 0.1


def train(features: Ints, labels: Ints, shape: tuple[int, int], order: Ints, monitor: Monitor) -> Floats:
    """Return weights by feature and label, after a step for each example in `order`.

    A row of `features` holds the ids of one example's features that are 1.
    """
    weights, squares = np.zeros(shape, np.float32), np.full(shape[0], _FIRST_SQUARES, np.float32)
    room = np.empty(shape[1], np.float32)
    for start, stop in blocks(len(order), 1 << 13):
        monitor.progress(start / len(order))
        _train(weights, squares, features, labels, order[start:stop], room)
    return weights


def predict(weights: Floats, features: Ints) -> Ints:
    scores = np.empty((len(features), weights.shape[1]), np.float32)
    _score_all(weights, features, scores)
    return scores.argmax(axis=1).astype(np.int32)


@kernel
def _train(weights: Floats, squares: Floats, features: Ints, labels: Ints, order: Ints, gradient: Floats) -> None:
    """A feature's weights share one sum of squared gradients, in `squares`."""
    for example in order:
        _score(weights, features, wide(example), gradient)
        highest, total, length = gradient[0], np.float32(0), np.float32(0)
        for label in range(len(gradient)):
            highest = max(highest, gradient[label])
        for label in range(len(gradient)):
            gradient[label] = np.exp(gradient[label] - highest)
            total += gradient[label]
        for label in range(len(gradient)):
            gradient[label] = gradient[label] / total - (label == labels[example])
            length += gradient[label] * gradient[label]
        for slot in range(features.shape[1]):
            feature = unsigned(features[example, slot])
            squares[feature] += length
            step = np.float32(_RATE) / np.sqrt(squares[feature])
            for label in range(len(gradient)):
                weights[feature, label] -= step * gradient[label]


@kernel
def _score_all(weights: Floats, features: Ints, scores: Floats) -> None:
    for example in range(len(features)):
        _score(weights, features, example, scores[example])


@inline
def _score(weights: Floats, features: Ints, example: int, scores: Floats) -> None:
    for label in range(len(scores)):
        scores[label] = 0
    for slot in range(features.shape[1]):
        feature = unsigned(features[example, slot])
        for label in range(len(scores)):
            scores[label] += weights[feature, label]
