"""Forward-backward splitting: a gradient step on the log loss, then the penalty's own step (Duchi and Singer 2009).

A feature takes all the penalty steps that it has missed when it next occurs. The step size falls only between
epochs, so that any number of them has a closed form, even for Berhu.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import add, multiply, score
from kugiri.learning.linear.step_size import first_step
from kugiri.learning.linear.task import Epochs, Task
from kugiri.threads import over_blocks

BERHU_KNEE = 4.0
"""The paper's γ: the penalty is |w| up to here, and (w² + γ²) / 2γ beyond."""
DECAY = 0.85
"""Of the step, in each epoch."""


class Penalty(NamedTuple):
    """One step divides a weight that is larger than `knee`, and moves any other towards 0."""

    knee: float
    log_divisor: float
    move: float


def l1_penalty(size: float) -> Penalty:
    return Penalty(math.inf, 0.0, size)


def l2_penalty(size: float) -> Penalty:
    return Penalty(0.0, math.log1p(size), 0.0)


def berhu_penalty(size: float) -> Penalty:
    return Penalty(BERHU_KNEE + size, math.log1p(size / BERHU_KNEE), size)


class _State(NamedTuple):
    weights: Floats
    taken: Ints
    """For each feature, how many of this epoch's penalty steps it has taken."""
    due: Array
    """One number: how many there have been."""
    step: float
    penalty: Penalty
    loss: Floats


def l1(task: Task) -> Epochs:
    return _learn(task, l1_penalty)


def l2(task: Task) -> Epochs:
    return _learn(task, l2_penalty)


def berhu(task: Task) -> Epochs:
    return _learn(task, berhu_penalty)


def _learn(task: Task, penalty: Callable[[float], Penalty]) -> Epochs:
    def state_for(task: Task, step: float, weights: Floats | None = None) -> _State:
        weights = task.first_table() if weights is None else weights
        taken, due = np.zeros(len(weights), np.int32), np.zeros(1, np.int64)
        return _State(weights, taken, due, step, penalty(step * task.settings.strength / task.size), np.zeros(1))

    step, weights = first_step(task, _update, state_for), task.first_table()
    for epoch, (order, monitor) in enumerate(task.orders()):
        state = state_for(task, step * DECAY**epoch, weights)
        task.run(_update, state, order, monitor)
        over_blocks(partial(_catch_up_all, state), len(weights), monitor.part(1, 1))
        yield lambda: Linear.from_table(weights)


@online
def _update(state: _State, example: Example, label: int, scores: Floats) -> None:
    for slot in range(len(example.columns)):
        _catch_up(state, wide(example.columns[slot]))
    score(state.weights, example.columns, example.values, scores)
    state.loss[0] += log_loss(scores, wide(label))
    multiply(scores, state.step)
    add(state.weights, example.columns, example.values, scores)
    state.due[0] += 1


@kernel
def _catch_up_all(state: _State, start: int, stop: int) -> None:
    for feature in range(start, stop):
        _catch_up(state, feature)


@inline
def _catch_up(state: _State, feature: int) -> None:
    penalise(state.weights[unsigned(feature)], state.penalty, state.due[0] - state.taken[unsigned(feature)])
    state.taken[unsigned(feature)] = state.due[0]


@inline
def penalise(weights: Floats, penalty: Penalty, times: int) -> None:
    """Take a penalty's step so many times."""
    if penalty.knee == 0:
        multiply(weights, np.exp(-times * penalty.log_divisor))
        return
    move, knee, large = np.float32(times * penalty.move), np.float32(penalty.knee), 0
    for label in range(len(weights)):
        large += abs(weights[label]) > knee
    if not large:
        for label in range(len(weights)):
            weights[label] -= min(max(weights[label], -move), move)
        return
    for label in range(len(weights)):
        size, divisions = np.float64(abs(weights[label])), 0.0
        if size > knee:
            divisions = min(np.ceil(np.log(size / knee) / penalty.log_divisor), times)
            size *= np.exp(-divisions * penalty.log_divisor)
        weights[label] = np.copysign(max(size - (times - divisions) * penalty.move, 0.0), weights[label])
