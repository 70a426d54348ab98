"""All that the search asks of a transition system, passed on to the one in use."""

from kugiri.arrays import Floats, Ints
from kugiri.jit import inline
from kugiri.learning.network.layers import ABSENT
from kugiri.syntax.transitions.deletion import (
    advance_deletion,
    deletion_kind,
    describe_deletion,
    forbid_deletion,
    steer_deletion,
)
from kugiri.syntax.transitions.parsing import BELOW, advance_parse, describe_parse, forbid_parse, steer_parse
from kugiri.syntax.transitions.states import ACTION, BACK, DELETION, FIELDS, NEXT, NONE, TAGGING, System
from kugiri.syntax.transitions.tagging import advance_tagging, describe_tagging, steer_tagging


@inline
def builds_trees(system: System) -> bool:
    return system.kind != TAGGING and system.kind != DELETION


@inline
def begin(system: System, states: Ints) -> None:
    """Make state 0, which is its own forerunner and the floor of every stack."""
    for field in range(FIELDS):
        states[0, field] = NONE
    states[0, BACK] = states[0, NEXT] = 0
    if builds_trees(system):
        states[0, BELOW] = 0


@inline
def advance(system: System, states: Ints, old: int, action: int, new: int) -> None:
    for field in range(FIELDS):
        states[new, field] = NONE
    states[new, BACK], states[new, ACTION] = old, action
    if system.kind == TAGGING:
        advance_tagging(states, old, action, new)
    elif system.kind == DELETION:
        advance_deletion(states, old, action, new)
    else:
        advance_parse(system, states, old, action, new)


@inline
def describe(system: System, states: Ints, state: int, first: int, given: Ints, rows: Ints) -> None:
    """Fill in a state's rows of the network's table, in which the sentence begins at token `first`."""
    slots, facts = rows[: system.slots], rows[system.slots :]
    if system.kind == TAGGING:
        describe_tagging(system, states, state, slots, facts)
    elif system.kind == DELETION:
        describe_deletion(states, state, given, slots, facts)
    else:
        describe_parse(system, states, state, len(given), slots, facts)
    tokens = system.facts * system.values + first * system.slots
    for slot in range(system.slots):
        slots[slot] = ABSENT if slots[slot] == NONE else tokens + slots[slot] * system.slots + slot
    for fact in range(system.facts):
        facts[fact] += fact * system.values


@inline
def forbid(system: System, states: Ints, state: int, length: int, scores: Floats) -> None:
    """Give the impossible actions a score of minus infinity. Some action is always possible."""
    if system.kind == DELETION:
        forbid_deletion(states, state, length, scores)
    elif system.kind != TAGGING:
        forbid_parse(system, states, state, length, scores)


@inline
def steer(system: System, states: Ints, state: int, given: Ints, scores: Floats) -> None:
    """Lower the scores of the actions that go against what is given."""
    if system.kind == TAGGING:
        steer_tagging(system, states[state, NEXT], given, scores)
    elif system.kind == DELETION:
        steer_deletion(states, state, given, scores)
    else:
        steer_parse(system, states, state, given, scores)


@inline
def kind_after(system: System, states: Ints, state: int, action: int, given: Ints) -> int:
    """Return the kind of state that an action leads to, or `NONE`. The beam holds only the best of a kind."""
    return deletion_kind(states, state, action, given) if system.kind == DELETION else NONE
