"""The default method: a word model and a boundary classifier take turns.

Each round trains a fresh classifier on the latest words, draws every boundary anew from it, and lets a
fresh word model settle them. The classifier cannot memorise words, so each restart frees the sampler from
whole families of consistent mistakes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.jit import kernel
from kugiri.learning import logistic
from kugiri.learning.pitman_yor import Prior
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.monitor import Monitor
from kugiri.segmentation.autonomy import autonomies, most_autonomous_cuts
from kugiri.segmentation.clauses import Clauses, inner_gaps
from kugiri.segmentation.gap_features import DENSE_COUNT, gap_examples, sparse_count
from kugiri.segmentation.gibbs import resample, trellis
from kugiri.segmentation.lattice import LONGEST_WORD, Lattice
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.spelling import estimate_spelling, no_spellings
from kugiri.segmentation.word_model import VOCABULARY, add_words, empty_model

UNIGRAM, BIGRAM = Prior(0.7, 30.0), Prior(0.9, 100.0)
SWEEPS = 2
RATE = 0.07
TRUST = 0.5
BONUS = 0.5


class Round(NamedTuple):
    shares: Floats
    """For each gap, the share of the recent samples that cut it."""
    log_likelihood: float
    vocabulary_size: int


def rounds(
    clauses: Clauses, lattice: Lattice, settings: SegmentationSettings, generator: np.random.Generator, monitor: Monitor
) -> Iterator[Round]:
    """Yield the start, and then each round."""
    gaps = inner_gaps(clauses)
    cuts = most_autonomous_cuts(clauses, autonomies(clauses, lattice, monitor), monitor)
    examples = gap_examples(clauses, lattice, gaps, monitor)
    random = random_state(generator)
    unit_kinds = clauses.kinds[lattice.examples[: len(clauses.keys)]]
    counts = no_spellings(len(clauses.keys))
    gap_weights = np.full(len(cuts), np.exp(settings.granularity), np.float32)
    samples = []
    order = np.arange(len(gaps), dtype=np.int32)
    for number in range((settings.sweeps or 12) // SWEEPS + 1):
        if number:
            weights = logistic.untrained(sparse_count(clauses), DENSE_COUNT)
            logistic.train(
                weights,
                examples,
                cuts[gaps].astype(np.float32),
                np.roll(order, generator.integers(len(order) + 1)),
                RATE,
            )
            logits = np.empty(len(gaps), np.float32)
            logistic.predict(weights, examples, 0, len(gaps), logits)
            _draw_cuts(gaps, logits, cuts, random)
            gap_weights[gaps] = np.exp(TRUST * logits.clip(-20, 20) + BONUS + settings.granularity)
        model = empty_model(len(lattice.counts), len(clauses.keys), len(cuts), UNIGRAM, BIGRAM)
        add_words(
            model, estimate_spelling(counts, unit_kinds), clauses, lattice.strings, cuts, 0, len(cuts) - 1, random
        )
        counts = model.spellings
        for _sweep in range(SWEEPS):
            spelling = estimate_spelling(counts, unit_kinds)
            ll = resample(
                model, spelling, clauses, lattice.strings, clauses.edges, gap_weights, cuts, trellis(), random
            )
        samples.append(cuts.copy())
        yield Round(
            np.mean(samples[(number + 1) // 2 + (number > 1) * (1 - number % 2) :], axis=0, dtype=np.float32),
            ll,
            int(model.totals[VOCABULARY]),
        )


@kernel
def _draw_cuts(gaps: Ints, logits: Floats, cuts: Array, random: RandomState) -> None:
    """Draw each gap by itself. A word that grows too long is cut at its likeliest gap."""
    length = 0
    for example, gap in enumerate(gaps):
        length = length + 1 if example and gaps[example - 1] == gap - 1 else 1
        cuts[gap] = uniform(random) < logistic.sigmoid(logits[example])
        if cuts[gap]:
            length = 0
        elif length == LONGEST_WORD:
            length = 0
            for back in range(1, LONGEST_WORD):
                length = back if logits[example - back] > logits[example - length] else length
            cuts[gap - length] = 1
