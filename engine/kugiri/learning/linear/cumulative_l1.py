"""SGD on the log loss, in which a weight pays all the L1 penalty that it still owes (Tsuruoka et al. 2009).

A weight at 0 runs up a debt, so one noisy gradient does not bring it back, as it would in FOBOS.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import score
from kugiri.learning.linear.step_size import first_step
from kugiri.learning.linear.task import Epochs, Task

DECAY = 0.85
"""Of the step, over each epoch."""


class _State(NamedTuple):
    weights: Floats
    paid: Floats
    """The paper's q: the sum of the changes that the penalty has made to each weight."""
    step: Floats
    owed: Floats
    """The paper's u: the most that any weight could have paid. Like `step` and `loss`, it is one number."""
    loss: Floats
    strength: float
    decay: float
    """Both per example."""


def learn(task: Task) -> Epochs:
    state = _state(task, first_step(task, _update, _state))

    def settled() -> Linear:
        table = np.empty_like(state.weights)
        _settle(state, table)
        return Linear.from_table(table)

    return task.epochs(_update, state, settled)


def _state(task: Task, step: float) -> _State:
    weights, rates = task.first_table(), (task.settings.strength / task.size, DECAY ** (1 / task.size))
    return _State(weights, np.zeros(weights.shape, np.float32), np.array([step]), np.zeros(1), np.zeros(1), *rates)


@online
def _update(state: _State, example: Example, label: int, scores: Floats) -> None:
    score(state.weights, example.columns, example.values, scores)
    state.loss[0] += log_loss(scores, wide(label))
    state.owed[0] += state.step[0] * state.strength
    step, owed = np.float32(state.step[0]), np.float32(state.owed[0])
    for slot in range(len(example.columns)):
        feature, length = unsigned(example.columns[slot]), step * example.values[slot]
        for other in range(len(scores)):
            moved = state.weights[feature, other] + length * scores[other]
            weight = _after_paying(moved, state.paid[feature, other], owed)
            state.paid[feature, other] += weight - moved
            state.weights[feature, other] = weight
    state.step[0] *= state.decay


@kernel
def _settle(state: _State, table: Floats) -> None:
    """Fill `table` with the weights after every one has paid, however long ago its feature occurred."""
    for feature in range(len(table)):
        for label in range(table.shape[1]):
            weight, paid = state.weights[feature, label], state.paid[feature, label]
            table[feature, label] = _after_paying(weight, paid, np.float32(state.owed[0]))


@inline
def _after_paying(weight: np.float32, paid: np.float32, owed: np.float32) -> np.float32:
    zero = np.float32(0)
    return max(weight - (owed + paid), zero) if weight > 0 else min(weight + (owed - paid), zero)
