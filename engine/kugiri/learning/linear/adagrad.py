"""Logistic regression by AdaGrad (Duchi, Hazan and Singer 2011). A feature's weights share one step size."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import score, value_at
from kugiri.learning.linear.slot_rows import SlotRows
from kugiri.learning.linear.task import Epochs, Task
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_RATE = 1.0
"""For rows of length 1."""
_FIRST_SQUARES = 0.1
_SLOT_ROWS_AT_ONCE = 1 << 13


class AdaGrad(NamedTuple):
    weights: Floats
    squares: Floats
    """For each feature, the sum of its squared gradients."""
    rate: float


def learn(task: Task) -> Epochs:
    weights = task.first_table()
    state = AdaGrad(weights, np.full(len(weights), _FIRST_SQUARES, np.float32), float(task.settings.step or _RATE))
    return task.epochs(_update, state, lambda: Linear.from_table(weights))


def learn_slots(
    features: Ints, labels: Ints, shape: tuple[int, int], order: Ints, rate: float, monitor: Monitor
) -> Floats:
    """Return weights by feature and class, after a step for each row in `order`. Each feature listed has value 1."""
    state = AdaGrad(np.zeros(shape, np.float32), np.full(shape[0], _FIRST_SQUARES, np.float32), rate)
    rows, scores = SlotRows(features, np.empty((len(features), 0), np.float32)), np.empty(shape[1], np.float32)
    for start, stop in blocks(len(order), _SLOT_ROWS_AT_ONCE):
        monitor.progress(start / len(order))
        _update(state, rows, labels, order[start:stop], scores)
    return state.weights


@online
def _update(state: AdaGrad, example: Example, label: int, scores: Floats) -> None:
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
