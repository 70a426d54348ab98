"""Learns from gold: a classifier of gaps, stacked on cuts that were made without it.

It starts from those cuts, so a few gold sentences need only teach it where they and the gold differ in kind.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.learning.linear import binary
from kugiri.monitor import Monitor
from kugiri.segmentation.clauses import inner_gaps
from kugiri.segmentation.gold_words import GoldWords, gold_words
from kugiri.segmentation.method import UNKNOWN, Sample
from kugiri.segmentation.pieces import string_uses
from kugiri.segmentation.priors import prior_logits
from kugiri.segmentation.stacked_features import DENSE_COUNT, FEATURES, PRIOR, Evidence, centred, describe, string_facts
from kugiri.threads import blocks, over_blocks

_ANCHORS = 100
"""Gaps labelled by the base cuts, without which one gold sentence makes the whole text worse."""
_GAPS_PER_ANCHOR = 20
"""The base is wrong about some anchors, so one is given up for so many known gaps."""
_ANCHORS_PER_CORRECTION = 8
"""A gap that is corrected by itself stands for several that were passed over as right."""
_TRUST = 2.0
"""The weight of the prior's column before training."""
_FEWEST_PASSES, _MOST_PASSES, _STEPS = 2, 5, 1_500_000
_RATE = 0.1
_GAPS_AT_ONCE = 1 << 13


@dataclass(frozen=True, eq=False)
class Stack:
    """Clauses and their base cuts, ready to learn from any gold."""

    evidence: Evidence
    gaps: Ints

    @classmethod
    def on(cls, sample: Sample, cuts: Array, monitor: Monitor) -> Self:
        clauses, lattice = sample.clauses, sample.lattice
        uses, gaps = string_uses(lattice, cuts), inner_gaps(clauses)
        priors, no_centre = prior_logits(sample, cuts, uses, monitor), np.zeros(DENSE_COUNT, np.float32)
        facts = string_facts(lattice)
        evidence = Evidence(clauses.units, clauses.kinds, lattice.strings, facts, cuts, uses, priors, no_centre)
        return cls(centred(evidence, gaps), gaps)

    def logits(self, known: Array, generator: np.random.Generator, monitor: Monitor) -> Floats:
        """Return each gap's log odds of a cut, given the known ones. Theirs are infinite."""
        evidence, logits = self.evidence, self.evidence.priors.copy()
        is_known = known[self.gaps] != UNKNOWN
        labelled, others = self.gaps[is_known], self.gaps[~is_known]
        logits[labelled] = np.where(known[labelled], np.inf, -np.inf)
        if not len(labelled) or not len(others):
            return logits
        gold = gold_words(evidence.units, evidence.strings, len(evidence.facts), known)
        weights = self._learn(gold, labelled, generator, monitor.part(0, 0.3))

        def predict(start: int, stop: int) -> None:
            found = np.empty(stop - start, np.float32)
            binary.predict(weights, describe(evidence, gold, others[start:stop]), found)
            logits[others[start:stop]] = found

        over_blocks(predict, len(others), monitor.part(0.3, 1), _GAPS_AT_ONCE)
        return logits

    def _learn(
        self, gold: GoldWords, labelled: Ints, generator: np.random.Generator, monitor: Monitor
    ) -> binary.Weights:
        gaps = np.append(labelled, self._anchors(gold.known, labelled, generator))
        examples = describe(self.evidence, gold, gaps)
        targets = np.append(gold.known[labelled], self.evidence.cuts[gaps[len(labelled) :]]).astype(np.float32)
        weights = binary.untrained(FEATURES, DENSE_COUNT, _RATE)
        weights.dense[PRIOR] = _TRUST
        passes = min(max(_STEPS // len(gaps), _FEWEST_PASSES), _MOST_PASSES)
        for done in range(passes):
            order = _stable_order(gaps, generator)
            for start, stop in blocks(len(order), _GAPS_AT_ONCE):
                monitor.progress((done + start / len(order)) / passes)
                binary.train(weights, examples, targets, order[start:stop])
        return weights

    def _anchors(self, known: Array, labelled: Ints, generator: np.random.Generator) -> Ints:
        """Corrections always go against the base. By themselves they would teach that it is always wrong."""
        against = labelled[known[labelled] != self.evidence.cuts[labelled]]
        open_after = (known[against + 1] == UNKNOWN) & (self.evidence.units[against + 1] != 0)
        alone = int(((known[against - 1] == UNKNOWN) | open_after).sum())
        count = max(_ANCHORS - len(labelled) // _GAPS_PER_ANCHOR, 0) + _ANCHORS_PER_CORRECTION * alone
        anchors = self.gaps[generator.spawn(1)[0].integers(len(self.gaps), size=min(count, len(self.gaps)))]
        return anchors[known[anchors] == UNKNOWN]


def corrected_shares(sample: Sample, shares: Floats, generator: np.random.Generator, monitor: Monitor) -> Floats:
    """Return each gap's probability of a cut, given the sample's gold and the shares learned without it."""
    stack = Stack.on(sample, (shares > 0.5).astype(np.uint8), monitor.part(0, 0.3))
    logits, corrected = stack.logits(sample.known_cuts, generator, monitor.part(0.3, 1)), shares.copy()
    corrected[stack.gaps] = (1 + np.tanh(logits[stack.gaps] / 2)) / 2
    return corrected


def _stable_order(gaps: Ints, generator: np.random.Generator) -> Ints:
    """Shuffle by a random hash, so that one more gap leaves the others' order, and so the model, nearly as it was."""
    first, second = generator.integers(2**64, size=2, dtype=np.uint64) | np.uint64(1)
    hashes = gaps.astype(np.uint64) * first
    return np.argsort((hashes ^ hashes >> np.uint64(32)) * second).astype(np.int32)
