"""A first-order hidden Markov model: forward-backward with scaling (Rabiner 1989)."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_FLOOR = 1e-10
"""The least transition, and the least emission beside a symbol's largest. Products of them fit single precision."""
_PSEUDO_COUNT = 1e-4


class Counts(NamedTuple):
    """Observed or expected counts. In `transitions`, the last row and column stand for the edge of a sequence."""

    transitions: Floats
    """From a state, to a state."""
    emissions: Floats
    """By symbol and state."""

    @classmethod
    def of(cls, sequences: Sequences, states: Ints, symbol_count: int, state_count: int) -> "Counts":
        """Return the counts of one state for each place."""
        cells = sequences.symbols.astype(np.int64) * state_count + states
        emissions = np.bincount(cells, minlength=symbol_count * state_count).reshape(symbol_count, state_count)
        transitions = Sequences(states, sequences.firsts).pair_counts(state_count)
        return cls(transitions.astype(np.float32), emissions.astype(np.float32))


class Hmm(NamedTuple):
    """Probabilities, laid out as in `Counts`. Each symbol's emissions are divided by its entry in `scales`."""

    transitions: Floats
    emissions: Floats
    scales: Floats

    @classmethod
    def of(cls, transitions: Array, emissions: Array) -> "Hmm":
        scales = emissions.sum(axis=1)
        scaled = np.maximum(emissions / scales[:, None], _FLOOR)
        return cls(np.maximum(transitions, _FLOOR).astype(np.float32), scaled.astype(np.float32, copy=False), scales)

    @classmethod
    def estimated(cls, counts: Counts, totals: Floats | None = None) -> "Hmm":
        """Normalise counts. If they are those of only some symbols, `totals` has each state's count over all."""
        transitions, emissions = counts.transitions + _PSEUDO_COUNT, counts.emissions + _PSEUDO_COUNT
        emissions /= emissions.sum(axis=0) if totals is None else np.maximum(totals, emissions.sum(axis=0))
        return cls.of(transitions / transitions.sum(axis=1, keepdims=True), emissions)


class Posterior(NamedTuple):
    states: Floats
    """The probability of each state at each place."""
    transitions: Floats
    log_likelihood: float


def posterior(hmm: Hmm, sequences: Sequences, *, with_transitions: bool = True) -> Posterior:
    """Run forward-backward, in time linear in the symbols and quadratic in the states."""
    count = hmm.emissions.shape[1]
    states, norms = np.zeros((len(sequences.symbols), count), np.float32), np.empty(len(sequences.symbols), np.float32)
    pairs, room = np.zeros((count, count), np.float32), np.empty((2, count), np.float32)
    inner, opening, closing = hmm.transitions[:-1, :-1], hmm.transitions[-1, :-1], hmm.transitions[:-1, -1].copy()
    _forward(opening, inner.T.copy(), hmm.emissions, *sequences, states, norms)
    lasts = sequences.firsts[1:] - 1
    endings = (states[lasts] * closing).sum(axis=1)
    _backward(closing, inner.copy(), hmm.emissions, *sequences, states, norms, endings, room, pairs, with_transitions)

    transitions = np.zeros_like(hmm.transitions)
    transitions[:-1, :-1] = pairs * inner
    transitions[-1, :-1], transitions[:-1, -1] = states[sequences.firsts[:-1]].sum(axis=0), states[lasts].sum(axis=0)
    factors = norms, endings, hmm.scales[sequences.symbols]
    return Posterior(states, transitions, sum(float(np.log(part).sum(dtype=np.float64)) for part in factors))


def expected_counts(hmm: Hmm, sequences: Sequences, monitor: Monitor) -> tuple[Counts, float]:
    """Return the counts of an E step, and the log likelihood."""
    blocks = _blocks(hmm, sequences)
    counts, log_likelihood = Counts(np.zeros_like(hmm.transitions), np.zeros_like(hmm.emissions)), 0.0
    for block, found in zip(blocks, in_parallel(lambda block: posterior(hmm, block), blocks, monitor), strict=True):
        add_rows(counts.emissions, block.symbols, found.states)
        counts.transitions[:] += found.transitions
        log_likelihood += found.log_likelihood
    return counts, log_likelihood


def likeliest_states(hmm: Hmm, sequences: Sequences, monitor: Monitor) -> Ints:
    """Return the state with the highest posterior at each place."""

    def decode(block: Sequences) -> Ints:
        return posterior(hmm, block, with_transitions=False).states.argmax(axis=1).astype(np.int32)

    return np.concatenate([sequences.symbols[:0], *in_parallel(decode, _blocks(hmm, sequences), monitor)])


def _blocks(hmm: Hmm, sequences: Sequences) -> list[Sequences]:
    return sequences.blocks(max((1 << 18) // len(hmm.transitions), 1))


@kernel
def _forward(
    opening: Floats, into: Floats, emissions: Floats, symbols: Ints, firsts: Ints, forward: Floats, norms: Floats
) -> None:
    """Fill `forward` with each place's states given the symbols so far, and `norms` with what made them sum to 1."""
    for sequence in range(len(firsts) - 1):
        for place in range(firsts[sequence], firsts[sequence + 1]):
            here, symbol, norm = unsigned(place), unsigned(symbols[place]), np.float32(0)
            for state in range(len(into)):
                arriving = opening[state] if place == firsts[sequence] else _dot(into, state, forward, place - 1)
                forward[here, state] = arriving * emissions[symbol, state]
                norm += forward[here, state]
            norms[here] = norm
            for state in range(len(into)):
                forward[here, state] /= norm


@kernel
def _backward(
    closing: Floats,
    out_of: Floats,
    emissions: Floats,
    symbols: Ints,
    firsts: Ints,
    states: Floats,
    norms: Floats,
    endings: Floats,
    room: Floats,
    pairs: Floats,
    with_pairs: bool,
) -> None:
    """Turn the forward probabilities in `states` into posteriors. `pairs` times the transitions are their counts.

    Row 0 of `room` holds the backward probabilities, and row 1 the same with this place's symbol emitted.
    """
    for sequence in range(len(firsts) - 1):
        for state in range(len(out_of)):
            room[0, state] = closing[state] / endings[sequence]
        for place in range(firsts[sequence + 1] - 1, firsts[sequence] - 1, -1):
            here, symbol = unsigned(place), unsigned(symbols[place])
            for state in range(len(out_of)):
                states[here, state] *= room[0, state]
                room[1, state] = room[0, state] * emissions[symbol, state] / norms[here]
            if place == firsts[sequence]:
                break
            for state in range(len(out_of)):
                room[0, state] = _dot(out_of, state, room, 1)
                if with_pairs:
                    before = states[unsigned(place - 1), state]
                    for following in range(len(out_of)):
                        pairs[state, following] += before * room[1, following]


@inline
def _dot(one: Floats, row: int, other: Floats, other_row: int) -> np.float32:
    total = np.float32(0)
    for column in range(one.shape[1]):
        total += one[unsigned(row), column] * other[unsigned(other_row), column]
    return total


@kernel
def add_rows(totals: Floats, rows: Ints, values: Floats) -> None:
    for place in range(len(rows)):
        for column in range(totals.shape[1]):
            totals[unsigned(rows[place]), column] += values[place, column]
