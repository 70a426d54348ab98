"""The occurrences of a string or a word, and the tables that show them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.columns import Spans, by_document, document_column, metadata_columns, shortened, symbol_keys
from kugiri.corpus.extensions import Side, extension_table
from kugiri.corpus.index import Index
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column

CONTEXT = 40
"""The characters that a concordance shows on each side, unless told otherwise."""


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

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def counts(self) -> Ints:
        """The hits in each document of the corpus."""
        return np.diff(np.searchsorted(self.starts, self.index.copy.starts)).astype(np.int32)

    @cached_property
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

    def metadata_columns(self) -> list[Column]:
        """Return the metadata of each hit's document, to stand beside a concordance."""
        columns = metadata_columns(self.index.corpus, {"document", "left", "match", "right"})
        return [by_document(column, self.documents) for column in columns]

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
