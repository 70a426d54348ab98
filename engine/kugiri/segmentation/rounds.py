"""The default method: a word model and a boundary classifier take turns.

Each round trains a fresh classifier on the latest words, draws every boundary anew from it, and lets a
fresh word model settle them. The classifier cannot memorise words, so each restart frees the sampler from
whole families of consistent mistakes.

A short text is sampled by two chains, whose cuts are averaged. A long one is shared out among chains, which
have the strings' statistics in common. How it is shared depends on its length alone, not on the cores.
"""

import collections
import itertools
import math
from collections.abc import Iterator

import numpy as np

from kugiri.arrays import Array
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
    """Yield the mean of the later half of the rounds so far, after each round, and last what gold makes of it."""
    has_gold = bool((sample.known_cuts != UNKNOWN).any())
    chains = _Chains(sample, settings, generator, monitor.part(0, 0.08))
    rounds = math.ceil(settings.sweeps / SWEEPS) or chains.usual_rounds
    sampling = monitor.part(0.08, 0.78 if has_gold else 1)
    recent, total = collections.deque[Array](), np.zeros(len(sample.known_cuts), np.float32)
    for number in range(rounds):
        log_likelihood = chains.take_round(sampling.part(number / rounds, (number + 1) / rounds))
        recent.append(chains.cuts.sum(axis=0, dtype=np.uint8))
        total += recent[-1]
        if number % 2:
            total -= recent.popleft()
        shares = total / np.float32(len(recent) * len(chains.cuts))
        latest = Estimate(shares, log_likelihood, vocabulary_size(chains.uses[0], chains.cuts[0]))
        yield latest
    if has_gold:
        yield latest._replace(shares=corrected_shares(sample, shares, generator, monitor.part(0.78, 1)))


class _Chains:
    """The chains, with a row of `cuts` and a table of `uses` for each time that they cover the text."""

    def __init__(
        self, sample: Sample, settings: SegmentationSettings, generator: np.random.Generator, monitor: Monitor
    ) -> None:
        clauses, self._lattice = sample.clauses, sample.lattice
        gaps = inner_gaps(clauses)
        examples = gap_examples(clauses, self._lattice, gaps, monitor.part(0, 0.4))
        scores = autonomies(clauses, self._lattice, monitor.part(0.4, 0.9))
        start = most_autonomous_cuts(clauses, scores, monitor.part(0.9, 1))

        parts = 1 if len(start) <= _SHORT_TEXT else 2 * math.ceil(len(start) / _MOST_CHAIN_UNITS / 2)
        self.usual_rounds = min(max(_WORK * parts // len(start), _FEWEST_ROUNDS), _MOST_ROUNDS)
        self.cuts = np.tile(start, (2 if parts == 1 else 1, 1))
        self.uses = [string_uses(self._lattice, start)] * len(self.cuts)
        bounds = np.linspace(0, len(clauses.edges) - 1, parts + 1).astype(int)
        self._chains = [
            (row, Chain(sample, gaps, examples, clauses.edges[first : last + 1], cuts, settings, generator.spawn(1)[0]))
            for row, cuts in enumerate(self.cuts)
            for first, last in itertools.pairwise(bounds)
        ]

    def take_round(self, monitor: Monitor) -> float:
        """Return the log probability of the text."""

        def advance(placed: tuple[int, Chain]) -> float:
            row, chain = placed
            return chain.take_round(self.uses[row], monitor)

        log_probability = sum(in_parallel(advance, self._chains, monitor)) / len(self.cuts)
        self.uses = in_parallel(lambda cuts: string_uses(self._lattice, cuts), list(self.cuts), monitor.part(1, 1))
        return log_probability
