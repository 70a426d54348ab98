"""Trains a hidden Markov model by batch EM (Baum-Welch), or by stepwise online EM (Liang and Klein 2009)."""

from collections.abc import Iterator

import numpy as np

from kugiri.learning.hmm import Counts, Hmm, expected_counts
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor

BATCHES = 80
"""Mini-batches in a pass."""
STEP_DECAY = 0.5
"""Update number k, from 0, has the step size (k + 2) ** -STEP_DECAY."""

Passes = Iterator[tuple[Counts, float]]
"""After each pass, the counts and the log likelihood that was met on the way."""


def random_counts(sequences: Sequences, symbol_count: int, state_count: int, generator: np.random.Generator) -> Counts:
    """Return a start near the uniform one, with enough noise to tell the states apart."""
    shares = np.exp(generator.random((symbol_count, state_count), np.float32))
    frequencies = np.bincount(sequences.symbols, minlength=symbol_count)
    shares *= (frequencies / shares.sum(axis=1))[:, None]
    transitions = np.exp(generator.random((state_count + 1, state_count + 1), np.float32))
    transitions[-1, -1] = 0
    return Counts(transitions * (len(sequences.symbols) / transitions.sum()), shares)


def batch_em(counts: Counts, sequences: Sequences, passes: int, monitor: Monitor) -> Passes:
    for number in range(passes):
        watcher = monitor.part(number / passes, (number + 1) / passes)
        counts, log_likelihood = expected_counts(Hmm.estimated(counts), sequences, watcher)
        yield counts, log_likelihood


def online_em(
    counts: Counts, sequences: Sequences, passes: int, generator: np.random.Generator, monitor: Monitor
) -> Passes:
    """After each mini-batch, move the counts a step towards its own, as if the whole text were like it.

    Unlike in the paper, each symbol's counts are then scaled to its known frequency, so no rare one is forgotten.
    """
    frequencies = np.bincount(sequences.symbols, minlength=len(counts.emissions)).astype(np.float32)
    updates, size = 0, -(-len(sequences.symbols) // BATCHES)
    for number in range(passes):
        monitor.progress(number / passes)
        total = 0.0
        for batch in sequences.take(generator.permutation(len(sequences.firsts) - 1)).blocks(size):
            watcher = monitor.part(number / passes, number / passes)
            found, log_likelihood = expected_counts(Hmm.estimated(counts), batch, watcher)
            step = (updates + 2) ** -STEP_DECAY * min(len(batch.symbols) / size, 1)
            weight = step * len(sequences.symbols) / len(batch.symbols)
            counts = Counts(*((1 - step) * old + weight * new for old, new in zip(counts, found, strict=True)))
            counts.emissions[:] *= (frequencies / np.maximum(counts.emissions.sum(axis=1), 1e-9))[:, None]
            updates, total = updates + 1, total + log_likelihood
        yield counts, total
