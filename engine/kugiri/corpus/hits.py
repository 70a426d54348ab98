"""The occurrences of a string or a word, and the tables that show them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.columns import Spans, by_document, document_column, metadata_columns, shortened, symbol_keys
from kugiri.corpus.corpus import DOCUMENT_END
from kugiri.corpus.index import Index
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column, text_column

CONTEXT = 40
"""The characters that a concordance shows on each side, unless told otherwise."""

_LONGEST_EXTENSION = 20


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

    def extensions(self, side: Literal["left", "right"]) -> Table:
        """Return `substring count documents` for each way that the hits go on to one side, commonest first.

        Hits with the same next character form a row, which runs on for as long as they all agree.
        """
        text, corpus, copy = self.index.copy.symbols, self.index.corpus, self.index.copy
        step, beside = (-1, self.starts - 1) if side == "left" else (1, self.ends)
        hits = np.argsort(text[beside], kind="stable")
        hits = hits[text[beside[hits]] != DOCUMENT_END]
        opens = np.diff(text[beside[hits]], prepend=DOCUMENT_END) != 0
        firsts, row_of = np.flatnonzero(opens), np.cumsum(opens) - 1
        counts = np.diff(firsts, append=len(hits))
        documents = np.bincount(row_of[opens | (np.diff(self.documents[hits], prepend=0) != 0)], minlength=len(firsts))

        added = np.ones(len(firsts), np.int32)
        leaders, growing = beside[hits[firsts]], counts > 1
        places = beside[hits]
        for distance in range(1, _LONGEST_EXTENSION):
            still = growing[row_of]
            places, row_of = places[still] + step, row_of[still]
            symbols = text[places]
            growing[row_of[(symbols != text[leaders[row_of] + step * distance]) | (symbols == DOCUMENT_END)]] = False
            added += growing

        starts, ends = self.starts[hits[firsts]], self.ends[hits[firsts]]
        starts, ends = (starts - added, ends) if side == "left" else (starts, ends + added)
        starts, ends = copy.stored(starts), copy.stored(ends)
        short = text_column("substring", _("Phrase"), shortened(corpus, starts, ends))
        columns = [
            replace(short, cells=lambda rows: corpus.extract_all(starts[rows], ends[rows]), preview=short.cells),
            number_column("count", _("Count"), counts),
            number_column("documents", _("Documents"), documents),
        ]
        return Table.of(columns, len(firsts)).sorted_by("count", descending=True)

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
