"""Chooses the compression in the final beam that the others agree with most (minimum Bayes risk).

The likeliest one tends to be short, since the chance of keeping a phrase is spread over its many variants.
"""

import numpy as np

from kugiri.jit import inline
from kugiri.syntax.transitions.losses import Trail, log_sum_exp
from kugiri.syntax.transitions.states import BACK, LABEL, WORD

_WORTH_KEEPING = 0.4
"""A word raises the expected F1 if its chance is above half that F1."""


@inline
def consensus(trail: Trail, low: int, high: int) -> int:
    """Return one of the states from `low` to `high`. The trail's totals and shares are used up."""
    states, shares, normaliser = trail.states, trail.shares, log_sum_exp(trail.totals[low:high])
    for state in range(low, high):
        shares[state] = np.exp(trail.totals[state] - normaliser)
    chances = trail.totals[: states[low, WORD] + 1]
    for word in range(len(chances)):
        chances[word] = 0
    for state in range(high - 1, 0, -1):
        shares[states[state, BACK]] += shares[state]
        chances[states[state, WORD]] += shares[state] * states[state, LABEL]

    gains, best = shares, low
    gains[0] = 0
    for state in range(1, high):
        gain = chances[states[state, WORD]] - _WORTH_KEEPING
        gains[state] = gains[states[state, BACK]] + gain * states[state, LABEL]
        if state > low and gains[state] > gains[best]:
            best = state
    return best
