"""The documents most like one document, or like any text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.corpus.columns import by_document
from kugiri.messages import _, ngettext
from kugiri.similarity.vectors import DocumentVectors, Query, Shared, shared
from kugiri.table import Column, Table, number_column

_STRINGS = 6


@dataclass(frozen=True, eq=False)
class Similar:
    vectors: DocumentVectors
    query: Query
    documents: Ints
    """Their numbers, the most similar first. The table's rows are places here."""
    similarities: Floats
    compared: int

    @classmethod
    def to(cls, vectors: DocumentVectors, query: Query, candidates: Mask, top: int) -> Self:
        among = np.flatnonzero(candidates)
        (documents,), (products,) = vectors.matrix.nearest(query.vector, top or len(among), among)
        return cls(vectors, query, documents[documents >= 0], products[documents >= 0].clip(max=1), len(among))

    def shared_strings(self, place: int, count: int = _STRINGS) -> list[str]:
        """Return the strings of a found document that add most to its similarity."""
        found = self.vectors.of_document(int(self.documents[place]))
        return shared(found, self.query).strings(found.text, count)

    def stretches(self, place: int) -> tuple[Shared, Shared]:
        """Return what the query and a found document share, in the one and in the other."""
        found = self.vectors.of_document(int(self.documents[place]))
        return shared(self.query, found), shared(found, self.query)

    def table(self, documents: Table) -> Table:
        """Return `document similarity shared`, and the other columns of a table of documents."""
        document, *others = columns_at(documents, self.documents, {"similarity", "shared"})
        strings = cache(lambda place: " · ".join(self.shared_strings(place)))
        columns = [
            document,
            similarity_column(self.similarities),
            _lazy_column("shared", _("Shared"), strings, _("The shared strings that add most to the similarity.")),
            *others,
        ]
        return Table.of(columns, len(self.documents))

    def summary(self) -> str:
        if not len(self.query.tokens.columns):
            return _("The text has no letters or known words to compare.")
        template = ngettext("Compared with {count:,} document.", "Compared with {count:,} documents.", self.compared)
        return template.format(count=self.compared)


def similarity_column(similarities: Floats) -> Column:
    help = _("The cosine of the two tf-idf vectors: 1 for the same terms, and 0 for none in common.")
    return number_column("similarity", _("Similarity"), similarities, help, digits=3)


def columns_at(documents: Table, numbers: Ints, taken: set[str]) -> list[Column]:
    """Return a table of documents' columns for rows that each stand for one. A name that is `taken` gets a prefix."""
    return [
        replace(by_document(column, numbers), name="source_" * (column.name in taken) + column.name)
        for column in documents.columns
    ]


def _lazy_column(name: str, title: str, cell: Callable[[int], str], help: str) -> Column:
    def cells(rows: Ints) -> list[str]:
        return list(map(cell, rows.tolist()))

    def ranks(rows: Ints) -> Array:
        return np.unique(np.array(cells(rows), object), return_inverse=True)[1]

    def contains(rows: Ints, text: str) -> Mask:
        return np.array([text.casefold() in each.casefold() for each in cells(rows)], bool)

    return Column(name, title, cells, [ranks], contains, help)
