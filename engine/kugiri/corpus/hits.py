"""The occurrences of a string or a word, and the tables that show them."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.columns import Spans, document_column, metadata_columns, shortened, symbol_keys
from kugiri.corpus.extensions import Side, extension_table
from kugiri.corpus.index import Index
from kugiri.corpus.occurrences import FEW, Occurrences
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


class Hits:
    """Spans of the search copy, in text order. The rows of a concordance are their numbers."""

    def __init__(self, index: Index, starts: Ints, ends: Ints) -> None:
        self.index, self._starts, self._ends = index, starts, ends

    @staticmethod
    def of_string(index: Index, text: str, selected: Mask, monitor: Monitor | None = None) -> "Hits":
        return _StringHits(index, Occurrences(index, text, selected, monitor or Monitor()))

    @classmethod
    def of_spans(cls, index: Index, starts: Ints, ends: Ints) -> "Hits":
        """Return hits at ascending spans of the stored text, such as some tokens of a layer."""
        return cls(index, index.offsets.searched(starts), index.offsets.searched(ends))

    @classmethod
    def joined(cls, index: Index, parts: Sequence["Hits"]) -> "Hits":
        """Return the hits of all the parts, less any that lies inside another."""
        spans = [part.starts.astype(np.int64) << 32 | (_LAST - part.ends) for part in parts]
        ordered = np.sort(np.concatenate([np.empty(0, np.int64), *spans]))
        starts, ends = (ordered >> 32).astype(np.int32), (_LAST - (ordered & _LAST)).astype(np.int32)
        return cls(index, starts, ends).where(np.diff(np.maximum.accumulate(ends), prepend=0) > 0)

    @property
    def starts(self) -> Ints:
        return self._starts

    @property
    def ends(self) -> Ints:
        return self._ends

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, keep: Array) -> "Hits":
        """Return the hits that a mask, or ascending numbers, choose."""
        return Hits(self.index, self.starts[keep], self.ends[keep])

    def in_documents(self, selected: Mask) -> "Hits":
        return self if selected.all() else self.where(selected[self.documents])

    def inside(self, text: str) -> Mask:
        """Return which hits lie within an occurrence of a string."""
        positions, length = self.index.locate(text)
        starts = np.append(np.int32(-length), np.sort(positions))
        return starts[np.searchsorted(starts, self.starts, "right") - 1] + length >= self.ends

    def excluding(self, texts: Iterable[str]) -> "Hits":
        """Return the hits that lie within none of these strings: 海, but not in 海外."""
        return functools.reduce(lambda hits, text: hits.where(~hits.inside(text)), texts, self)

    def sample(self, size: int, seed: int = 0) -> "Hits":
        """Return so many hits, drawn at random and left in text order."""
        return self.where(sampled(len(self), size, seed))

    @functools.cached_property
    def counts(self) -> Ints:
        """The hits in each document of the corpus."""
        return np.diff(np.searchsorted(self.starts, self.index.offsets.starts)).astype(np.int32)

    @functools.cached_property
    def documents(self) -> Ints:
        """The number of each hit's document."""
        return np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)

    def document_count(self, at_least: int = 1) -> int:
        """Return how many documents hold this many hits or more."""
        return int(np.count_nonzero(self.counts >= at_least))

    def prepare(self) -> None:
        """Do now what any page of the lines and `document_count` need, so that the window's thread need not."""
        self.document_count()

    def place(self, hit: int) -> Place:
        rows = np.array([hit], np.int32)
        [document], span = self._documents_of(rows), self.index.offsets.stored(np.concatenate(self._spans_of(rows)))
        return Place(int(document), *(span - self.index.corpus.starts[document]).tolist())

    def offsets_in(self, document: int) -> tuple[Array, Array]:
        """Return the starts and ends of the hits in one document's stored text."""
        offsets, origin = self.index.offsets, self.index.corpus.starts[document]
        starts, ends = self._spans_between(offsets.starts[document : document + 2])
        return offsets.stored(starts) - origin, offsets.stored(ends) - origin

    def concordance(self, context: int = CONTEXT) -> Table:
        """Return `document left match right`. Sorting by `left` reads outwards from the match."""
        bounds = self.index.offsets.starts
        context = min(context, int(bounds[-1]))

        def left(rows: Ints) -> tuple[Array, Array]:
            starts = self._spans_of(rows)[0]
            return np.maximum(starts - context, bounds[self._documents_of(rows)]), starts

        def right(rows: Ints) -> tuple[Array, Array]:
            ends = self._spans_of(rows)[1]
            return ends, ends + np.minimum(context, bounds[self._documents_of(rows) + 1] - 1 - ends)

        columns = [
            document_column(self.index.corpus, self._documents_of),
            self._span_column("left", _("Left"), left, backwards=True),
            self._span_column("match", _("Match"), self._spans_of),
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

    def _spans_of(self, rows: Ints) -> tuple[Array, Array]:
        return self.starts[rows], self.ends[rows]

    def _spans_between(self, bounds: Ints) -> tuple[Array, Array]:
        inside = slice(*np.searchsorted(self.starts, bounds))
        return self.starts[inside], self.ends[inside]

    def _documents_of(self, rows: Ints) -> Ints:
        if len(rows) > FEW:
            return self.documents[rows]
        return (np.searchsorted(self.index.offsets.starts, self._spans_of(rows)[0], "right") - 1).astype(np.int32)

    def _span_column(self, name: str, title: str, spans: Spans, *, backwards: bool = False) -> Column:
        index = self.index

        def key(depth: int, rows: Ints) -> Array:  # Only sorting needs the search copy.
            return symbol_keys(index.copy.symbols, spans, backwards=backwards)[depth](rows)

        return Column(
            name,
            title,
            lambda rows: index.corpus.extract_all(*map(index.offsets.stored, spans(rows))),
            [functools.partial(key, depth) for depth, _key in enumerate(symbol_keys(index.corpus.symbols, spans))],
            lambda rows, text: index.spans_containing(text, *spans(rows)),
            preview=lambda rows: shortened(index.corpus, *map(index.offsets.stored, spans(rows))),
        )


class _StringHits(Hits):
    """They are put in order only when all of them are wanted so."""

    def __init__(self, index: Index, occurrences: Occurrences) -> None:
        self.index, self._found = index, occurrences

    @property
    def starts(self) -> Ints:
        return self._found.ordered()

    @functools.cached_property
    def ends(self) -> Ints:
        return self.starts + self._found.length

    def __len__(self) -> int:
        return len(self._found)

    @functools.cached_property
    def counts(self) -> Ints:
        return self._found.counts()

    def document_count(self, at_least: int = 1) -> int:
        return self._found.document_count() if at_least == 1 else super().document_count(at_least)

    def prepare(self) -> None:
        super().prepare()
        self._found.prepare()

    def _spans_of(self, rows: Ints) -> tuple[Array, Array]:
        return (starts := self._found.at(rows)), starts + self._found.length

    def _spans_between(self, bounds: Ints) -> tuple[Array, Array]:
        return (starts := self._found.between(*bounds.tolist())), starts + self._found.length


def sampled(count: int, size: int, seed: int) -> Ints:
    """Return `size` of the numbers below `count`, ascending. With one seed, a larger sample holds a smaller one."""
    if size < 0 or seed < 0:
        raise InputError("A sample's size and its seed are whole numbers of 0 or more.")
    if size >= count:
        return np.arange(count, dtype=np.int32)
    return np.sort(np.argpartition(np.random.default_rng(seed).random(count), size)[:size]).astype(np.int32)
