"""A support vector machine for each class against the rest, by dual coordinate descent (Hsieh et al. 2008).

Each minimises half its weights' squared length plus C = 1 / strength times the squared hinge losses. All classes take
their step in one pass over a row. Given a start, the length is measured from it.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Mask
from kugiri.learning.linear.loop import Example, online
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import add, score, squared_length
from kugiri.learning.linear.task import Epochs, Task

_TOLERANCE = 0.1
"""Learning ends when no projected gradient of a whole epoch is steeper."""


class _State(NamedTuple):
    weights: Floats
    duals: Floats
    """Rows by classes."""
    damping: float
    steepest: Floats
    """The steepest projected gradient of this epoch, and of the one before."""
    resting: Mask
    """Rows so far beyond every margin that they are passed over until the others have converged."""


def learn(task: Task) -> Epochs:
    weights, count = task.first_table(), task.rows.row_count
    duals, steepest = np.zeros((count, task.class_count), np.float32), np.array([0, np.inf])
    state = _State(weights, duals, task.settings.strength / 2, steepest, np.zeros(count, bool))
    for order, monitor in task.orders():
        awake = order[~state.resting[order]]
        task.run(_update, state, awake, monitor)
        yield lambda: Linear.from_table(weights)
        steepest[:] = 0, steepest[0]
        if steepest[1] < _TOLERANCE:
            if len(awake) == len(order):
                return
            state.resting[:], steepest[1] = False, np.inf


@online
def _update(state: _State, example: Example, label: int, scores: Floats) -> None:
    score(state.weights, example.columns, example.values, scores)
    duals, curvature = state.duals[example.row], squared_length(example.values) + state.damping
    steepest, gentlest = state.steepest[0], np.inf
    for other in range(len(scores)):
        sign, dual = 1.0 if other == label else -1.0, np.float64(duals[other])
        gradient = sign * scores[other] - 1 + state.damping * dual
        steepest = max(steepest, abs(gradient) if dual > 0 else -gradient)
        gentlest = min(gentlest, 0.0 if dual > 0 else gradient)
        duals[other] = max(dual - gradient / curvature, 0.0)
        scores[other] = sign * (duals[other] - dual)
    state.steepest[0], state.resting[example.row] = steepest, gentlest > state.steepest[1]
    add(state.weights, example.columns, example.values, scores)
