"""Holds a method to the gold cuts, within the lattice's limit on the length of a word."""

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.monitor import Monitor
from kugiri.segmentation.autonomy import autonomies, most_autonomous_cuts
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import LONGEST_WORD
from kugiri.segmentation.method import UNKNOWN, Sample

JOIN, CUT = 0, 1


def clamped_gaps(sample: Sample) -> Array:
    """Return JOIN, CUT or UNKNOWN for each gap. A gold word past the limit is learned from in pieces."""
    clamps = _gold_gaps(sample)
    places = np.arange(len(clamps))
    offsets = places - np.maximum.accumulate(np.where(clamps == JOIN, 0, places))
    clamps[(offsets > 0) & (offsets % LONGEST_WORD == 0)] = CUT
    return clamps


def with_gold(sample: Sample, shares: Array) -> Floats:
    """Return the shares of an answer, in which the pieces of a long gold word are one again."""
    gold = _gold_gaps(sample)
    return np.where(gold == UNKNOWN, shares, gold).astype(np.float32)


def starting_cuts(sample: Sample, clamps: Array, monitor: Monitor) -> Array:
    """Return the cuts that agree with the clamps and that an earlier model, or else nVBE, likes best."""
    if sample.start_logits is not None:
        return best_cuts(sample.clauses, sample.start_logits, clamps, monitor)
    scores = autonomies(sample.clauses, sample.lattice, monitor.part(0, 0.7))
    return _best_words(sample.clauses, scores, clamps, monitor.part(0.7, 1))


def best_cuts(clauses: Clauses, gains: Floats, clamps: Array, monitor: Monitor) -> Array:
    """Cut the gaps whose gain is above 0, as far as the clamps and the limit on length allow."""
    per_unit = gains.astype(np.float32)[:, None] / np.arange(1, LONGEST_WORD + 1, dtype=np.float32)
    return _best_words(clauses, per_unit, clamps, monitor)


def _best_words(clauses: Clauses, scores: Floats, clamps: Array, monitor: Monitor) -> Array:
    """Decode `scores[position, length - 1]`, after ruling out in place the words that go against a clamp."""
    scores[clamps == JOIN] = -np.inf
    cut = np.flatnonzero((clamps[1:] == CUT) & (clauses.units[1:] != 0) & (clauses.units[:-1] != 0)) + 1
    for before in range(1, LONGEST_WORD):
        scores[cut[cut >= before] - before, before:] = -np.inf
    return most_autonomous_cuts(clauses, scores, monitor)


def _gold_gaps(sample: Sample) -> Array:
    gaps, edges = sample.known_cuts.astype(np.int8), sample.clauses.edges
    gaps[edges] = gaps[edges[:-1] + 1] = CUT
    return gaps
