"""Scores of one layer's words against another's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.layer import Layer
from kugiri.messages import _
from kugiri.table import Column, Table, text_column


class Agreement(NamedTuple):
    """How many things are in the reference, were predicted, and are in both. A ratio of nothing is NaN."""

    reference: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return _ratio(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return _ratio(self.correct, self.reference)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.correct, self.reference + self.predicted)


@dataclass(frozen=True, eq=False)
class WordScores:
    """Words are correct when both their ends are. Boundaries are those inside a reference sentence."""

    words: Agreement
    boundaries: Agreement
    extra_cuts: Ints
    """The ascending positions where a predicted word begins and no reference word does."""
    missed_cuts: Ints
    """The ascending positions where a reference word begins and no predicted word does."""

    @property
    def f1(self) -> float:
        return self.words.f1

    def table(self) -> Table:
        measures = {
            "precision": self.words.precision,
            "recall": self.words.recall,
            "f1": self.words.f1,
            "boundary_precision": self.boundaries.precision,
            "boundary_recall": self.boundaries.recall,
            "boundary_f1": self.boundaries.f1,
            "gold_words": self.words.reference,
            "predicted_words": self.words.predicted,
            "correct_words": self.words.correct,
        }
        cells = [None if np.isnan(value) else round(value, 4) for value in measures.values()]
        keys = np.array(list(measures.values()))
        value = Column("value", _("Value"), lambda rows: [cells[row] for row in rows], [keys.take])
        return Table.of([text_column("measure", _("Measure"), list(measures)), value], len(measures))


def score_words(reference: Layer, predicted: Layer) -> WordScores:
    """Score the predicted words that overlap the reference's sentences. Both layers are over one corpus."""
    sentence_starts, sentence_ends = reference.sentence_spans
    gold_starts, gold_ends = _spans(reference, reference.surface)
    overlapping = np.searchsorted(sentence_starts, predicted.ends) > np.searchsorted(
        sentence_ends, predicted.starts, "right"
    )
    starts, ends = _spans(predicted, predicted.surface & overlapping)
    correct = _among(_packed(starts, ends), _packed(gold_starts, gold_ends))

    def inner(cuts: Ints) -> Ints:
        return cuts[np.searchsorted(sentence_starts, cuts) > np.searchsorted(sentence_ends, cuts, "right")]

    gold_cuts, cuts = inner(gold_starts), inner(starts)
    extra, missed = cuts[~_among(cuts, gold_cuts)], gold_cuts[~_among(gold_cuts, cuts)]
    return WordScores(
        Agreement(len(gold_starts), len(starts), int(correct.sum())),
        Agreement(len(gold_cuts), len(cuts), len(cuts) - len(extra)),
        extra,
        missed,
    )


def _spans(layer: Layer, keep: Mask) -> tuple[Ints, Ints]:
    return layer.starts[keep], layer.ends[keep]


def _packed(starts: Ints, ends: Ints) -> Array:
    return starts.astype(np.int64) << 32 | ends


def _among(values: Array, ascending: Array) -> Mask:
    return np.searchsorted(ascending, values, "right") > np.searchsorted(ascending, values)


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else float("nan")
