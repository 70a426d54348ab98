"""The sentences to review. They depend on the text alone, so they are the same under any model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import Decision
from kugiri.corpus.layer import line_ends
from kugiri.corpus.unknown_gaps import GAP, UNKNOWN_GAP
from kugiri.review.ledger import Ledger
from kugiri.review.marks import grapheme_starts, tokens_over, white_space

LONGEST = 160
"""A longer line is split, and so is any longer piece of it."""

_CLOSERS = r"[\p{Sentence_Terminal}\p{Pe}\p{Pf}\"'\p{M}]*+"
_SENTENCE_END = regex.compile(rf"[[\p{{Sentence_Terminal}}།]--\p{{ASCII}}]{_CLOSERS}|[.!?]{_CLOSERS}(?=\s)", regex.V1)
_PAUSES = [regex.compile(rf"(?r){pause}(?!\p{{M}})") for pause in (r"[、，；：]|[,;:]\s", r"\s", r"\p{P}")]
"""Where a sentence that is still too long is split, the best first. Each is searched backwards."""


@dataclass(frozen=True, eq=False)
class Sentences:
    """Ascending spans of positions, with no white space at either end."""

    corpus: Corpus
    starts: Ints
    ends: Ints
    documents: Ints
    """The number of each one's document."""
    white: Mask

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        white, lines = white_space(corpus), line_ends(corpus)
        firsts = np.append(0, lines + 1)[:-1]
        long = lines - firsts > LONGEST
        splits = [
            start + offset
            for start, end in zip(firsts[long].tolist(), lines[long].tolist(), strict=True)
            for offset in _splits(corpus.extract(start, end))
        ]
        bounds = distinct(np.concatenate([[0], lines, splits]).astype(np.int64))
        starts, ends = _trimmed(white, bounds[:-1].copy(), bounds[1:].copy())
        return cls(corpus, starts, ends, corpus.documents_at(starts), white)

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, sentence: int) -> tuple[int, int]:
        return int(self.starts[sentence]), int(self.ends[sentence])

    def at(self, position: int) -> int:
        """Return the sentence that holds a position, or else the one before it."""
        return max(int(self.starts.searchsorted(np.int32(position), "right")) - 1, 0)

    def holding(self, positions: Array) -> Array:
        return np.maximum(np.searchsorted(self.starts, positions, "right") - 1, 0)

    def touched(self, decisions: Iterable[Decision]) -> Mask:
        """Return which sentences overlap any of some placed decisions."""
        spans = np.array([(each.start, each.end) for each in decisions], np.int32).reshape(-1, 2)
        return _covered(
            np.searchsorted(self.ends, spans[:, 0], "right"), self.starts.searchsorted(spans[:, 1]), len(self)
        )

    def accepted(self, ledger: Ledger, first: int, stop: int) -> Mask:
        """Return which of a range of sentences have been accepted whole, or came whole with the source files."""
        if first >= stop:
            return np.zeros(0, bool)
        start, end = int(self.starts[first]), int(self.ends[stop - 1])
        decisions = ledger.decisions() if stop - first == len(self) else ledger.decisions(start, end)
        spans = np.array([(each.start, each.end) for each in decisions if each.kind == "accept"], int).reshape(-1, 2)
        done = _covered(spans[:, 0] - start, spans[:, 1] - start, end - start) | self.white[start:end]
        if source := ledger.source:
            tokens = tokens_over(source, start, end)
            edges = np.array([source.starts[tokens], source.ends[tokens]]) - start
            if (gaps := source.columns.get(GAP)) is not None and UNKNOWN_GAP in gaps.values:
                edges = edges[:, gaps.codes[tokens] != gaps.values.index(UNKNOWN_GAP)]
            done |= _covered(edges[0], edges[1], end - start)
        return np.logical_and.reduceat(done, self.starts[first:stop] - start)

    def stored(self, chosen: Array) -> list[list[int]]:
        """Return each chosen sentence as its document's id and its offset there."""
        documents = self.documents[chosen]
        return np.stack([self.corpus.ids[documents], self.starts[chosen] - self.corpus.starts[documents]], 1).tolist()

    def found(self, ledger: Ledger, places: Iterable[Sequence[int]]) -> Array:
        """Undo `stored`, leaving out the places that the corpus no longer has."""
        extents = ((*ledger.extent(document), offset) for document, offset in places)
        return self.holding(
            np.array([origin + offset for origin, length, offset in extents if offset < length], np.int32)
        )


def _covered(starts: Array, ends: Array, length: int) -> Mask:
    """Return which of `range(length)` lie in any of some ranges."""
    if not len(starts):
        return np.zeros(length, bool)
    depths = np.zeros(length + 1, np.int32)
    np.add.at(depths, np.clip(starts, 0, length), np.int32(1))
    np.subtract.at(depths, np.clip(ends, 0, length), np.int32(1))
    return np.cumsum(depths[:-1], dtype=depths.dtype) > 0


def _trimmed(white: Mask, starts: Array, ends: Array) -> tuple[Ints, Ints]:
    run_starts = np.append(np.flatnonzero(~white & np.append(True, white[:-1])), len(white))
    run_ends = np.append(0, np.flatnonzero(~white[:-1] & white[1:]) + 1)
    leading, trailing = white[starts], white[ends - 1]
    starts[leading] = run_starts[np.searchsorted(run_starts, starts[leading])]
    ends[trailing] = run_ends[np.searchsorted(run_ends, ends[trailing], "right") - 1]
    return starts[starts < ends].astype(np.int32), ends[starts < ends].astype(np.int32)


def _splits(line: str) -> Iterator[int]:
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(line)), len(line)]:
        while end - start > LONGEST:
            start += _pause(line[start : start + LONGEST + 1])
            yield start
        yield (start := end)


def _pause(text: str) -> int:
    """Return where to split a text that is one character too long: late, and between graphemes if there are two."""
    for pattern in _PAUSES:
        if found := pattern.search(text, LONGEST // 4, LONGEST):
            return found.end()
    return int(grapheme_starts(text)[-1]) or LONGEST
