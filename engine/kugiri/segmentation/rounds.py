"""The default method: a word model and a boundary classifier take turns.

Each round trains a fresh classifier on the latest words, draws every boundary anew from it, and lets a
fresh word model settle them. The classifier cannot memorise words, so each restart frees the sampler from
whole families of consistent mistakes.

A short text is sampled by two chains, whose cuts are averaged. A long one is shared out among chains, which
have the strings' statistics in common. How it is shared depends on its length alone, not on the cores.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from kugiri.monitor import Monitor
from kugiri.segmentation.autonomy import autonomies, most_autonomous_cuts
from kugiri.segmentation.chain import SWEEPS, Chain
from kugiri.segmentation.clauses import inner_gaps
from kugiri.segmentation.gap_features import gap_examples
from kugiri.segmentation.method import UNKNOWN, Estimate, Sample
from kugiri.segmentation.pieces import string_uses, vocabulary_size
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.stacking import corrected_shares
from kugiri.threads import in_parallel

_SHORT_TEXT, _MOST_CHAIN_UNITS = 250_000, 1_000_000
_FEWEST_ROUNDS, _MOST_ROUNDS = 4, 12
_WORK = 2_500_000
"""Units that a chain goes through over all its rounds, if the limits above allow: short texts get more rounds."""


def estimates(
    sample: Sample, settings: SegmentationSettings, generator: np.random.Generator, monitor: Monitor
) -> Iterator[Estimate]:
    """Yield the mean of the later half of the rounds so far, after each round."""
    clauses, lattice = sample.clauses, sample.lattice
    has_gold = bool((sample.known_cuts != UNKNOWN).any())
    gaps = inner_gaps(clauses)
    examples = gap_examples(clauses, lattice, gaps, monitor.part(0, 0.03))
    start = most_autonomous_cuts(
        clauses, autonomies(clauses, lattice, monitor.part(0.03, 0.07)), monitor.part(0.07, 0.08)
    )

    parts = 1 if len(start) <= _SHORT_TEXT else 2 * math.ceil(len(start) / _MOST_CHAIN_UNITS / 2)
    copies = np.tile(start, (2 if parts == 1 else 1, 1))
    bounds = np.linspace(0, len(clauses.edges) - 1, parts + 1).astype(int)
    chains = [
        (copy, Chain(sample, gaps, examples, clauses.edges[first : last + 1], cuts, settings, generator.spawn(1)[0]))
        for copy, cuts in enumerate(copies)
        for first, last in itertools.pairwise(bounds)
    ]

    rounds = math.ceil(settings.sweeps / SWEEPS) or min(max(_WORK * parts // len(start), _FEWEST_ROUNDS), _MOST_ROUNDS)
    uses = [string_uses(lattice, start)] * len(copies)
    history, total = [], np.zeros(len(start), np.float32)
    sampling = monitor.part(0.08, 0.78 if has_gold else 1)
    for number in range(rounds):
        watcher = sampling.part(number / rounds, (number + 1) / rounds)
        likelihoods = in_parallel(lambda job: job[1].take_round(uses[job[0]], watcher), chains, watcher)  # noqa: B023
        uses = in_parallel(lambda cuts: string_uses(lattice, cuts), list(copies), watcher.part(1, 1))
        history.append(copies.sum(axis=0, dtype=np.uint8))
        total += history[-1]
        if number % 2:
            total -= history.pop(0)
        shares = total / np.float32(len(history) * len(copies))
        latest = Estimate(shares, sum(likelihoods) / len(copies), vocabulary_size(uses[0], copies[0]))
        yield latest
    if has_gold:
        yield latest._replace(shares=corrected_shares(sample, shares, generator, monitor.part(0.78, 1)))
