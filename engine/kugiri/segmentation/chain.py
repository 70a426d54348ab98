"""One chain of the default method: a round of classifier, restart and word model over some clauses."""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.jit import kernel
from kugiri.learning import logistic
from kugiri.learning.pitman_yor import Prior
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import DIGIT, NUMERAL
from kugiri.segmentation.gap_features import DENSE_COUNT, sparse_count
from kugiri.segmentation.gibbs import resample, trellis
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE, Lattice
from kugiri.segmentation.method import Sample
from kugiri.segmentation.pieces import pieces_at
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.spelling import estimate_spelling, no_spellings
from kugiri.segmentation.word_model import add_words, empty_model

SWEEPS = 2

P = dict(
    lrate=np.log(0.07),
    trust=0.35,
    bonus=0.6,
    zs=1.0,
    zb=0.0,
    dig=3.0,
    num=1.0,
    chg=-0.5,
    d1=0.9,
    lt1=np.log(100),
    share=0.7,
    fa=0.6,
    fb=0.6,
    fmin=0.0,
    sa=-0.1,
    sb=-0.1,
    lp=0.0,
    h=-0.2,
    fs=0.7,
    one=-0.5,
    cut=0.0,
    start=1.0,
)


class Chain:
    """Keeps the cuts between some edges, in an array that it may share with other chains."""

    def __init__(
        self,
        sample: Sample,
        gaps: Ints,
        examples: logistic.Examples,
        edges: Ints,
        cuts: Array,
        settings: SegmentationSettings,
        generator: np.random.Generator,
    ) -> None:
        own = slice(*np.searchsorted(gaps, edges[[0, -1]]))
        self._sample, self._edges, self._cuts, self._gaps = sample, edges, cuts, gaps[own]
        self._examples = logistic.Examples(examples.sparse[own], examples.dense[own])
        self._granularity = settings.granularity
        self._generator, self._random = generator, random_state(generator)
        self._spellings = no_spellings(len(sample.clauses.keys))
        self._unit_kinds = sample.clauses.kinds[sample.lattice.examples[: len(sample.clauses.keys)]]

    def take_round(self, uses: Ints, monitor: Monitor) -> float:
        """Cut the clauses anew, and return their log probability."""
        logits = self._classify()
        monitor.check()
        leanings = np.empty_like(logits)
        th = np.array(
            [P[k] for k in ["fa", "fb", "fmin", "sa", "sb", "lp", "h", "fs", "one", "cut", "dig", "num", "chg"]]
        )
        _lean(self._sample.lattice, self._sample.clauses.kinds, uses, self._cuts, self._gaps, th, leanings)
        leanings += self._granularity
        if self._sample.start_logits is not None:
            leanings += P["start"] * self._sample.start_logits[self._gaps]
        _draw_cuts(self._gaps, logits * np.float32(P["zs"]) + np.float32(P["zb"]) + leanings, self._cuts, self._random)
        gap_weights = np.ones(len(self._cuts), np.float32)
        gap_weights[self._gaps] = np.exp((P["trust"] * logits + P["share"] * leanings + P["bonus"]).clip(-12, 12))
        return self._settle(gap_weights, monitor)

    def _classify(self) -> Floats:
        weights = logistic.untrained(sparse_count(self._sample.clauses), DENSE_COUNT)
        count = len(self._gaps)
        order = np.roll(np.arange(count, dtype=np.int32), self._generator.integers(count + 1))
        logistic.train(weights, self._examples, self._cuts[self._gaps].astype(np.float32), order, np.exp(P["lrate"]))
        logits = np.empty(count, np.float32)
        logistic.predict(weights, self._examples, 0, count, logits)
        return logits

    def _settle(self, gap_weights: Floats, monitor: Monitor) -> float:
        clauses, lattice, edges = self._sample.clauses, self._sample.lattice, self._edges
        first, last = int(edges[0]), int(edges[-1])
        model = empty_model(
            len(lattice.counts), len(clauses.keys), last - first, Prior(0.7, 30.0), Prior(P["d1"], np.exp(P["lt1"]))
        )
        spelling = estimate_spelling(self._spellings, self._unit_kinds)
        add_words(model, spelling, clauses, lattice.strings, self._cuts, first, last, self._random)
        self._spellings = model.spellings
        for _sweep in range(SWEEPS):
            monitor.check()
            spelling = estimate_spelling(self._spellings, self._unit_kinds)
            log_probability = resample(
                model, spelling, clauses, lattice.strings, edges, gap_weights, self._cuts, trellis(), self._random
            )
        return log_probability


@kernel
def _lean(lattice: Lattice, kinds: Array, uses: Ints, cuts: Array, gaps: Ints, th, leanings: Floats) -> None:
    for example, gap in enumerate(gaps):
        p = pieces_at(lattice.strings, uses, cuts, gap)
        fa, fb = p.left_freedom, p.right_freedom
        h = 0.0 if p.joined == UNIQUE else min(lattice.left_entropies[p.joined], lattice.right_entropies[p.joined])
        v = (
            th[0] * (fa - 0.4)
            + th[1] * (fb - 0.4)
            + th[2] * (min(fa, fb) - 0.25)
            + th[3] * (p.pairings / (p.left_words + p.pairings + 1) - 0.3)
            + th[4] * (p.pairings / (p.right_words + p.pairings + 1) - 0.3)
        )
        v += (
            th[5] * (np.log(p.pairings) - 2) / 3
            + th[6] * (h - 1) / 2
            + th[7] * (np.sqrt(fa) + np.sqrt(fb) - 1.2)
            + th[8] * ((p.left_length == 1) + (p.right_length == 1) - 1) * 0.5
            + th[9] * (cuts[gap] - 0.5)
        )
        a, b = kinds[gap - 1], kinds[gap]
        v += (
            th[10] * (a == DIGIT or b == DIGIT)
            + th[11] * (a == NUMERAL) * (1 - 2 * (b == NUMERAL))
            + th[12] * (a != b and a > 2 and b > 2)
        )
        leanings[example] = v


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
