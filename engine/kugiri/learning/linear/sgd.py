"""Stochastic gradient descent on the sum of a loss plus strength times half the weights' squared length.

The step after t examples is 1 / (λ (t + t0)), where λ is the strength per example and t0 gives the first step. The
weights are kept as a table times a scale, so that shrinking them all is one division (Bottou 2012).
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats
from kugiri.intrinsics import wide
from kugiri.jit import inline
from kugiri.learning.linear.loop import Example, Loop, online
from kugiri.learning.linear.losses import exponential_loss, hinge_loss, log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import add, multiply, score
from kugiri.learning.linear.step_size import first_step
from kugiri.learning.linear.task import Epochs, Task


class _State(NamedTuple):
    table: Floats
    first_step: float
    decay: float
    """The first step times λ."""
    divisor: Floats
    """One number, 1 + t * decay. It divides the first step, and as it happens the table too."""
    loss: Floats


def hinge(task: Task) -> Epochs:
    return _learn(task, _hinge_update)


def log(task: Task) -> Epochs:
    return _learn(task, _log_update)


def exponential(task: Task) -> Epochs:
    return _learn(task, _exponential_update)


def _learn(task: Task, loop: Loop) -> Epochs:
    state = _state(task, first_step(task, loop, _state))
    return task.epochs(loop, state, lambda: Linear.from_table(state.table / np.float32(state.divisor[0])))


def _state(task: Task, step: float) -> _State:
    return _State(task.first_table(), step, step * task.settings.strength / task.size, np.ones(1), np.zeros(1))


@inline
def _score(state: _State, example: Example, scores: Floats) -> None:
    score(state.table, example.columns, example.values, scores)
    multiply(scores, 1 / state.divisor[0])


@inline
def _descend(state: _State, example: Example, slopes: Floats, loss: float) -> None:
    """Add step * slopes to the weights, and then divide them by 1 + step * λ."""
    multiply(slopes, state.first_step)
    add(state.table, example.columns, example.values, slopes)
    state.divisor[0] += state.decay
    state.loss[0] += loss


@online
def _hinge_update(state: _State, example: Example, label: int, scores: Floats) -> None:
    _score(state, example, scores)
    _descend(state, example, scores, hinge_loss(scores, wide(label)))


@online
def _log_update(state: _State, example: Example, label: int, scores: Floats) -> None:
    _score(state, example, scores)
    _descend(state, example, scores, log_loss(scores, wide(label)))


@online
def _exponential_update(state: _State, example: Example, label: int, scores: Floats) -> None:
    _score(state, example, scores)
    _descend(state, example, scores, exponential_loss(scores, wide(label)))
