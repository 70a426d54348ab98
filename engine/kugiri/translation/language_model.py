"""A hierarchical Pitman-Yor model of word n-grams (Teh 2006), compiled to an automaton for the decoder.

Each n-gram of the text is a state, and 0 is the empty one. States are numbered by length, then context, then word.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.hyperparameters import resample_priors
from kugiri.learning.pitman_yor import Prior
from kugiri.learning.random import RandomState, random_state
from kugiri.learning.seating import (
    CONTEXT,
    CUSTOMERS,
    DISH,
    TABLES,
    Seating,
    empty_seating,
    predict,
    seat,
    unseat,
    with_room,
)
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.structures.pair_table import COUNT, VALUE, PairTable, claim, find, pair_table
from kugiri.threads import blocks
from kugiri.translation.settings import LONGEST_GRAM

EDGE = 0
"""The word before and after each sentence. Its unigram is state 1."""
START = 1

_TOP_LEVEL = 3
"""A seating has four levels, so 4-grams and 5-grams share their discount and strength."""
_SWEEPS = 3
_BLOCK = 1 << 15


class Grams(NamedTuple):
    """One row for each state."""

    contexts: Ints
    words: Ints
    shorter: Ints
    """The state without its first word."""
    probabilities: Floats
    """Of the word after its context, as a logarithm. State 0 has that of an unknown word."""
    backoffs: Floats
    """The log share that the state, as a context, leaves to the shorter one."""
    counts: Ints
    """Not by state: how many states have no word, at most one, and so on."""


class Automaton(NamedTuple):
    arcs: PairTable
    """From a state and a word to the next state, and the bits of the log probability."""
    probabilities: Floats
    """The same table, read as floats."""
    shorter: Ints
    backoffs: Floats
    counts: Ints


def learn_grams(text: Sequences, order: int, generator: np.random.Generator, monitor: Monitor) -> Grams:
    """Learn from sentences of words from 1 up. The numbers of tables are the mean of the sweeps after the first."""
    padded = text.padded(EDGE)[0]
    states, grams = _numbered(padded, order)
    contexts = np.where(states[1:] > 0, np.column_stack([np.zeros_like(padded), states[:, :-1]])[:-1], -1)
    seating, random = empty_seating([Prior(0.8, 1.0)] * (_TOP_LEVEL + 1)), random_state(generator)
    base, words, scratch = 1 / (int(padded.max()) + 2), padded[1:], np.empty(order)
    keys, tallies = _keys(grams.contexts[1:], grams.words[1:]), np.zeros((2, len(grams.words)))
    for sweep in range(_SWEEPS):
        for start, stop in blocks(len(words), _BLOCK):
            seating = with_room(seating, order * _BLOCK if len(words) > _BLOCK else order * len(words))
            _reseat(seating, contexts[start:stop], words[start:stop], base, sweep > 0, scratch, random)
            monitor.progress((sweep + stop / len(words)) / _SWEEPS)
        resample_priors(seating, generator)
        if sweep:
            rows = seating.tallies[(seating.tallies[:, CUSTOMERS] > 0) & (seating.tallies[:, DISH] >= 0)]
            rows = rows[np.argsort(_keys(rows[:, CONTEXT], rows[:, DISH]))]
            assert len(rows) == len(keys)
            tallies[:, 1:] += rows[:, [CUSTOMERS, TABLES]].T / (_SWEEPS - 1)
    return _with_probabilities(grams, tallies, seating.priors, base)


def automaton_of(grams: Grams) -> Automaton:
    arcs, states = pair_table(len(grams.words)), np.arange(len(grams.words), dtype=np.int32)
    longest = grams.counts[grams.counts < len(states)].max()  # No word follows these, so they lead on at once.
    states[longest:] = grams.shorter[longest:]
    _fill(arcs, arcs.view(np.float32), grams.contexts, grams.words, np.maximum(states, START), grams.probabilities)
    backoffs = grams.backoffs.copy()
    backoffs[0] = grams.probabilities[0]
    return Automaton(arcs, arcs.view(np.float32), grams.shorter, backoffs, grams.counts)


@inline
def follow(automaton: Automaton, state: int, word: int) -> tuple[int, float]:
    """Return the state after a word, and the word's log probability."""
    total = 0.0
    while True:
        row = find(automaton.arcs, state, word)
        if automaton.arcs[row, COUNT]:
            return wide(automaton.arcs[row, COUNT]), total + automaton.probabilities[row, VALUE]
        total += automaton.backoffs[unsigned(state)]
        if state == 0:
            return state, total
        state = wide(automaton.shorter[unsigned(state)])


def _keys(contexts: Array, words: Array) -> Array:
    return contexts.astype(np.int64) << 32 | words


def _numbered(padded: Ints, order: int) -> tuple[Ints, Grams]:
    """Return the state of each length that ends at each place, or 0 if it would cross an edge, and the states."""
    states = np.zeros((len(padded), order), np.int32)
    places, contexts, shorter = np.arange(len(padded)), np.zeros_like(padded), np.zeros_like(padded)
    parts, counts = [np.zeros((3, 1), np.int32)], np.ones(LONGEST_GRAM + 1, np.int32)
    for length in range(order):
        _distinct, firsts, numbers = np.unique(_keys(contexts, padded[places]), return_index=True, return_inverse=True)
        states[places, length] = counts[length] + numbers
        counts[length + 1 :] += len(firsts)
        parts.append(np.array([contexts[firsts], padded[places[firsts]], shorter[firsts]]))
        places = places[(places + 1 < len(padded)) & ((padded[places] != EDGE) | (length == 0))] + 1
        contexts, shorter = states[places - 1, length], states[places, length]
    probabilities, backoffs = np.zeros((2, counts[-1]), np.float32)
    contexts, words, shorter = np.hstack(parts)
    return states, Grams(contexts, words, shorter, probabilities, backoffs, counts)


def _with_probabilities(grams: Grams, tallies: Floats, priors: Floats, base: float) -> Grams:
    customers, tables = tallies
    all_customers, all_tables = (np.bincount(grams.contexts, each, len(each)) for each in tallies)
    probabilities, left = np.full(len(tables), base), np.ones(len(tables))
    for length in range(LONGEST_GRAM):
        discount, strength = priors[min(length, _TOP_LEVEL)]
        own = slice(*grams.counts[length : length + 2])
        contexts = grams.contexts[own]
        total = strength + all_customers[contexts]
        left[contexts] = (strength + discount * all_tables[contexts]) / total
        parents = probabilities[grams.shorter[own]]
        probabilities[own] = (customers[own] - discount * tables[own]) / total + left[contexts] * parents
    probabilities[0] *= left[0]
    return grams._replace(
        probabilities=np.log(probabilities, dtype=np.float32), backoffs=np.log(left, dtype=np.float32)
    )


@kernel
def _reseat(
    seating: Seating, contexts: Ints, words: Ints, base: float, again: bool, parents: Floats, random: RandomState
) -> None:
    """`contexts[word]` has the states before a word, from the empty one up, and then -1."""
    label = wide(0)
    for place in range(len(words)):
        word, longest = wide(words[place]), contexts.shape[1] - 1
        while contexts[place, longest] < 0:
            longest -= 1
        length = longest if again else -1
        while length >= 0 and unseat(
            seating, min(length, _TOP_LEVEL), wide(contexts[place, length]), label, word, random
        ):
            length -= 1
        parents[0] = base
        for length in range(longest):
            level, context = min(length, _TOP_LEVEL), wide(contexts[place, length])
            parents[length + 1] = predict(seating, level, context, label, word, parents[length])
        for length in range(longest, -1, -1):
            if not seat(
                seating, min(length, _TOP_LEVEL), wide(contexts[place, length]), label, word, parents[length], random
            ):
                break


@kernel
def _fill(arcs: PairTable, floats: Floats, contexts: Ints, words: Ints, nexts: Ints, probabilities: Floats) -> None:
    for state in range(1, len(words)):
        row = claim(arcs, wide(contexts[state]), wide(words[state]))
        arcs[row, COUNT], floats[row, VALUE] = nexts[state], probabilities[state]
