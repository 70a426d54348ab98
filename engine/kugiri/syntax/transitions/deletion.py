"""Compression from left to right. An action drops or keeps the next word, and at least one is kept."""

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.jit import inline
from kugiri.syntax.transitions.states import (
    DELETION,
    GIVEN_HEAD,
    GIVEN_LABEL,
    LABEL,
    NEXT,
    NONE,
    OWN,
    PENALTY,
    WORD,
    WORDS_WANTED,
    System,
)

DROP, KEEP = range(2)
_BAND = 15
"""With a length to reach, how many words a compression may run ahead of an even pace, or behind it."""
LENGTH_BEAM = 2 * (2 * _BAND + 1)
"""Enough for the best state of each kind within the band."""
_SLACK = 0.1
"""How far a compression may miss its length, as a share of the words to keep or to drop, whichever are fewer."""

_LAST_KEPT, _FIRST_KEPT, _RUN_START, _KEPT, _GAPS, _HISTORY = range(OWN, OWN + 6)
_REMEMBERED = 30
"""How many of the latest actions are in `_HISTORY`, a bit each."""


def deletion() -> System:
    return System(DELETION, np.zeros((2, 2), np.int32), 2, slots=5, facts=5, values=32)


@inline
def advance_deletion(states: Ints, old: int, action: int, new: int) -> None:
    word, turns = states[old, NEXT], action != states[old, LABEL]
    states[new, WORD], states[new, LABEL], states[new, NEXT] = word, action, word + 1
    states[new, _LAST_KEPT] = word if action == KEEP else states[old, _LAST_KEPT]
    states[new, _FIRST_KEPT] = word if action == KEEP and states[old, _KEPT] <= 0 else states[old, _FIRST_KEPT]
    states[new, _RUN_START] = word if turns else states[old, _RUN_START]
    states[new, _KEPT] = max(states[old, _KEPT], 0) + action
    states[new, _GAPS] = max(states[old, _GAPS], 0) + (turns and action == KEEP)
    states[new, _HISTORY] = (max(states[old, _HISTORY], 0) << 1 | action) & ((1 << _REMEMBERED) - 1)


@inline
def describe_deletion(states: Ints, state: int, given: Ints, slots: Ints, facts: Ints) -> None:
    """The word, what is kept so far, the run of like actions that leads up to it, and what became of its head."""
    word, history, keeping = states[state, NEXT], max(states[state, _HISTORY], 0), states[state, LABEL] == KEEP
    slots[0], slots[1] = (word, NONE) if keeping else (NONE, word)
    slots[2], slots[3], slots[4] = states[state, _LAST_KEPT], states[state, _FIRST_KEPT], states[state, _RUN_START]
    facts[0] = history & 15
    facts[1] = 2 * min(max(states[state, _KEPT], 0), 15) + keeping
    facts[2] = 2 * min(max(states[state, _GAPS], 0), 4) + keeping
    facts[3] = 2 * min(word - states[state, _RUN_START], 15) + keeping
    behind = word - given[word, GIVEN_HEAD]
    facts[4] = 1 + (history >> (behind - 1) & 1) if 0 < behind <= min(word, _REMEMBERED) else 0


@inline
def forbid_deletion(states: Ints, state: int, length: int, scores: Floats) -> None:
    if states[state, NEXT] == length - 1 and states[state, _LAST_KEPT] == NONE:
        scores[DROP] = -np.inf


@inline
def steer_deletion(states: Ints, state: int, given: Ints, scores: Floats) -> None:
    word, wanted = states[state, NEXT], given[0, WORDS_WANTED]
    if wanted != NONE:
        kept, pace = max(states[state, _KEPT], 0), wanted * (word + 1) // len(given)
        slack = int(_SLACK * min(wanted, len(given) - wanted) + 0.5)
        if kept < max(wanted - slack - (len(given) - 1 - word), pace - _BAND):
            scores[DROP] = -np.inf
        if kept >= min(wanted + slack, pace + _BAND):
            scores[KEEP] = -np.inf
    if given[word, GIVEN_LABEL] != NONE:
        scores[1 - given[word, GIVEN_LABEL]] -= PENALTY


@inline
def deletion_kind(states: Ints, state: int, action: int, given: Ints) -> int:
    """With a length to reach, the beam holds every count of words, or else it would spend them all early."""
    return NONE if given[0, WORDS_WANTED] == NONE else 2 * (max(states[state, _KEPT], 0) + action) + action
