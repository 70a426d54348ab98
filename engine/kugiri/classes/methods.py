"""The ways to learn word classes with no gold. Each yields an HMM's counts after every pass."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kugiri.classes.tagger import Tagger
from kugiri.classes.words import LAST, SHAPE, Words
from kugiri.learning import bayesian_hmm, em
from kugiri.learning.exchange import cluster
from kugiri.learning.hmm import Counts, expected_counts
from kugiri.monitor import Monitor


class Method(NamedTuple):
    passes: Callable[[Words, int, int, np.random.Generator, Monitor], em.Passes]
    """Takes the words, the number of classes and the number of passes."""
    usual_passes: int


def _exchange(words: Words, classes: int, passes: int, generator: np.random.Generator, monitor: Monitor) -> em.Passes:
    """Give each word one class, and then let an HMM that knows spellings give each occurrence its own."""
    features = np.unique(words.features[:, [SHAPE, LAST]], return_inverse=True)[1].astype(np.int32)
    class_of = cluster(words.sentences, features.reshape(len(words), -1), classes, generator, monitor.part(0, 0.7))
    counts = Counts.of(words.sentences, class_of[words.sentences.symbols], len(words), classes)
    for number in range(passes):
        watcher = monitor.part(0.7 + 0.3 * number / passes, 0.7 + 0.3 * (number + 1) / passes)
        counts, log_likelihood = expected_counts(Tagger.of(words, counts).hmm(words), words.sentences, watcher)
        yield counts, log_likelihood


def _bayesian(words: Words, classes: int, passes: int, generator: np.random.Generator, monitor: Monitor) -> em.Passes:
    states = generator.integers(classes, size=len(words.sentences.symbols), dtype=np.int32)
    chain = bayesian_hmm.Chain.of(words.sentences, states, len(words), classes)
    for log_probability in bayesian_hmm.gibbs(chain, passes, generator, monitor):
        yield Counts(chain.trigrams.sum(axis=0).astype(np.float32), chain.emissions.astype(np.float32)), log_probability


def _online_em(words: Words, classes: int, passes: int, generator: np.random.Generator, monitor: Monitor) -> em.Passes:
    start = em.random_counts(words.sentences, len(words), classes, generator)
    return em.online_em(start, words.sentences, passes, generator, monitor)


def _batch_em(words: Words, classes: int, passes: int, generator: np.random.Generator, monitor: Monitor) -> em.Passes:
    start = em.random_counts(words.sentences, len(words), classes, generator)
    return em.batch_em(start, words.sentences, passes, monitor)


METHODS = {
    "exchange": Method(_exchange, 2),
    "bhmm": Method(_bayesian, 500),
    "online-em": Method(_online_em, 20),
    "batch-em": Method(_batch_em, 100),
}
