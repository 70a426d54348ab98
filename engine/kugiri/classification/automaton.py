"""Finds every occurrence of many strings in one pass over a text (Aho and Corasick 1975)."""

from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.pair_table import COUNT, VALUE, PairTable, claim, find, pair_table

# The columns of the table of states. A state stands for a prefix of some string, and state 0 for the empty one.
_FALLBACK, _STRING, _NEXT_MATCH, _MATCHES = range(4)


class Automaton(NamedTuple):
    code_points: Ints
    """The strings, one after another. They are distinct, and none is empty."""
    lengths: Ints
    edges: PairTable
    """The state that follows a state and a code point."""
    states: Ints
    """For each: its longest proper suffix that is a state; the string that it spells, or -1; its longest proper
    suffix that spells a string; and how many strings it ends in."""

    @classmethod
    def of(cls, code_points: Ints, lengths: Ints) -> Self:
        """O(n) time for n code points."""
        states = np.zeros((len(code_points) + 1, 4), np.int32)
        states[:, _STRING] = -1
        built = cls(code_points.astype(np.int32), lengths.astype(np.int32), pair_table(len(code_points)), states)
        starts = np.cumsum(lengths, dtype=np.int64) - lengths
        _build(built, starts, np.argsort(-built.lengths, kind="stable"), np.zeros(len(lengths), np.int32))
        return built

    def matches(self, text: Symbols, code_points: Ints, start: int, stop: int) -> tuple[Ints, Ints]:
        """Return the string and the end of each occurrence in a range, by end. `code_points` spells the symbols."""
        reached = np.empty(stop - start, np.int32)
        count = _read(self, text[start:stop], code_points, reached)
        strings, ends = np.empty(count, np.int32), np.empty(count, np.int32)
        _list(self.states, reached, start, strings, ends)
        return strings, ends


@inline
def _step(automaton: Automaton, state: int, code_point: int) -> int:
    while True:
        edge = find(automaton.edges, state, code_point)
        if automaton.edges[edge, COUNT] or state == 0:
            return wide(automaton.edges[edge, VALUE])
        state = wide(automaton.states[unsigned(state), _FALLBACK])


@kernel
def _build(automaton: Automaton, starts: Array, longest_first: Array, reached: Ints) -> None:
    """Add all strings a character at a time, so that a state's fallback, which is shorter, is complete before it."""
    code_points, lengths, edges, states = automaton
    count = 1
    for depth in range(lengths[longest_first[0]] if len(lengths) else 0):
        begun = count
        for string in longest_first:
            if lengths[string] <= depth:
                break
            parent, code_point = wide(reached[string]), wide(code_points[starts[string] + depth])
            edge = claim(edges, parent, code_point)
            if not edges[edge, COUNT]:
                edges[edge, COUNT], edges[edge, VALUE] = 1, count
                if depth:
                    states[count, _FALLBACK] = _step(automaton, wide(states[parent, _FALLBACK]), code_point)
                count += 1
            reached[string] = edges[edge, VALUE]
            if lengths[string] == depth + 1:
                states[reached[string], _STRING] = string
        for state in range(begun, count):
            shorter = states[state, _FALLBACK]
            states[state, _NEXT_MATCH] = shorter if states[shorter, _STRING] >= 0 else states[shorter, _NEXT_MATCH]
            states[state, _MATCHES] = states[shorter, _MATCHES] + (states[state, _STRING] >= 0)


@kernel
def _read(automaton: Automaton, text: Symbols, code_points: Ints, reached: Ints) -> int:
    state, count = wide(0), 0
    for position in range(len(text)):
        state = _step(automaton, state, wide(code_points[unsigned(text[position])]))
        reached[position] = state
        count += automaton.states[unsigned(state), _MATCHES]
    return count


@kernel
def _list(states: Ints, reached: Ints, start: int, strings: Ints, ends: Ints) -> None:
    count = 0
    for position in range(len(reached)):
        state = reached[position]
        if states[unsigned(state), _STRING] < 0:
            state = states[unsigned(state), _NEXT_MATCH]
        while state:
            strings[unsigned(count)], ends[unsigned(count)] = states[unsigned(state), _STRING], start + position + 1
            count += 1
            state = states[unsigned(state), _NEXT_MATCH]
