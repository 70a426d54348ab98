"""Spans scored against gold as conlleval scores them: one is right if its edges and its label are."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels

KINDS = ("missed", "spurious", "label", "edges", "label_and_edges")
"""What can be wrong. The last three pair a gold span with a predicted one that overlaps it."""


class Score(NamedTuple):
    gold: int
    predicted: int
    right: int

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.gold + self.predicted) if self.right else 0.0


class Errors(NamedTuple):
    """A row for each gold span that was not found, and for each prediction that overlaps none of those."""

    kinds: Ints
    """Numbers in `KINDS`."""
    gold: Ints
    predicted: Ints
    """The number of each side's span, or -1."""


@dataclass(frozen=True, eq=False)
class SpanScores:
    gold: Spans
    predicted: Spans
    """Both without repeats, and without spans that have no label."""
    found: Mask
    """For each gold span, whether it was predicted."""
    right: Mask

    @classmethod
    def of(cls, gold: Spans, predicted: Spans) -> Self:
        """Compare spans at the positions of one corpus."""
        both = Labels.joined([gold.labels, predicted.labels])
        starts, ends = np.append(gold.starts, predicted.starts), np.append(gold.ends, predicted.ends)
        order = np.lexsort((both.codes, ends, starts))
        fresh = np.ones(len(order), bool)
        fresh[1:] = (np.diff(starts[order]) != 0) | (np.diff(ends[order]) != 0) | (np.diff(both.codes[order]) != 0)
        is_gold = order < len(gold)  # among equal spans the gold come first, since the sort is stable
        turns = ~fresh & ~is_gold & np.roll(is_gold, 1)
        shared = np.zeros(len(order) + 1, bool)
        identity = np.cumsum(fresh, dtype=np.int32)
        shared[identity[turns]] = True
        keep, matched = np.empty(len(order), bool), np.empty(len(order), bool)
        keep[order], matched[order] = fresh | turns, shared[identity]
        keep &= np.array(list(map(bool, both.values)), bool)[both.codes]
        ours, theirs = keep[: len(gold)], keep[len(gold) :]
        return cls(gold.take(ours), predicted.take(theirs), matched[: len(gold)][ours], matched[len(gold) :][theirs])

    @property
    def total(self) -> Score:
        return Score(len(self.gold), len(self.predicted), int(self.right.sum()))

    def by_label(self) -> dict[str, Score]:
        gold, predicted = _counts(self.gold.labels), _counts(self.predicted.labels)
        right = _counts(self.gold.labels.take(self.found))
        return {
            label: Score(gold.get(label, 0), predicted.get(label, 0), right.get(label, 0))
            for label in sorted({*gold, *predicted})
        }

    def errors(self) -> Errors:
        """Return what is wrong, in text order."""
        missed, wrong = np.flatnonzero(~self.found), np.flatnonzero(~self.right)
        gold, predicted = self.gold.take(missed), self.predicted.take(wrong)
        partner, extra = _overlapping(gold, predicted), np.flatnonzero(_overlapping(predicted, gold) < 0)
        kinds, paired = np.zeros(len(gold), np.int32), np.flatnonzero(partner >= 0)
        ours, theirs = gold.take(paired), predicted.take(partner[paired])
        labels = Labels.joined([ours.labels, theirs.labels]).codes.reshape(2, -1)
        other_edges = (ours.starts != theirs.starts) | (ours.ends != theirs.ends)
        kinds[paired] = 1 + (labels[0] != labels[1]) + 2 * other_edges
        order = np.argsort(np.append(gold.starts, predicted.starts[extra]), kind="stable")
        return Errors(
            np.append(kinds, np.ones(len(extra)))[order].astype(np.int32),
            np.append(missed, np.full(len(extra), -1))[order].astype(np.int32),
            np.append(np.append(wrong, -1)[partner], wrong[extra])[order].astype(np.int32),
        )


def score_spans(gold: Spans, predicted: Spans) -> Score:
    """Return the counts, with `precision`, `recall` and `f1` from 0 to 1."""
    return SpanScores.of(gold, predicted).total


def _counts(labels: Labels) -> dict[str, int]:
    counts = np.bincount(labels.codes, minlength=len(labels.values)).tolist()
    return {label: count for label, count in zip(labels.values, counts, strict=True) if count}


def _overlapping(spans: Spans, others: Spans) -> Array:
    """Return, for each span, the first of the others that overlaps it, or -1."""
    first = np.searchsorted(np.maximum.accumulate(others.ends), spans.starts, "right")
    return np.where(np.append(others.starts, np.iinfo(np.int32).max)[first] < spans.ends, first, -1)
