"""Learns from gold: a classifier of gaps, stacked on cuts that were made without it.

It starts from those cuts, so a few gold sentences need only teach it where they and the gold differ in kind.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.learning import logistic
from kugiri.monitor import Monitor
from kugiri.segmentation.clauses import inner_gaps
from kugiri.segmentation.gold_words import gold_words
from kugiri.segmentation.method import UNKNOWN, Sample
from kugiri.segmentation.pieces import string_uses
from kugiri.segmentation.priors import prior_logits
from kugiri.segmentation.stacked_features import DENSE_COUNT, FEATURES, PRIOR, Evidence, describe
from kugiri.threads import blocks, over_blocks

_ANCHORS = 100
"""Gaps labelled by the base cuts, without which one gold sentence makes the whole text worse."""
_ANCHORS_PER_CORRECTION = 8
"""A gap that is corrected by itself stands for several that were passed over as right."""
_PASSES = 5
_RATE = 0.1
_CENTRING = 5000
_GAPS_AT_ONCE = 1 << 13


@dataclass(frozen=True, eq=False)
class Stack:
    """Clauses and their base cuts, ready to learn from any gold."""

    evidence: Evidence
    gaps: Ints

    @classmethod
    def on(cls, sample: Sample, cuts: Array, monitor: Monitor) -> Self:
        clauses, lattice = sample.clauses, sample.lattice
        uses = string_uses(lattice, cuts)
        facts = np.zeros((len(uses), 4), np.float32)
        for column, fact in enumerate((lattice.left_entropies, lattice.right_entropies, np.log(lattice.counts))):
            facts[:-1, column] = fact
        priors = prior_logits(sample, cuts, uses, monitor)
        return cls(
            Evidence(clauses.units, clauses.kinds, lattice.strings, facts, cuts, uses, priors), inner_gaps(clauses)
        )

    def logits(self, known: Array, generator: np.random.Generator, monitor: Monitor) -> Floats:
        """Return each gap's log odds of a cut, given the known ones. Theirs are infinite."""
        evidence, logits = self.evidence, self.evidence.priors.copy()
        is_known = known[self.gaps] != UNKNOWN
        labelled, others = self.gaps[is_known], self.gaps[~is_known]
        logits[labelled] = np.where(known[labelled], np.inf, -np.inf)
        if not len(labelled) or not len(others):
            return logits
        gold = gold_words(evidence.units, evidence.strings, len(evidence.facts), known)
        centre = describe(evidence, gold, generator.choice(others, _CENTRING)).dense.mean(axis=0)
        centre[[PRIOR, 13]] = 0
        anchors = generator.choice(others, min(self._anchor_count(known, labelled), len(others)), replace=False)
        training = describe(evidence, gold, np.append(labelled, anchors))
        training.dense[:] -= centre
        targets = np.append(known[labelled], evidence.cuts[anchors]).astype(np.float32)
        weights = logistic.untrained(FEATURES, DENSE_COUNT)
        weights.dense[PRIOR] = 4
        fit(weights, training, targets, generator, monitor.part(0, 0.3))
        shift = weights.dense @ centre

        def predict(start: int, stop: int) -> None:
            found = np.empty(stop - start, np.float32)
            logistic.predict(weights, describe(evidence, gold, others[start:stop]), 0, len(found), found)
            logits[others[start:stop]] = found - shift

        over_blocks(predict, len(others), monitor.part(0.3, 1), _GAPS_AT_ONCE)
        return logits

    def _anchor_count(self, known: Array, labelled: Ints) -> int:
        """Corrections are always against the base. Alone, they would teach that it is always wrong."""
        against = labelled[known[labelled] != self.evidence.cuts[labelled]]
        alone = (known[against - 1] == UNKNOWN) | (known[against + 1] == UNKNOWN) & (
            self.evidence.units[against + 1] != 0
        )
        return _ANCHORS + _ANCHORS_PER_CORRECTION * int(alone.sum())


def fit(
    weights: logistic.Weights,
    examples: logistic.Examples,
    targets: Floats,
    generator: np.random.Generator,
    monitor: Monitor,
) -> None:
    for done in range(_PASSES):
        order = generator.permutation(len(targets)).astype(np.int32)
        for start, stop in blocks(len(order), _GAPS_AT_ONCE):
            monitor.progress(done / _PASSES)
            logistic.train(weights, examples, targets, order[start:stop], _RATE)


def corrected_shares(sample: Sample, shares: Floats, generator: np.random.Generator, monitor: Monitor) -> Floats:
    """Return each gap's probability of a cut, given the sample's gold and the shares learned without it."""
    stack = Stack.on(sample, (shares > 0.5).astype(np.uint8), monitor.part(0, 0.3))
    corrected = shares.copy()
    corrected[stack.gaps] = (
        1 + np.tanh(stack.logits(sample.known_cuts, generator, monitor.part(0.3, 1))[stack.gaps] / 2)
    ) / 2
    return corrected
