"""The sentences to mark, and one of them as an annotator sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, distinct, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.sentence_ends import text_spans
from kugiri.marks.decided import Mark
from kugiri.monitor import Monitor

CONTEXT = 200
MOST_WORDS = 200
"""A longer sentence is split, unless its file gave it."""


@dataclass(frozen=True, eq=False)
class MarkedSentence:
    """Offsets count code points in `text`."""

    sentence: int
    document: int
    """Its number in the corpus."""
    start: int
    """Where `text` begins in the document."""
    text: str
    before: str
    after: str
    words: Sequence[tuple[int, int]]
    marks: Sequence[Mark]
    """Decided, rejected and suggested, in text order."""
    accepted: bool

    def mark_at(self, start: int, end: int) -> Mark | None:
        return next((mark for mark in self.marks if mark[:2] == (start, end)), None)


@dataclass(frozen=True, eq=False)
class Sentences:
    corpus: Corpus
    words: Layer
    starts: Ints
    ends: Ints
    documents: Ints
    """The number of each one's document."""

    @classmethod
    def of(cls, corpus: Corpus, words: Layer, monitor: Monitor) -> Self:
        """Words that came in sentences keep them. Others come by the line, which may be a whole paragraph."""
        if not words.sentence_columns:
            firsts = np.searchsorted(words.starts, text_spans(corpus, sentences=True, monitor=monitor)[0])
            firsts = distinct(np.append(words.sentences, firsts))
            more = (np.diff(firsts) - 1) // MOST_WORDS
            splits = np.repeat(firsts[:-1], more) + MOST_WORDS * ranges(np.ones_like(more), more + 1)
            words = replace(words, sentences=np.sort(np.append(firsts, splits)).astype(np.int32))
        return cls.given(corpus, words)

    @classmethod
    def given(cls, corpus: Corpus, words: Layer) -> Self:
        starts, ends = words.sentence_spans
        return cls(corpus, words, starts, ends, corpus.documents_at(starts))

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, sentence: int) -> tuple[int, int]:
        return int(self.starts[sentence]), int(self.ends[sentence])

    def at(self, position: int) -> int:
        """Return the sentence that holds a position, or else the one before it."""
        return int(self.holding(np.array([position], np.int32))[0])

    def holding(self, positions: Array) -> Array:
        return np.maximum(np.searchsorted(self.starts, positions, "right") - 1, 0)

    def view(self, sentence: int, decided: list[Mark], suggested: list[Mark], accepted: bool) -> MarkedSentence:
        """Put a sentence together from marks at positions. A suggestion gives way to whatever is decided."""
        corpus, (start, end), document = self.corpus, self.span(sentence), int(self.documents[sentence])
        origin, limit = int(corpus.starts[document]), int(corpus.starts[document + 1]) - 1
        free = [
            mark
            for mark in suggested * (not accepted)
            if not any(other.overlaps(*mark[:2]) if other.label else other[:2] == mark[:2] for other in decided)
        ]
        marks = (
            mark._replace(start=max(mark.start, start) - start, end=min(mark.end, end) - start)
            for mark in sorted([*decided, *free], key=lambda mark: (mark.start, -mark.end))
        )
        tokens = slice(*self.words.sentences[sentence : sentence + 2])
        words = map(tuple, (np.stack([self.words.starts[tokens], self.words.ends[tokens]], 1) - start).tolist())
        return MarkedSentence(
            sentence=sentence,
            document=document,
            start=start - origin,
            text=corpus.extract(start, end),
            before=corpus.extract(max(start - CONTEXT, origin), start),
            after=corpus.extract(end, min(end + CONTEXT, limit)),
            words=[word for word in dict.fromkeys(words) if word[0] < word[1]],
            marks=list(marks),
            accepted=accepted,
        )
