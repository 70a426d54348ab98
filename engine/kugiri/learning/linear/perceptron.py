"""The multi-class perceptron, and the mean of its weights over all steps (Collins 2002)."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.intrinsics import wide
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import best_rival
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import score, shift
from kugiri.learning.linear.task import Epochs, Task


class _State(NamedTuple):
    weights: Floats
    missed: Floats
    """The sum of each change times the steps that went by without it. Empty, if no mean is wanted."""
    steps: Array
    """One number, which counts every example and not only the mistakes."""


def plain(task: Task) -> Epochs:
    weights = task.first_table()
    state = _State(weights, weights[:0], np.zeros(1, np.int64))
    return task.epochs(_update, state, lambda: Linear.from_table(weights))


def averaged(task: Task) -> Epochs:
    weights = task.first_table()
    state = _State(weights, np.zeros(weights.shape, np.float32), np.zeros(1, np.int64))

    def mean() -> Linear:
        table = state.missed / np.float32(-max(state.steps[0], 1))
        return Linear.from_table(np.add(table, weights, out=table))

    return task.epochs(_update, state, mean)


@online
def _update(state: _State, example: Example, label: int, scores: Floats) -> None:
    score(state.weights, example.columns, example.values, scores)
    rival = best_rival(scores, wide(label))
    if scores[rival] >= scores[label]:
        shift(state.weights, example.columns, example.values, wide(label), rival, 1.0)
        if len(state.missed):
            shift(state.missed, example.columns, example.values, wide(label), rival, np.float64(state.steps[0]))
    state.steps[0] += 1
