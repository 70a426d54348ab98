"""Labelled dependency parsing, arc-standard (Nivre 2004) and arc-eager (Nivre 2003).

Both take 2n - 1 actions and leave one word on the stack, which is the root. A state describes the top of its stack, and
points at an earlier state for the rest (Goldberg et al. 2013).
"""

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.jit import inline
from kugiri.syntax.transitions.states import (
    ARC_EAGER,
    FIELDS,
    FIRST_DEPENDENT,
    GIVEN_HEAD,
    GIVEN_LABEL,
    HEAD,
    LABEL,
    LAST_DEPENDENT,
    NEXT,
    NONE,
    OWN,
    PENALTY,
    WORD,
    System,
)

SHIFT, REDUCE, ARCS = range(3)
"""From `ARCS` on there is a left arc for each label, and then a right arc for each."""

_CHILD, _COUNT, _LABELS, _SIDE = 0, 1, 2, 5
"""One side of a word: its outermost dependent, how many it has less one, and the labels of the outermost three."""
BELOW, _TOP, _TOP_LABEL, _HEADLESS, _LEFT = range(OWN, OWN + 5)
_RIGHT, _NEXT_LEFT = _LEFT + _SIDE, _LEFT + 2 * _SIDE
"""`_HEADLESS` counts the words on the stack that lack a head, less one. `_NEXT_LEFT` is the next word's left side."""


def parsing(kind: int, labels: int) -> System:
    return System(kind, np.zeros((labels, 2), np.int32), ARCS + 2 * labels, 9, 20, max(labels + 1, 16))


@inline
def advance_parse(system: System, states: Ints, old: int, action: int, new: int) -> None:
    eager, below, top, word = system.kind == ARC_EAGER, states[old, BELOW], states[old, _TOP], states[old, NEXT]
    rightward = action >= ARCS + len(system.labels)
    label = action - ARCS - rightward * len(system.labels) if action >= ARCS else NONE
    states[new, NEXT], states[new, LABEL] = word, label
    if action == SHIFT or (eager and rightward):
        states[new, NEXT], states[new, BELOW], states[new, _TOP], states[new, _TOP_LABEL] = word + 1, old, word, label
        states[new, _HEADLESS] = states[old, _HEADLESS] + (action == SHIFT)
        for field in range(_SIDE):
            states[new, _LEFT + field] = states[old, _NEXT_LEFT + field]
        if action != SHIFT:
            states[new, WORD], states[new, HEAD] = word, top
        return

    top_stays = not (eager or rightward)
    for field in range(BELOW, FIELDS):
        states[new, field] = states[old if top_stays or field >= _NEXT_LEFT else below, field]
    states[new, BELOW] = states[below, BELOW]
    if top_stays:
        side, head, dependent = _LEFT, top, states[below, _TOP]
    elif rightward or action == REDUCE:  # In arc-eager, a head learns of a right dependent only when that leaves.
        side, head, dependent = _RIGHT, states[below, _TOP], top
    else:
        side, head, dependent = _NEXT_LEFT, word, top
    label = states[old, _TOP_LABEL] if action == REDUCE else label
    states[new, WORD], states[new, HEAD], states[new, LABEL] = dependent, head, label
    states[new, side + _CHILD] = dependent
    states[new, side + _COUNT] += 1
    for field in range(side + _SIDE - 1, side + _LABELS, -1):
        states[new, field] = states[new, field - 1]
    states[new, side + _LABELS] = label


@inline
def describe_parse(system: System, states: Ints, state: int, length: int, slots: Ints, facts: Ints) -> None:
    """Three words of the stack, the next two, and the dependents of the two words that an arc would join."""
    below, word, top, eager = states[state, BELOW], states[state, NEXT], states[state, _TOP], system.kind == ARC_EAGER
    third = states[below, BELOW]
    slots[0], slots[1], slots[2] = top, states[below, _TOP], states[third, _TOP]
    slots[3], slots[4] = word if word < length else NONE, word + 1 if word + 1 < length else NONE
    for place in range(4):
        owner, side = state if place < 2 else below, _RIGHT if place % 2 else _LEFT
        if eager and place == 2:
            owner, side = state, _NEXT_LEFT
        slots[5 + place] = states[owner, side + _CHILD]
        facts[4 * place] = min(states[owner, side + _COUNT] + 1, 6)
        for nth in range(3):
            facts[4 * place + 1 + nth] = states[owner, side + _LABELS + nth] + 1
    facts[16], facts[17] = _band(top - states[below, _TOP]), _band(word - top)
    facts[18] = states[state, _TOP_LABEL] + 1 if eager else states[third, _LEFT + _LABELS] + 1
    facts[19] = states[below, _TOP_LABEL] + 1 if eager else states[third, _RIGHT + _LABELS] + 1


@inline
def forbid_parse(system: System, states: Ints, state: int, length: int, scores: Floats) -> None:
    """Leave only the actions after which one tree can still be made."""
    unread = length - states[state, NEXT]
    if system.kind == ARC_EAGER:
        stacked, attached = states[state, _TOP] != NONE, states[state, _TOP_LABEL] != NONE
        shift, reduce = unread > 1 or (unread == 1 and not stacked), attached
        left = unread > 0 and stacked and not attached
        right = stacked and (unread > 1 or (unread == 1 and states[state, _HEADLESS] == 0))
    else:
        shift, reduce = unread > 0, False
        left = right = states[states[state, BELOW], _TOP] != NONE
    scores[SHIFT] = scores[SHIFT] if shift else -np.inf
    scores[REDUCE] = scores[REDUCE] if reduce else -np.inf
    middle = ARCS + len(system.labels)
    for action in range(middle if left else ARCS, middle if right else system.actions):
        scores[action] = -np.inf


@inline
def steer_parse(system: System, states: Ints, state: int, given: Ints, scores: Floats) -> None:
    """Penalise the actions that put a given arc out of reach. With a whole tree given, the first other one is right."""
    word, top, second = states[state, NEXT], states[state, _TOP], states[states[state, BELOW], _TOP]
    if top == NONE:
        return
    unread, expecting = word < len(given), given[top, LAST_DEPENDENT] >= word
    if system.kind == ARC_EAGER:
        if not unread:
            return
        left, right, left_loses, right_loses = top, word, expecting, given[word, FIRST_DEPENDENT] <= top
        shift_loses = right_loses or 0 <= given[word, GIVEN_HEAD] <= top
        scores[REDUCE] -= PENALTY * expecting
    else:
        if second == NONE:
            return
        left, right, left_loses = second, top, given[second, LAST_DEPENDENT] >= top
        right_loses = expecting or given[top, FIRST_DEPENDENT] <= second
        finished = not expecting and unread and given[word, GIVEN_HEAD] != NONE
        shift_loses = given[second, GIVEN_HEAD] == top or (finished and given[top, GIVEN_HEAD] == second)
    scores[SHIFT] -= PENALTY * shift_loses
    for side in range(2):
        head, dependent, loses = (left, right, right_loses) if side else (right, left, left_loses)
        wanted_head, wanted, first = given[dependent, GIVEN_HEAD], given[dependent, GIVEN_LABEL], ARCS
        first += side * len(system.labels)
        loses = loses or (wanted_head != NONE and wanted_head != head)
        if loses or wanted != NONE:
            for label in range(len(system.labels)):
                scores[first + label] -= PENALTY * (loses + 0.5 * (wanted != NONE and wanted != label))


@inline
def _band(distance: int) -> int:
    return distance if distance < 8 else min(6 + distance // 4, 12)
