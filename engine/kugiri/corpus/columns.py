"""Table columns for what a corpus holds: metadata, document ids and spans of text."""

import functools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.ordering import value_ranks
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.table import Column, text_column

LONGEST_SHOWN = 200
"""A longer phrase is shortened in a table, and its length given."""

Spans = Callable[[Ints], tuple[Array, Array]]
"""The starts and ends of some rows' spans."""


def label_column(name: str, title: str, labels: Labels) -> Column:
    """Return a column in which numbers and dates sort as such."""
    ranks = functools.cache(lambda: value_ranks(labels.values))
    distinct = text_column(name, title, labels.values)

    def contains(rows: Ints, text: str) -> Mask:
        assert distinct.contains
        return distinct.contains(np.arange(len(labels.values), dtype=np.int32), text)[labels.codes[rows]]

    return Column(name, title, labels.strings, [lambda rows: ranks()[labels.codes[rows]]], contains)


def document_column(corpus: Corpus, documents: Callable[[Ints], Ints] = lambda rows: rows) -> Column:
    """Return the column of permanent ids, given which document each row is in."""

    def ids(rows: Ints) -> Ints:
        return corpus.ids[documents(rows)]

    return Column("document", _("Document"), lambda rows: ids(rows).tolist(), [ids])


def metadata_columns(corpus: Corpus, taken: set[str]) -> list[Column]:
    """Return a column for each variable, by document. One whose name is `taken` gets a prefix in files."""
    columns = []
    for title, labels in corpus.metadata.items():
        name = title
        while name in taken or (name != title and name in corpus.metadata):
            name = f"source_{name}"
        columns.append(label_column(name, title, labels))
    return columns


def by_document(column: Column, documents: Ints) -> Column:
    """Turn a column by document into one by rows that each lie in a document."""
    contains, preview = column.contains, column.preview
    return replace(
        column,
        cells=lambda rows: column.cells(documents[rows]),
        keys=[functools.partial(lambda key, rows: key(documents[rows]), key) for key in column.keys],
        contains=(lambda rows, text: contains(documents[rows], text)) if contains else None,
        preview=(lambda rows: preview(documents[rows])) if preview else None,
    )


def shortened(corpus: Corpus, starts: Array, ends: Array) -> list[str]:
    """Return the text of spans, cutting any long one short and giving its length."""
    cells = corpus.extract_all(starts, starts + np.minimum(ends - starts, LONGEST_SHOWN))
    for row in np.flatnonzero(ends - starts > LONGEST_SHOWN):
        cells[row] = _("{start}… ({length} characters)").format(start=cells[row], length=ends[row] - starts[row])
    return cells


def symbol_keys(symbols: Array, spans: Spans, *, backwards: bool = False) -> list[Callable[[Ints], Array]]:
    """Return keys that sort spans by their first 24 symbols, or by their last 24 read backwards."""

    def key(depth: int, rows: Ints) -> Array:
        starts, ends = spans(rows)
        lengths, packed = ends - starts, np.zeros(len(rows), np.int64)
        for offset in range(depth, depth + 3):
            here = symbols.take(ends - 1 - offset if backwards else starts + offset, mode="clip")
            packed <<= 21  # enough for any symbol
            packed |= here * (lengths > offset)
        return packed

    return [functools.partial(key, depth) for depth in range(0, 24, 3)]
