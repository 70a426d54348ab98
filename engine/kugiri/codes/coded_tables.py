"""The data with a column of 0 and 1 for each code, for other programs to go on with."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.codes.coder import Code
from kugiri.codes.coding import Coding
from kugiri.corpus.columns import by_document, document_column, metadata_columns, symbol_keys
from kugiri.messages import _
from kugiri.table import Cell, Column, Table, number_column


def with_codes(coding: Coding, documents: Table) -> Table:
    """Add the codes to a table by document. A document has those of any unit in it, or of the section that it is in."""
    units, size = coding.counter.units, len(coding.counter.documents)

    def having(coded: Ints) -> Mask:
        opened, closed = (
            np.bincount(edges[coded], minlength=size + 1) for edges in (units.documents, units.document_stops)
        )
        return np.cumsum(opened - closed)[:size] > 0

    return replace(documents, columns=_with_marks(documents.columns, coding.codes, having))


def unit_table(coding: Coding) -> Table:
    """Return `unit document`, the metadata, `text` and the codes, for each selected unit. Rows are unit numbers."""
    units, index = coding.counter.units, coding.counter.units.index

    def spans(rows: Ints) -> tuple[Ints, Ints]:
        return units.starts[rows], units.ends[rows]

    def having(coded: Ints) -> Mask:
        marks = np.zeros(len(units), bool)
        marks[coded] = True
        return marks

    columns = [
        number_column("unit", _("Unit"), np.arange(1, len(units) + 1)),
        document_column(index.corpus, units.documents.take),
        *(by_document(each, units.documents) for each in metadata_columns(index.corpus, {"unit", "document", "text"})),
        Column(
            "text",
            _("Text"),
            lambda rows: index.corpus.extract_all(*map(index.copy.stored, spans(rows))),
            symbol_keys(index.copy.symbols, spans),
            lambda rows, text: index.spans_containing(text, *spans(rows)),
        ),
    ]
    return Table.of(_with_marks(columns, coding.codes, having), len(units)).where(coding.counter.selected)


def _with_marks(columns: Sequence[Column], codes: Sequence[Code], having: Callable[[Ints], Mask]) -> list[Column]:
    """A code that has a column's name gets a star, as in the rules. One that cannot run has empty cells."""
    columns, taken = list(columns), {column.name for column in columns}
    for code in codes:
        name = code.name
        while name in taken:
            name = f"*{name}"
        taken.add(name)
        if code.units is None:
            columns.append(Column(name, name, _nothing, [np.zeros_like]))
        else:
            columns.append(number_column(name, name, having(code.units).view(np.int8)))
    return columns


def _nothing(rows: Array) -> list[Cell]:
    return [None] * len(rows)
