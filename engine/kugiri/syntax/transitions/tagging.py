"""Tagging from left to right. An action gives the next word a pair of tags."""

from kugiri.arrays import Floats, Ints
from kugiri.jit import inline
from kugiri.syntax.transitions.states import (
    BACK,
    GIVEN_LABEL,
    GIVEN_PART,
    LABEL,
    NEXT,
    NONE,
    PENALTY,
    TAGGING,
    WORD,
    System,
)


def tagging(pairs: Ints) -> System:
    return System(TAGGING, pairs, len(pairs), slots=1, facts=4, values=int(pairs.max()) + 2)


@inline
def advance_tagging(states: Ints, old: int, action: int, new: int) -> None:
    states[new, WORD], states[new, LABEL], states[new, NEXT] = states[old, NEXT], action, states[old, NEXT] + 1


@inline
def describe_tagging(system: System, states: Ints, state: int, slots: Ints, facts: Ints) -> None:
    """The word, and the tags of the two before it."""
    slots[0] = states[state, NEXT]
    for fact in range(0, 4, 2):
        pair = states[state, LABEL]
        for part in range(2):
            facts[fact + part] = 0 if pair == NONE else system.labels[pair, part] + 1
        state = states[state, BACK]


@inline
def steer_tagging(system: System, word: int, given: Ints, scores: Floats) -> None:
    first, second = given[word, GIVEN_LABEL], given[word, GIVEN_PART]
    if first != NONE or second != NONE:
        for action in range(system.actions):
            if first != NONE and first != system.labels[action, 0]:
                scores[action] -= 2 * PENALTY
            if second != NONE and second != system.labels[action, 1]:
                scores[action] -= PENALTY
