"""Scores of one layer's words against another's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.unknown_gaps import known_words
from kugiri.labels import Labels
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

    rare_recall: float = float("nan")
    """The recall of the words that the reference has only once."""

    @property
    def f1(self) -> float:
        return self.words.f1

    def table(self) -> Table:
        measures = {
            "precision": self.words.precision,
            "recall": self.words.recall,
            "f1": self.words.f1,
            "rare_recall": self.rare_recall,
            "boundary_precision": self.boundaries.precision,
            "boundary_recall": self.boundaries.recall,
            "boundary_f1": self.boundaries.f1,
            "gold_words": self.words.reference,
            "predicted_words": self.words.predicted,
            "correct_words": self.words.correct,
        }
        return measure_table(measures)


def measure_table(measures: Mapping[str, float]) -> Table:
    """Return `measure value`. Counts stay whole, and NaN is undefined."""
    cells = [None if np.isnan(value) else round(value, 4) for value in measures.values()]
    keys = np.array(list(measures.values()))
    value = Column("value", _("Value"), lambda rows: [cells[row] for row in rows], [keys.take])
    return Table.of([text_column("measure", _("Measure"), list(measures)), value], len(measures))


def score_words(reference: Layer, predicted: Layer, corpus: Corpus | None = None) -> WordScores:
    """Score the predicted words that overlap the reference's sentences. Rare words need the layers' `corpus`."""
    reference = known_words(reference)
    sentence_starts, sentence_ends = reference.sentence_spans
    gold_starts, gold_ends = _spans(reference, reference.surface)
    overlapping = np.searchsorted(sentence_starts, predicted.ends) > np.searchsorted(
        sentence_ends, predicted.starts, "right"
    )
    starts, ends = _spans(predicted, predicted.surface & overlapping)
    found = _among(_packed(gold_starts, gold_ends), _packed(starts, ends))
    spellings = Labels.of(corpus.extract_all(gold_starts, gold_ends) if corpus else []).codes
    rare = np.flatnonzero(np.bincount(spellings)[spellings] == 1)

    def inner(cuts: Ints) -> Ints:
        return cuts[np.searchsorted(sentence_starts, cuts) > np.searchsorted(sentence_ends, cuts, "right")]

    gold_cuts, cuts = inner(gold_starts), inner(starts)
    extra, missed = cuts[~_among(cuts, gold_cuts)], gold_cuts[~_among(gold_cuts, cuts)]
    return WordScores(
        Agreement(len(gold_starts), len(starts), int(found.sum())),
        Agreement(len(gold_cuts), len(cuts), len(cuts) - len(extra)),
        extra,
        missed,
        _ratio(int(found[rare].sum()), len(rare)),
    )


def _spans(layer: Layer, keep: Mask) -> tuple[Ints, Ints]:
    return layer.starts[keep], layer.ends[keep]


def _packed(starts: Ints, ends: Ints) -> Array:
    return starts.astype(np.int64) << 32 | ends


def _among(values: Array, ascending: Array) -> Mask:
    return np.searchsorted(ascending, values, "right") > np.searchsorted(ascending, values)


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else float("nan")
