"""The local and the global loss of Andor et al. (2016), and their derivatives by the scores of actions."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.jit import inline
from kugiri.learning.network.passes import Lessons
from kugiri.syntax.transitions.states import ACTION, BACK, NONE

_NEGLIGIBLE = 1e-5
_FAR_BELOW = -14


class Objective(NamedTuple):
    """The weights of the loss's terms. With none, the search decodes."""

    local: float = 0.0
    anchor: float = 0.0
    """Of the squared log of each right state's normaliser. It keeps scores near log probabilities (Devlin et al.
    2014), so that the global stage begins where the local one ended."""
    paths: float = 0.0


class Trail(NamedTuple):
    """What is known of each state of one sentence's search."""

    states: Ints
    totals: Floats
    """The sum of the scores that led to it."""
    rows: Ints
    """Its rows of the network's table, and then its mask."""
    shares: Floats
    """The global loss's derivative by its total."""
    lessons: Ints


@inline
def log_sum_exp(scores: Floats) -> float:
    best, total = scores[0], 0.0
    for score in scores:
        best = max(best, score)
    for score in scores:
        if score - best > _FAR_BELOW:
            total += np.exp(score - best)
    return best + np.log(total)


@inline
def local_loss(objective: Objective, scores: Floats, right: int, errors: Floats) -> float:
    """Set the right action against the others that are open to one state."""
    normaliser = log_sum_exp(scores)
    pull = objective.local + 2 * objective.anchor * normaliser
    for action in range(len(scores)):
        if scores[action] - normaliser > _FAR_BELOW:
            errors[action] += pull * np.exp(np.float32(scores[action] - normaliser))
    errors[right] -= objective.local
    return objective.local * (normaliser - scores[right]) + objective.anchor * normaliser**2


@inline
def global_loss(
    objective: Objective, trail: Trail, origin: int, low: int, high: int, right: int, lessons: Lessons, count: int
) -> tuple[float, int]:
    """Set the path to the `right` state against those to all states from `low` to `high`. They part after `origin`.

    Returns the loss, and the new count of lessons.
    """
    normaliser = log_sum_exp(trail.totals[low:high])
    for state in range(low, high):
        trail.shares[state] = objective.paths * (np.exp(trail.totals[state] - normaliser) - (state == right))
    for state in range(high - 1, origin, -1):
        if abs(trail.shares[state]) > _NEGLIGIBLE:
            back = trail.states[state, BACK]
            count = open_lesson(trail, back, lessons, count)
            lessons.errors[trail.lessons[back], trail.states[state, ACTION]] += trail.shares[state]
            trail.shares[back] += trail.shares[state]
    return objective.paths * (normaliser - trail.totals[right]), count


@inline
def open_lesson(trail: Trail, state: int, lessons: Lessons, count: int) -> int:
    """Give a state a lesson unless it has one, and return the new count of lessons."""
    if trail.lessons[state] != NONE:
        return count
    trail.lessons[state], lessons.masks[count] = count, trail.rows[state, -1]
    for place in range(lessons.rows.shape[1]):
        lessons.rows[count, place] = trail.rows[state, place]
    for action in range(lessons.errors.shape[1]):
        lessons.errors[count, action] = 0
    return count + 1
