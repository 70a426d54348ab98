"""The occurrences of a string or a word, and the tables that show them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.columns import Spans, document_column, metadata_columns, shortened, symbol_keys
from kugiri.corpus.extensions import Side, extension_table
from kugiri.corpus.index import Index
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column

CONTEXT = 40
"""The characters that a concordance shows on each side, unless told otherwise."""

_LAST = 2**31 - 1


class Place(NamedTuple):
    """A document's number, and half-open code-point offsets in its stored text."""

    document: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Hits:
    """Spans of the search copy, in text order. The rows of a concordance are their numbers."""

    index: Index
    starts: Ints
    ends: Ints

    @classmethod
    def of_string(cls, index: Index, text: str, selected: Mask) -> Self:
        positions, length = index.locate(text)
        starts = index.within(np.sort(positions), selected, Monitor())
        return cls(index, starts, starts + length)

    @classmethod
    def of_spans(cls, index: Index, starts: Ints, ends: Ints) -> Self:
        """Return hits at ascending spans of the stored text, such as some tokens of a layer."""
        return cls(index, index.copy.searched(starts), index.copy.searched(ends))

    @classmethod
    def joined(cls, index: Index, parts: Sequence["Hits"]) -> Self:
        """Return the hits of all the parts, less any that lies inside another."""
        spans = [part.starts.astype(np.int64) << 32 | (_LAST - part.ends) for part in parts]
        ordered = np.sort(np.concatenate([np.empty(0, np.int64), *spans]))
        starts, ends = (ordered >> 32).astype(np.int32), (_LAST - (ordered & _LAST)).astype(np.int32)
        return cls(index, starts, ends).where(np.diff(np.maximum.accumulate(ends), prepend=0) > 0)

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, keep: Array) -> Self:
        """Return the hits that a mask, or ascending numbers, choose."""
        return type(self)(self.index, self.starts[keep], self.ends[keep])

    def in_documents(self, selected: Mask) -> Self:
        return self if selected.all() else self.where(selected[self.documents])

    def inside(self, text: str) -> Mask:
        """Return which hits lie within an occurrence of a string."""
        positions, length = self.index.locate(text)
        starts = np.append(np.int32(-length), np.sort(positions))
        return starts[np.searchsorted(starts, self.starts, "right") - 1] + length >= self.ends

    def excluding(self, texts: Iterable[str]) -> Self:
        """Return the hits that lie within none of these strings: 海, but not in 海外."""
        return functools.reduce(lambda hits, text: hits.where(~hits.inside(text)), texts, self)

    def sample(self, size: int, seed: int = 0) -> Self:
        """Return so many hits, drawn at random and left in text order."""
        return self.where(sampled(len(self), size, seed))

    @functools.cached_property
    def counts(self) -> Ints:
        """The hits in each document of the corpus."""
        return np.diff(np.searchsorted(self.starts, self.index.copy.starts)).astype(np.int32)

    @functools.cached_property
    def documents(self) -> Ints:
        """The number of each hit's document."""
        return np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)

    def document_count(self, at_least: int = 1) -> int:
        """Return how many documents hold this many hits or more."""
        return int(np.count_nonzero(self.counts >= at_least))

    def place(self, hit: int) -> Place:
        document = int(self.documents[hit])
        span = self.index.copy.stored(np.array([self.starts[hit], self.ends[hit]]))
        return Place(document, *(span - self.index.corpus.starts[document]).tolist())

    def offsets_in(self, document: int) -> tuple[Array, Array]:
        """Return the starts and ends of the hits in one document's stored text."""
        copy, origin = self.index.copy, self.index.corpus.starts[document]
        inside = slice(*np.searchsorted(self.starts, copy.starts[document : document + 2]))
        return copy.stored(self.starts[inside]) - origin, copy.stored(self.ends[inside]) - origin

    def concordance(self, context: int = CONTEXT) -> Table:
        """Return `document left match right`. Sorting by `left` reads outwards from the match."""
        bounds, documents = self.index.copy.starts, self.documents
        context = min(context, len(self.index.suffixes))

        def left(rows: Ints) -> tuple[Array, Array]:
            starts = self.starts[rows]
            return np.maximum(starts - context, bounds[documents[rows]]), starts

        def right(rows: Ints) -> tuple[Array, Array]:
            ends = self.ends[rows]
            return ends, ends + np.minimum(context, bounds[documents[rows] + 1] - 1 - ends)

        columns = [
            document_column(self.index.corpus, documents.take),
            self._span_column("left", _("Left"), left, backwards=True),
            self._span_column("match", _("Match"), lambda rows: (self.starts[rows], self.ends[rows])),
            self._span_column("right", _("Right"), right),
        ]
        return Table.of(columns, len(self))

    def by_document(self) -> Table:
        """Return `document count` and the metadata of each document with a hit. Rows are document numbers."""
        corpus = self.index.corpus
        columns = [
            document_column(corpus),
            number_column("count", _("Count"), self.counts),
            *metadata_columns(corpus, {"document", "count"}),
        ]
        return Table.of(columns, len(corpus)).where(self.counts > 0).sorted_by("count", descending=True)

    def extensions(self, side: Side) -> Table:
        """Return `substring count documents` for each way that the hits go on to one side, commonest first."""
        return extension_table(self.index, self.starts, self.ends, self.documents, side)

    def _span_column(self, name: str, title: str, spans: Spans, *, backwards: bool = False) -> Column:
        index = self.index
        return Column(
            name,
            title,
            lambda rows: index.corpus.extract_all(*map(index.copy.stored, spans(rows))),
            symbol_keys(index.copy.symbols, spans, backwards=backwards),
            lambda rows, text: index.spans_containing(text, *spans(rows)),
            preview=lambda rows: shortened(index.corpus, *map(index.copy.stored, spans(rows))),
        )


def sampled(count: int, size: int, seed: int) -> Ints:
    """Return `size` of the numbers below `count`, ascending. With one seed, a larger sample holds a smaller one."""
    if size < 0 or seed < 0:
        raise InputError("A sample's size and its seed are whole numbers of 0 or more.")
    if size >= count:
        return np.arange(count, dtype=np.int32)
    return np.sort(np.argpartition(np.random.default_rng(seed).random(count), size)[:size]).astype(np.int32)
