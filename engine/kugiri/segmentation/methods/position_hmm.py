"""A Bayesian HMM over units, whose states are places in a word: its beginning, middle or end, or the whole of it.

The cuts decide the states, so the model is only counts under symmetric Dirichlet priors (Chen, Chang and Pei 2014).
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline

STATE_COUNT = 4
"""A state is twice the cut before its unit plus the cut after: middle, end, beginning, single."""
PSEUDOCOUNT = 0.01


class PositionHmm(NamedTuple):
    transitions: Ints
    emissions: Ints
    """By state and unit. In both arrays, the last column is the sum of the others."""


def position_hmm(units: Ints, unit_count: int, cuts: Array) -> PositionHmm:
    states = 2 * cuts.astype(np.int64) + np.append(cuts[1:], 1)
    return PositionHmm(_counts(states[:-1], states[1:], STATE_COUNT), _counts(states, units, unit_count))


def _counts(states: Array, outcomes: Array, width: int) -> Ints:
    counts = np.bincount(states * width + outcomes, minlength=STATE_COUNT * width).reshape(STATE_COUNT, width)
    return np.column_stack([counts, counts.sum(axis=1)]).astype(np.int32)


@inline
def count_round_gap(hmm: PositionHmm, units: Ints, cuts: Array, gap: int, change: int) -> None:
    """Add or remove the three transitions and two emissions that depend on a gap inside a clause."""
    for position in range(gap - 1, gap + 2):
        state = _state(cuts, position)
        _count(hmm.transitions, _state(cuts, position - 1), state, change)
        if position <= gap:
            _count(hmm.emissions, state, units[unsigned(position)], change)


@inline
def probability_round_gap(hmm: PositionHmm, units: Ints, cuts: Array, gap: int) -> float:
    """Return the product of the same five probabilities."""
    probability = 1.0
    for position in range(gap - 1, gap + 2):
        state = _state(cuts, position)
        probability *= _chance(hmm.transitions, _state(cuts, position - 1), state, 2)  # Only two states can follow.
        if position <= gap:
            probability *= _chance(hmm.emissions, state, units[unsigned(position)], hmm.emissions.shape[1] - 1)
    return probability


@inline
def _state(cuts: Array, position: int) -> int:
    return 2 * wide(cuts[unsigned(position)]) + wide(cuts[unsigned(min(position + 1, len(cuts) - 1))])


@inline
def _count(counts: Ints, state: int, outcome: int, change: int) -> None:
    counts[unsigned(state), unsigned(outcome)] += change
    counts[unsigned(state), -1] += change


@inline
def _chance(counts: Ints, state: int, outcome: int, outcome_count: int) -> float:
    row = unsigned(state)
    return (counts[row, unsigned(outcome)] + PSEUDOCOUNT) / (counts[row, -1] + PSEUDOCOUNT * outcome_count)
