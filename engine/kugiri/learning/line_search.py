"""Finds a step that meets the strong Wolfe conditions (Nocedal and Wright 2006, algorithms 3.5 and 3.6)."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

_Found = TypeVar("_Found")

SUFFICIENT_DECREASE, CURVATURE = 1e-4, 0.9
TRIALS = 30
_GROWTH = 4.0
_MARGIN = 0.1
"""How much of a bracket lies between a trial and either end, at least."""


class _Trial(NamedTuple):
    step: float
    value: float
    slope: float


def strong_wolfe(along: Callable[[float], tuple[float, float, _Found]], value: float, slope: float) -> _Found | None:
    """Search from a step of 1, given the value and slope at 0. `along(step)` returns them too, and what to return.

    If rounding hides every such step, return the lowest that decreases enough, or else None.
    """
    low, high, best, step = _Trial(0.0, value, slope), None, None, 1.0
    for _trial in range(TRIALS if slope < 0 else 0):
        new_value, new_slope, found = along(step)
        trial = _Trial(step, new_value, new_slope)
        if trial.value <= value + SUFFICIENT_DECREASE * step * slope and trial.value < low.value:
            if abs(trial.slope) <= -CURVATURE * slope:
                return found
            if trial.slope * (trial.step - low.step) > 0:
                high = low
            low, best = trial, found
        else:
            high = trial
        step = step * _GROWTH if high is None else _between(low, high)
        if step == low.step:
            break
    return best


def _between(low: _Trial, high: _Trial) -> float:
    """Return the minimum of the cubic through two trials, kept away from both, or else their middle."""
    width = high.step - low.step
    bend = low.slope + high.slope - 3 * (high.value - low.value) / width
    square, share = bend * bend - low.slope * high.slope, 0.5
    if 0 <= square < math.inf:
        root = math.copysign(math.sqrt(square), width)
        if divisor := high.slope - low.slope + 2 * root:
            share = 1 - (high.slope + root - bend) / divisor
    return low.step + width * min(max(share, _MARGIN), 1 - _MARGIN)
