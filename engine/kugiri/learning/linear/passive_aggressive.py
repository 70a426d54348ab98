"""PA, PA-I and PA-II: the least change that gives an example a margin of 1 (Crammer et al. 2006).

The paper's aggressiveness C is 1 / strength.
"""

import math
from typing import NamedTuple

from kugiri.arrays import Floats
from kugiri.intrinsics import wide
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.losses import best_rival
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import score, shift, squared_length
from kugiri.learning.linear.task import Epochs, Task


class _State(NamedTuple):
    weights: Floats
    longest_step: float
    damping: float


def plain(task: Task) -> Epochs:
    return _learn(task, math.inf, 0.0)


def first(task: Task) -> Epochs:
    """Pay C for each unit of margin that is still missing."""
    return _learn(task, 1 / task.settings.strength, 0.0)


def second(task: Task) -> Epochs:
    """Pay C for its square."""
    return _learn(task, math.inf, task.settings.strength / 2)


def _learn(task: Task, longest_step: float, damping: float) -> Epochs:
    weights = task.first_table()
    return task.epochs(_update, _State(weights, longest_step, damping), lambda: Linear.from_table(weights))


@online
def _update(state: _State, example: Example, label: int, scores: Floats) -> None:
    score(state.weights, example.columns, example.values, scores)
    rival = best_rival(scores, wide(label))
    loss = 1.0 - scores[label] + scores[rival]
    if loss > 0:
        step = min(loss / (2 * squared_length(example.values) + state.damping), state.longest_step)
        shift(state.weights, example.columns, example.values, wide(label), rival, step)
