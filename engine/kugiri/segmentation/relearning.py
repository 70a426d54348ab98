"""Cuts a corpus anew from the gaps that people have decided. docs/relearning.md gives the method."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.sampling import text_bytes
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.segmentation.autonomy import autonomies, most_autonomous_cuts
from kugiri.segmentation.characters import DIGIT, MARK, Rules, describe
from kugiri.segmentation.clauses import inner_gaps
from kugiri.segmentation.cut_marks import CutMarks
from kugiri.segmentation.lattice import UNIQUE
from kugiri.segmentation.method import UNKNOWN, Sample
from kugiri.segmentation.preparation import Prepared, choose_rules, prepare
from kugiri.segmentation.queueing import best_sentences
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.stacking import Stack
from kugiri.segmentation.tight_gaps import TightGaps

_SEED = 1
_BYTES = 40
"""For each byte of text, at the peak."""
_FEW_CORRECTIONS, _SAFE_SHARE = 5, 0.002
"""So many corrections may change this many gaps per word. A change spoils at most two words, so F1 loses under .005."""
_BOLDNESS = 2
_FEWEST_CHANGES = 2
_NO_GAP = 0
"""The slot of a position that is never in doubt: beside white space, or before a combining mark."""


@dataclass(frozen=True, eq=False)
class Relearner:
    """All that can be worked out before any decision. Updates never change it, and may run at the same time."""

    base: Layer
    marks: CutMarks
    cuts: Mask
    """For each stored position, the base's cut before it."""
    slots: Ints
    """For each stored position, its gap: one of the stack's, which repeated clauses share, or else a tight one."""
    stack: Stack
    tight: TightGaps

    @classmethod
    def prepare(cls, corpus: Corpus, base: Layer, monitor: Monitor) -> Self:
        require_memory(_BYTES * text_bytes(corpus), _("Preparing to learn from corrections"))
        inputs = Inputs(corpus)
        rules = replace(choose_rules(inputs, SegmentationSettings()), whole_katakana=False)
        prepared = prepare(inputs, rules, np.random.default_rng(_SEED), monitor.part(0, 0.6), most_units=2**31)
        marks, sample, slots = CutMarks(corpus, base), prepared.sample, prepared.gap_slots(len(corpus.symbols))
        cuts = _base_cuts(prepared, marks, slots, monitor.part(0.6, 0.65))
        del prepared
        stack = Stack.on(sample, _sample_cuts(sample, slots, cuts), monitor.part(0.65, 1))
        tight = _tight_gaps(corpus, rules, marks, slots, cuts)
        slots[tight.positions] = len(sample.known_cuts) + np.arange(len(tight.positions), dtype=np.int32)
        return cls(base, marks, cuts, slots, stack, tight)

    def update(self, positions: Ints, cuts: Mask, monitor: Monitor) -> "Suggestions":
        """Learn from every gap decided so far, and cut the rest. Gap `p` lies before stored position `p`."""
        generator, inner = np.random.default_rng(_SEED), len(self.stack.evidence.units)
        known = np.full(inner + len(self.tight.positions), UNKNOWN, np.int8)
        known[self.slots[positions]] = cuts
        known[_NO_GAP] = UNKNOWN
        logits = np.append(
            self.stack.logits(known[:inner], generator, monitor.part(0, 0.8)),
            self.tight.logits(known[inner:], generator, monitor.part(0.8, 0.95)),
        )
        logits[_NO_GAP] = np.inf
        if not len(positions):
            return Suggestions(self.base, self, logits, positions)

        moved = self._moved(logits, positions, int((cuts != self.cuts[positions]).sum()))
        marks = self.cuts.copy()
        marks[moved], marks[positions] = logits[self.slots[moved]] > 0, cuts
        monitor.check()
        return Suggestions(self.marks.layer(marks), self, logits, positions.copy())

    def _moved(self, logits: Floats, decided: Ints, corrections: int) -> Array:
        """Return the open positions where the model overrules the base: the surest, if corrections are few.

        A change that must wait for more corrections gets a logit of 0, and so the greatest doubt.
        """
        against = ((logits > 0) != np.append(self.stack.evidence.cuts > 0, self.tight.cuts))[self.slots]
        against[decided] = False
        moved = np.flatnonzero(against)
        allowed = _allowed_changes(corrections, int(np.count_nonzero(self.cuts & ~self.marks.white)))
        if len(moved) <= allowed:
            return moved
        sureness = np.abs(logits[self.slots[moved]])
        waiting = sureness <= -np.partition(-sureness, allowed)[allowed]
        logits[self.slots[moved[waiting]]] = 0
        return moved[~waiting]

    @cached_property
    def lessons(self) -> Ints:
        """For each stored position, a number that it shares with the gaps between the same two units."""
        evidence = self.stack.evidence
        pairs, count = np.roll(evidence.strings[:, 1], 1), len(evidence.units) + len(self.tight.positions)
        lessons = np.arange(count, dtype=np.int32) + np.int32(pairs.max() + 1)
        np.copyto(lessons[: len(pairs)], pairs, where=pairs != UNIQUE)
        return lessons[self.slots]


@dataclass(frozen=True, eq=False)
class Suggestions:
    layer: Layer
    """The whole corpus, with every decision standing. Once there is one, it has no columns."""
    _relearner: Relearner
    _logits: Floats
    _decided: Ints

    def doubts(self, start: int, end: int) -> tuple[Ints, Floats]:
        """Return the gaps in a range of stored positions, and the chance, up to a half, that each is wrong.

        A decided gap has no doubt. A place beside white space or before a combining mark is left out.
        """
        gaps = np.flatnonzero(self._relearner.slots[start:end] != _NO_GAP)
        return (gaps + start).astype(np.int32), self._doubts(start, end)[gaps]

    def queue(self, starts: Array, ends: Array, count: int) -> Ints:
        """Return the numbers of the `count` candidate sentences that will teach the most, best first."""
        lessons = self._relearner.lessons
        return best_sentences(self._doubts(0, len(lessons)), lessons, self._decided, starts, ends, count)

    def _doubts(self, start: int, end: int) -> Floats:
        doubts = (1 - np.tanh(np.abs(self._logits[self._relearner.slots[start:end]]) / 2)) / 2
        doubts[self._decided[slice(*np.searchsorted(self._decided, np.array([start, end], np.int32)))] - start] = 0
        return doubts


def _allowed_changes(corrections: int, words: int) -> int:
    share = _SAFE_SHARE * max(corrections / _FEW_CORRECTIONS, 1) ** _BOLDNESS
    return max(int(share * words), _FEWEST_CHANGES)


def _base_cuts(prepared: Prepared, marks: CutMarks, slots: Ints, monitor: Monitor) -> Mask:
    """Text that the base leaves out is cut into units, and then into its most autonomous strings."""
    bare = ~(marks.covered | marks.white)
    if not bare.any():
        return marks.base
    clauses, lattice = prepared.sample.clauses, prepared.sample.lattice
    guesses = most_autonomous_cuts(clauses, autonomies(clauses, lattice, monitor.part(0, 0.5)), monitor.part(0.5, 1))
    begins_unit = np.zeros(len(slots), bool)
    begins_unit[prepared.copy.stored(prepared.units.starts)] = True
    return np.where(bare & np.roll(bare, 1), begins_unit & (guesses[slots] > 0), marks.base)


def _sample_cuts(sample: Sample, slots: Ints, cuts: Mask) -> Array:
    everywhere, gaps = np.ones(len(sample.known_cuts), np.uint8), inner_gaps(sample.clauses)
    everywhere[slots] = cuts
    found = np.ones_like(everywhere)
    found[gaps] = everywhere[gaps]
    return found


def _tight_gaps(corpus: Corpus, rules: Rules, marks: CutMarks, slots: Ints, cuts: Mask) -> TightGaps:
    characters = describe(corpus.alphabet, rules)
    stands = ~marks.white & (characters.habits & MARK == 0)[corpus.symbols]
    positions = np.flatnonzero(stands & ~np.roll(marks.white, 1) & (slots == _NO_GAP)).astype(np.int32)
    digits = characters.kinds == DIGIT
    shapes = np.where(digits, digits.argmax(), np.arange(len(digits))).astype(np.int32)
    return TightGaps(corpus.symbols, shapes, characters.kinds, positions, cuts[positions])
