"""Finds the best translations in a forest, bottom-up, by cube pruning (Chiang 2007).

A hypothesis is a row of `items` and of `values`. It remembers its first words with their probabilities, which are
only estimates until it is put after something (Heafield et al. 2011).
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.translation.language_model import EDGE, START, Automaton, follow
from kugiri.translation.settings import LONGEST_GRAM
from kugiri.translation.trees import NONE, WIDEST

_HISTORY = LONGEST_GRAM - 1
# The columns of `items`. Those before ORIGIN hold the hypothesis that fills each variable.
ORIGIN, _ADVANCED, _STATE, _LENGTH, _HASH, _POWER, _KEY, _OPENING = range(WIDEST, WIDEST + 8)
# The columns of `values`.
SCORE, FLUENCY, _ESTIMATES = range(3)

_MULTIPLIER = 0x2545F491
_GOAL_BEAMS = 4
"""A whole sentence gets this many times the beam."""


class Graph(NamedTuple):
    firsts: Ints
    """The first edge of each cell."""
    spans: Ints
    """Where each edge's symbols begin and end."""
    slots: Ints
    symbols: Ints
    """Words, and `~n` for the nth variable."""
    goals: Array
    """Whether each cell is a whole sentence."""


class Chart(NamedTuple):
    items: Ints
    values: Floats
    firsts: Ints
    """The first hypothesis of each cell, which is its best. The rows before those of cell 0 are for candidates."""


def search(graph: Graph, scores: Floats, automaton: Automaton, fluency: float, beam: int) -> Chart:
    """`scores` has one for each edge, and `fluency` is the weight of the language model."""
    edges = np.diff(graph.firsts)
    limits = np.where(graph.goals, _GOAL_BEAMS * beam, beam).astype(np.int32) * (edges > 0)
    candidates = int(edges.max()) + int(limits.max()) * WIDEST
    rows = candidates + int(limits.sum())
    firsts = np.full(len(graph.firsts), candidates, np.int32)
    chart = Chart(np.empty((rows, _OPENING + _HISTORY), np.int32), np.empty((rows, _ESTIMATES + _HISTORY)), firsts)
    _search(graph, scores, automaton, fluency, limits, chart, np.empty(candidates), np.empty(candidates, np.int32))
    return chart


@kernel
def _search(
    graph: Graph,
    scores: Floats,
    automaton: Automaton,
    fluency: float,
    limits: Ints,
    chart: Chart,
    waiting: Floats,
    taken: Ints,
) -> None:
    """`waiting` has the score of each candidate that is not yet taken, and `taken` the others, best first."""
    items, values, firsts = chart
    for cell in range(len(limits)):
        made = scored = count = 0
        for edge in range(graph.firsts[cell], graph.firsts[cell + 1]):
            possible = 1
            for slot in range(WIDEST):
                filler = graph.slots[unsigned(edge), slot]
                items[unsigned(made), slot] = NONE if filler == NONE else firsts[unsigned(filler)]
                if filler != NONE and firsts[unsigned(filler)] == firsts[unsigned(filler + 1)]:
                    possible = 0
            items[unsigned(made), ORIGIN], items[unsigned(made), _ADVANCED] = edge, 0
            made += possible
        while count < min(made, limits[cell]):
            for row in range(scored, made):
                waiting[unsigned(row)] = _score(graph, scores, automaton, fluency, chart, row, graph.goals[cell])
            scored, best, most = made, 0, -np.inf
            for row in range(made):
                if waiting[unsigned(row)] > most:
                    best, most = row, waiting[unsigned(row)]
            waiting[unsigned(best)], place = -np.inf, count
            while place and values[unsigned(taken[unsigned(place - 1)]), SCORE] < most:
                taken[unsigned(place)] = taken[unsigned(place - 1)]
                place -= 1
            taken[unsigned(place)] = best
            count += 1
            made = _add_neighbours(graph, chart, unsigned(best), made)
        _keep(chart, cell, taken, count)


@inline
def _add_neighbours(graph: Graph, chart: Chart, best: int, made: int) -> int:
    """Try the next filler of each variable. None goes back to an earlier variable, so each mixture is met once."""
    items, edge = chart.items, unsigned(chart.items[best, ORIGIN])
    for slot in range(items[best, _ADVANCED], WIDEST):
        filler = graph.slots[edge, unsigned(slot)]
        if filler != NONE and items[best, unsigned(slot)] + 1 < chart.firsts[unsigned(filler + 1)]:
            for column in range(ORIGIN + 1):
                items[unsigned(made), column] = items[best, column] + (column == slot)
            items[unsigned(made), _ADVANCED] = slot
            made += 1
    return made


@inline
def _keep(chart: Chart, cell: int, taken: Ints, count: int) -> None:
    """Keep the best of the candidates that the language model cannot tell apart."""
    items, values, firsts = chart
    stop = wide(firsts[cell])
    for place in range(count):
        row, new = unsigned(taken[place]), True
        for other in range(firsts[cell], stop):
            new &= items[unsigned(other), _KEY] != items[row, _KEY]
        if new:
            for column in range(_OPENING + _HISTORY):
                items[unsigned(stop), column] = items[row, column]
            for column in range(_ESTIMATES + _HISTORY):
                values[unsigned(stop), column] = values[row, column]
            stop += 1
    firsts[cell + 1] = stop


@inline
def _score(
    graph: Graph, scores: Floats, automaton: Automaton, fluency: float, chart: Chart, candidate: int, goal: bool
) -> float:
    """Fill in a candidate from its edge and its fillers."""
    items, values, row = chart.items, chart.values, unsigned(candidate)
    edge = unsigned(items[row, ORIGIN])
    state, length, digest, power, key = wide(START if goal else 0), 0, 0, 1, 0
    score, inside, added = scores[edge] + 0.0, 0.0, 0.0
    for place in range(graph.spans[edge, 0], graph.spans[edge, 1] + goal):
        symbol = wide(graph.symbols[unsigned(place)] if place < graph.spans[edge, 1] else EDGE)
        filler = items[row, unsigned(~symbol)] if symbol < 0 else 0
        if filler == NONE:
            continue
        part, words, shift, part_digest = unsigned(filler), 1, _MULTIPLIER, symbol + 1
        if symbol < 0:
            words, shift, part_digest = items[part, _LENGTH], items[part, _POWER], items[part, _HASH]
            score, inside = score + values[part, SCORE], inside + values[part, FLUENCY]
        settled = words > _HISTORY
        for number in range(min(words, _HISTORY)):
            word, estimate = symbol, 0.0
            if symbol < 0:
                word, estimate = items[part, _OPENING + number], values[part, _ESTIMATES + number]
            probability = estimate
            if symbol >= 0 or state >= automaton.counts[number]:
                state, probability = follow(automaton, state, word)
            else:  # What came before the filler is forgotten already.
                settled = True
            added += probability - estimate
            if length + number < _HISTORY:
                items[row, unsigned(_OPENING + length + number)] = word
                values[row, unsigned(_ESTIMATES + length + number)] = probability
                key = (key + word + 1) * _MULTIPLIER
        if settled:
            state = wide(items[part, _STATE])
        length, digest, power = length + words, digest * shift + part_digest, power * shift
    items[row, _STATE], items[row, _LENGTH], items[row, _HASH], items[row, _POWER] = state, length, digest, power
    items[row, _KEY] = digest if goal else key + state
    values[row, SCORE], values[row, FLUENCY] = score + fluency * added, inside + added
    return values[row, SCORE]
