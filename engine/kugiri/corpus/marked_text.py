"""A text with spans, as a file gives it, and how they are carried over to a corpus that holds the same text."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.alignment import Solid, align
from kugiri.corpus.carried_spans import MARK, carried_spans, joined_spans
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.monitor import Monitor

NO_SPANS = joined_spans([])


class Stretches(NamedTuple):
    """Half-open spans of positions, ascending, of which no two overlap."""

    starts: Ints
    ends: Ints

    @classmethod
    def merged(cls, starts: Array, ends: Array) -> "Stretches":
        """Return what any spans cover."""
        order = np.argsort(starts, kind="stable")
        starts, reach = starts[order].astype(np.int32), np.maximum.accumulate(ends[order]).astype(np.int32)
        apart = starts[1:] > reach[:-1]
        return cls(starts[np.append(True, apart)[: len(order)]], reach[np.append(apart, True)[: len(order)]])

    @classmethod
    def of_documents(cls, corpus: Corpus) -> "Stretches":
        filled = corpus.lengths > 0
        return cls(corpus.starts[:-1][filled], corpus.starts[1:][filled] - 1)

    def holding(self, starts: Array, ends: Array) -> Mask:
        """Return which spans lie wholly in one stretch."""
        return np.append(np.int32(-1), self.ends)[np.searchsorted(self.starts, starts, "right")] >= ends

    def touching(self, starts: Array, ends: Array) -> Mask:
        return np.searchsorted(self.ends, starts, "right") < np.searchsorted(self.starts, ends)


@dataclass(frozen=True, eq=False)
class MarkedText:
    corpus: Corpus
    spans: Spans
    """One with no label is a rejection: it says that this is not a span."""
    complete: Stretches
    """Where every span is marked. Elsewhere, only `spans` are known."""
    words: Layer | None = None
    """Those that the file gave."""

    @classmethod
    def of_words(cls, corpus: Corpus, words: Layer | None) -> Self:
        """Return what imported words carry. A file with no span at all has only a place for them, and tells nothing."""
        if words is None or not (spans := carried_spans(words)):
            return cls(corpus, NO_SPANS, Stretches(NO_SPANS.starts, NO_SPANS.ends), words)
        tagged = np.ones(words.sentence_count, bool)
        if (tags := words.columns.get(MARK)) is not None and "misc" not in words.columns:
            tagged = np.array(list(map(bool, tags.values)), bool)[tags.codes[words.sentences[:-1]]]
        starts, ends = words.sentence_spans
        return cls(corpus, spans, Stretches(starts[tagged], ends[tagged]), words)

    @property
    def passages(self) -> Stretches:
        """What is looked for in another corpus, each as a whole: the sentences, or else the documents."""
        return Stretches(*self.words.sentence_spans) if self.words else Stretches.of_documents(self.corpus)

    def over(self, target: Corpus, monitor: Monitor) -> tuple["MarkedText", int]:
        """Return this over the passages that `target` holds, white space apart, and how many passages it lacks."""
        move = Move(self.passages, self.corpus, target, monitor)
        return self.moved(move), move.absent

    def moved(self, move: "Move") -> "MarkedText":
        complete = Stretches.merged(*move.spans(*self.complete)[1:])
        rows, starts, ends = move.spans(self.spans.starts, self.spans.ends)
        kept = self.spans.take(rows)
        spans = Spans.of(starts, ends, kept.labels, kept.groups, kept.confidence)
        return replace(self, corpus=move.target, spans=spans, complete=complete, words=None)


class Move:
    """Where the passages of one corpus lie in another."""

    def __init__(self, passages: Stretches, source: Corpus, target: Corpus, monitor: Monitor) -> None:
        self._passages, self._source, self._target = passages, Solid.of(source), Solid.of(target)
        self.target = target
        numbers = np.arange(len(passages.starts) + 1, dtype=np.int32)
        one_word_each = Layer(*passages, numbers, {"passage": Labels.of(map(str, numbers[:-1].tolist()))})
        placed = align(one_word_each, source, target, monitor)
        found = np.array(placed.columns["passage"].strings() if placed else [], np.int64)
        starts, ends = map(self._source.offsets, passages)
        self._found, self._shifts = np.zeros(len(starts) + 1, bool), np.zeros(len(starts) + 1, np.int64)
        self._found[found], self._shifts[found] = True, self._target.offsets(placed.starts) - starts[found]
        lacking = np.flatnonzero((ends > starts) & ~self._found[:-1])
        self.absent, self.first_absent = len(lacking), int(lacking[:1].sum())

    def spans(self, starts: Array, ends: Array) -> tuple[Array, Ints, Ints]:
        """Return which spans the target holds, and their starts and ends there, with no white space at either end."""
        firsts, stops = self._source.offsets(starts), self._source.offsets(ends)
        passage = np.searchsorted(self._passages.starts, starts, "right") - 1
        rows = np.flatnonzero(self._found[passage] & (stops > firsts) & self._passages.holding(starts, ends))
        shifts, positions = self._shifts[passage[rows]], self._target.positions
        firsts, lasts = positions[firsts[rows] + shifts], positions[stops[rows] + shifts - 1]
        return rows, firsts.astype(np.int32), lasts.astype(np.int32) + 1
