"""Logistic regression by AdaGrad (Duchi, Hazan and Singer 2011). A feature's weights share one step size."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import score, value_at
from kugiri.learning.linear.task import Epochs, Task

RATE, FIRST_SQUARES = 1.0, 0.1
"""For rows of length 1."""


class AdaGrad(NamedTuple):
    weights: Floats
    squares: Floats
    """For each feature, the sum of its squared gradients."""
    rate: float


def learn(task: Task) -> Epochs:
    weights = task.first_table()
    state = AdaGrad(weights, np.full(len(weights), FIRST_SQUARES, np.float32), float(task.settings.step or RATE))
    return task.epochs(update, state, lambda: Linear.from_table(weights))


@online
def update(state: AdaGrad, example: Example, label: int, scores: Floats) -> None:
    score(state.weights, example.columns, example.values, scores)
    log_loss(scores, wide(label))
    descend(state, example, scores)


@inline
def descend(state: AdaGrad, example: Example, slopes: Floats | tuple[np.float32]) -> None:
    """Step downhill. Given one slope in a tuple, the compiler drops the loops over the classes."""
    length = np.float32(0)
    for label in range(len(slopes)):
        length += slopes[label] * slopes[label]
    for slot in range(len(example.columns)):
        feature, value = unsigned(example.columns[slot]), value_at(example.values, slot)
        state.squares[feature] += value * value * length
        step = np.float32(state.rate) * value / np.sqrt(state.squares[feature])
        for label in range(len(slopes)):
            state.weights[feature, label] += step * slopes[label]
