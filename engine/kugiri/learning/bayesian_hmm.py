"""The Bayesian trigram HMM of Goldwater and Griffiths (2007), sampled by collapsed Gibbs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_PROPOSAL_WIDTH = 0.1


class Priors(NamedTuple):
    """The parameters of two symmetric Dirichlet distributions: the paper's alpha and beta."""

    transition: float
    emission: float


class Chain(NamedTuple):
    """A state for each symbol, and the counts that follow. Two edges lie between sequences, in the last state.

    The second of two edges is certain, so no trigram that ends in it is counted.
    """

    symbols: Ints
    states: Ints
    places: Array
    """Where the symbols that are not edges lie."""
    trigrams: Ints
    contexts: Ints
    """Trigrams by their first two states."""
    emissions: Ints
    """By symbol and state."""
    totals: Ints

    @classmethod
    def of(cls, sequences: Sequences, states: Ints, symbol_count: int, state_count: int) -> "Chain":
        padded, places = Sequences(states, sequences.firsts).padded(state_count, 2)
        ends = np.append(places, places[sequences.firsts[1:] - 1] + 1)
        trigrams = np.zeros((state_count + 1,) * 3, np.int32)
        np.add.at(trigrams, (padded[ends - 2], padded[ends - 1], padded[ends]), 1)
        emissions = np.zeros((symbol_count, state_count), np.int32)
        np.add.at(emissions, (sequences.symbols, states), 1)
        contexts, totals = trigrams.sum(axis=2, dtype=np.int32), emissions.sum(axis=0, dtype=np.int32)
        return cls(sequences.padded(0, 2)[0], padded, places, trigrams, contexts, emissions, totals)

    def log_probability(self, priors: Priors) -> float:
        """Return the joint probability of symbols and states, with the parameters integrated out."""
        transitions = _Evidence(self.trigrams, self.contexts)
        return transitions.at(priors.transition) + _Evidence(self.emissions, self.totals).at(priors.emission)


def gibbs(chain: Chain, sweeps: int, generator: np.random.Generator, monitor: Monitor) -> Iterator[float]:
    """Sample the states in place, and the priors after each sweep. Yield each sweep's joint log probability."""
    priors, random = Priors(0.1, 0.1), random_state(generator)
    for number in range(sweeps):
        monitor.progress(number / sweeps)
        sweep(chain, priors, random, monitor)
        alpha, of_states = _Evidence(chain.trigrams, chain.contexts).resampled(priors.transition, generator)
        beta, of_symbols = _Evidence(chain.emissions, chain.totals).resampled(priors.emission, generator)
        priors = Priors(alpha, beta)
        yield of_states + of_symbols


def sweep(chain: Chain, priors: Priors, random: RandomState, monitor: Monitor) -> None:
    """Draw each state in turn from its exact distribution given all the others."""
    cumulative = np.empty(len(chain.totals))
    for start, stop in blocks(len(chain.places), 1 << 14):
        monitor.check()
        _sample(chain, chain.places[start:stop], priors, random, cumulative)


class _Evidence:
    """The probability of several multinomials' counts, as a function of their one symmetric Dirichlet prior."""

    def __init__(self, counts: Ints, totals: Ints) -> None:
        self._outcomes = counts.size // totals.size
        self._counts, self._totals = (np.unique(part[part > 0], return_counts=True) for part in (counts, totals))

    def at(self, prior: float) -> float:
        return _log_rising(prior, *self._counts) - _log_rising(prior * self._outcomes, *self._totals)

    def resampled(self, prior: float, generator: np.random.Generator) -> tuple[float, float]:
        """Take a Metropolis-Hastings step under an exponential hyperprior. Return the prior and its evidence."""
        proposal = prior * math.exp(_PROPOSAL_WIDTH * generator.standard_normal())
        old, new = self.at(prior), self.at(proposal)
        log_odds = new - old + prior - proposal + math.log(proposal / prior)
        return (proposal, new) if -generator.standard_exponential() < log_odds else (prior, old)


def _log_rising(base: float, lengths: Array, times: Array) -> float:
    return float(np.dot([math.lgamma(base + length) - math.lgamma(base) for length in lengths.tolist()], times))


@kernel
def _sample(chain: Chain, places: Array, priors: Priors, random: RandomState, cumulative: Floats) -> None:
    for place in places:
        _count(chain, place, wide(-1))
        _accumulate_weights(chain, place, priors, cumulative)
        drawn, state = uniform(random) * cumulative[-1], 0
        while state < len(cumulative) - 1 and cumulative[state] <= drawn:
            state += 1
        chain.states[place] = state
        _count(chain, place, wide(1))


@inline
def _count(chain: Chain, place: int, change: int) -> None:
    states = chain.states
    for end in range(place, place + 2 + (states[place + 1] != len(chain.totals))):
        chain.trigrams[states[end - 2], states[end - 1], states[end]] += change
        chain.contexts[states[end - 2], states[end - 1]] += change
    chain.emissions[chain.symbols[place], states[place]] += change
    chain.totals[states[place]] += change


@inline
def _accumulate_weights(chain: Chain, place: int, priors: Priors, cumulative: Floats) -> None:
    """Weigh each state `c` in the run `a b c d e`. Each trigram also counts those before it that equal it."""
    symbols, states, _places, trigrams, contexts, emissions, totals = chain
    a, b = unsigned(states[place - 2]), unsigned(states[place - 1])
    d, e = unsigned(states[place + 1]), unsigned(states[place + 2])
    alpha, beta = priors
    all_alphas, all_betas = alpha * len(contexts), beta * len(emissions)
    symbol, is_last, total = unsigned(symbols[place]), states[place + 1] == len(totals), 0.0
    for state in range(len(cumulative)):
        c = unsigned(state)
        repeated = (a == b) & (b == c)
        above = (emissions[symbol, c] + beta) * (trigrams[a, b, c] + alpha)
        above *= trigrams[b, c, d] + alpha + (repeated & (c == d))
        below = (totals[c] + all_betas) * (contexts[b, c] + all_alphas + repeated)
        if not is_last:
            as_first, as_second = (a == c) & (b == d), (b == c) & (c == d)
            above *= trigrams[c, d, e] + alpha + (as_first & (c == e)) + (as_second & (d == e))
            below *= contexts[c, d] + all_alphas + as_first + as_second
        total += above / below
        cumulative[c] = total
