"""Text cut into pieces that are each quick to lay out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.excerpt import Excerpt, batches
from kugiri.corpus.layer import Layer, line_ends
from kugiri.monitor import Monitor

_LONGEST = 1500
_LINE_WEIGHT = 40


@dataclass(frozen=True, eq=False)
class Passages:
    """Ascending spans of a corpus: its lines, with long ones in several pieces."""

    corpus: Corpus
    starts: Array
    ends: Array
    weights: Array
    """Roughly how much room the passages before each one take, then the total."""

    @classmethod
    def of_document(cls, corpus: Corpus, document: int) -> Self:
        start, stop = corpus.starts[document : document + 2]
        text = corpus.symbols[start:stop]
        ends = start + np.flatnonzero((corpus.alphabet == ord("\n"))[text])
        starts, ends = _pieces(np.append(start, ends[:-1] + 1), ends)
        marks = corpus.symbols_matching(r"\p{M}")
        for _step in range(4):  # A piece begins at a letter, not among its marks.
            inside = np.flatnonzero((starts[1:] == ends[:-1]) & marks[corpus.symbols[starts[1:]]])
            starts[inside + 1] += 1
            ends[inside] += 1
        return cls._weighed(corpus, starts, ends)

    @classmethod
    def of_words(cls, corpus: Corpus, layer: Layer, selected: Mask, monitor: Monitor) -> Self:
        """Return the passages of the selected documents in which some word begins."""

        def passages(batch: Excerpt) -> tuple[Ints, Ints]:
            ends = line_ends(batch.corpus)
            starts = np.append(0, ends[:-1] + 1)[: len(ends)]
            kept = selected[batch.documents][batch.corpus.documents_at(starts)]
            starts, ends = _pieces(*(edges[kept] + batch.spans.starts[0] for edges in (starts, ends)))
            worded = layer.starts.searchsorted(ends) > layer.starts.searchsorted(starts)
            return starts[worded], ends[worded]

        parts = (passages(batch) for batch, _monitor in batches(corpus, monitor))
        return cls._weighed(corpus, *map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def _weighed(cls, corpus: Corpus, starts: Array, ends: Array) -> Self:
        return cls(corpus, starts, ends, np.append(0, np.cumsum((ends - starts).astype(np.int64) + _LINE_WEIGHT)))

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, passage: int) -> tuple[int, int]:
        return int(self.starts[passage]), int(self.ends[passage])

    def at(self, position: int) -> int:
        """Return the last passage that begins at or before a position."""
        return max(int(self.starts.searchsorted(np.int32(position), "right")) - 1, 0)


def _pieces(starts: Array, ends: Array) -> tuple[Ints, Ints]:
    counts = np.maximum(-((starts - ends) // _LONGEST), 1)
    pieces = np.repeat(starts, counts) + ranges(np.zeros_like(counts), counts) * _LONGEST
    return pieces.astype(np.int32), np.minimum(pieces + _LONGEST, np.repeat(ends, counts)).astype(np.int32)
