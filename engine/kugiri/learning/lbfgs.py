"""Minimises a smooth function by L-BFGS (Nocedal 1980), or one plus an L1 penalty by OWL-QN (Andrew and Gao 2007)."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats
from kugiri.jit import kernel
from kugiri.learning.line_search import SUFFICIENT_DECREASE, TRIALS, strong_wolfe

Objective = Callable[[Floats], tuple[float, Floats]]
"""Returns the value at some weights, and the gradient as a new array of their dtype."""

_PAST = 5
"""Progress is judged over this many iterations."""


class Point(NamedTuple):
    weights: Floats
    value: float
    """With the L1 penalty."""
    gradient: Floats
    """Without it."""


class _Change(NamedTuple):
    of_weights: Floats
    of_gradient: Floats
    curvature: float
    """Their dot product."""


def minimise(
    objective: Objective,
    start: Floats,
    *,
    l1: float = 0.0,
    l1_range: slice = slice(None),
    memory: int = 6,
    tolerance: float = 1e-5,
    scales: Floats | None = None,
) -> Iterator[Point]:
    """Yield the start, a flat array of float32 or float64, and then the point after each iteration.

    `l1` times the absolute values of the weights in `l1_range` is added to the objective. It ends when the value
    falls by less than `tolerance` of itself in an iteration, on average, or when no step lowers it. The caller may
    stop sooner, and the objective may raise to cancel. It keeps about 2 * `memory` + 6 arrays the size of `start`.
    `scales` guesses the inverse of each weight's second derivative, up to a factor. It changes only the way there.
    """
    penalty = _Penalty(float(l1), *l1_range.indices(len(start))[:2])
    point = _evaluate(objective, start, penalty)
    changes: deque[_Change] = deque(maxlen=memory)
    values = deque([point.value], maxlen=_PAST + 1)
    yield point
    while len(values) <= _PAST or values[0] - values[-1] > _PAST * tolerance * abs(values[-1]):
        if l1:
            found = _orthant_step(objective, point, changes, scales, penalty)
        else:
            found = _wolfe_step(objective, point, changes, scales)
        if found is None:
            return
        moved, turned = found.weights - point.weights, found.gradient - point.gradient
        if (curvature := dot(moved, turned)) > 0:
            changes.append(_Change(moved, turned, curvature))
        point = found
        values.append(point.value)
        yield point


class _Penalty(NamedTuple):
    strength: float
    start: int
    stop: int


def _evaluate(objective: Objective, weights: Floats, penalty: _Penalty) -> Point:
    value, gradient = objective(weights)
    if penalty.strength:
        value += penalty.strength * _absolute_sum(weights[penalty.start : penalty.stop])
    return Point(weights, value, gradient)


def _direction(gradient: Floats, changes: deque[_Change], scales: Floats | None) -> Floats:
    """Return the quasi-Newton step, by the two-loop recursion. With no history it is downhill, and of length 1."""
    direction = -gradient
    if not changes:
        direction = direction if scales is None else direction * scales
        return direction / (dot(direction, direction) ** 0.5 or 1.0)
    shares = []
    for change in reversed(changes):
        shares.append(dot(change.of_weights, direction) / change.curvature)
        add_multiple(direction, -shares[-1], change.of_gradient)
    turned = changes[-1].of_gradient
    if scales is not None:
        direction *= scales
    direction *= changes[-1].curvature / dot(turned, turned if scales is None else turned * scales)
    for change, share in zip(changes, reversed(shares), strict=True):
        add_multiple(direction, share - dot(change.of_gradient, direction) / change.curvature, change.of_weights)
    return direction


def _wolfe_step(objective: Objective, point: Point, changes: deque[_Change], scales: Floats | None) -> Point | None:
    direction = _direction(point.gradient, changes, scales)

    def along(step: float) -> tuple[float, float, Point]:
        weights = point.weights.copy()
        add_multiple(weights, step, direction)
        value, gradient = objective(weights)
        return value, dot(gradient, direction), Point(weights, value, gradient)

    return strong_wolfe(along, point.value, dot(point.gradient, direction))


def _orthant_step(
    objective: Objective, point: Point, changes: deque[_Change], scales: Floats | None, penalty: _Penalty
) -> Point | None:
    """Halve the step until it pays. Weights stop at 0, so the path has corners and Wolfe's slopes do not apply."""
    slopes, penalised = point.gradient.copy(), slice(penalty.start, penalty.stop)
    _add_penalty(slopes[penalised], point.weights[penalised], penalty.strength)
    direction = _direction(slopes, changes, scales)
    for halvings in range(TRIALS):
        weights = np.empty_like(point.weights)
        expected = _project(point.weights, slopes, direction, 0.5**halvings, penalty, weights)
        if expected >= 0:
            return None
        found = _evaluate(objective, weights, penalty)
        if found.value <= point.value + SUFFICIENT_DECREASE * expected:
            return found
    return None


@kernel
def dot(one: Floats, other: Floats) -> float:
    """Sums in float64 and in a fixed order. BLAS's sum depends on its number of threads."""
    total = 0.0
    for index in range(len(one)):
        total += np.float64(one[index]) * other[index]
    return total


@kernel
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@kernel
def _absolute_sum(weights: Floats) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += abs(weights[index])
    return total


@kernel
def _add_penalty(slopes: Floats, weights: Floats, strength: float) -> None:
    """Make the pseudo-gradient. At a weight of 0 it is the slope of whichever side goes down, if either does."""
    for index in range(len(slopes)):
        left = slopes[index] + (strength if weights[index] > 0 else -strength)
        right = slopes[index] + (-strength if weights[index] < 0 else strength)
        slopes[index] = max(left, 0.0) + min(right, 0.0)


@kernel
def _project(
    weights: Floats, slopes: Floats, direction: Floats, step: float, penalty: _Penalty, moved: Floats
) -> float:
    """Take a step, in which no penalised weight goes uphill or across 0. Return the change that the slopes foretell."""
    expected = 0.0
    for index in range(len(weights)):
        weight, change = np.float64(weights[index]), step * direction[index]
        if penalty.start <= index < penalty.stop:
            change = change if change * slopes[index] < 0 else 0.0
            change = -weight if weight * (weight + change) < 0 else change
        moved[index] = weight + change
        expected += change * slopes[index]
    return expected
