"""Tables as plain cells, which can travel from a worker, and how the shards' tables become one."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from kugiri.table import Cell, Column, Table, text_column


class Heading(NamedTuple):
    name: str
    title: str
    numeric: bool


class Rows(NamedTuple):
    headings: list[Heading]
    columns: list[list[Cell]]

    @classmethod
    def of(cls, table: Table) -> "Rows":
        headings = [Heading(column.name, column.title, column.numeric) for column in table.columns]
        return cls(headings, [list(column.cells(table.rows)) for column in table.columns])

    def table(self) -> Table:
        return Table.of(list(map(_column, self.headings, self.columns)), len(self.columns[0]))


def joined(parts: Iterable[Rows]) -> Table:
    """Return the rows of each part, one part after another."""
    headings, columns = zip(*parts, strict=True)
    return Rows(headings[0], [list(itertools.chain(*pieces)) for pieces in zip(*columns, strict=True)]).table()


def summed(parts: Iterable[Rows]) -> Table:
    """Add up the numbers of parts that have the same rows."""
    headings, columns = zip(*parts, strict=True)
    totals: list[list[Cell]] = [
        np.array(pieces, np.int64).sum(axis=0).tolist() if heading.numeric else pieces[0]
        for heading, pieces in zip(headings[0], zip(*columns, strict=True), strict=True)
    ]
    return Rows(headings[0], totals).table()


def _column(heading: Heading, cells: Sequence[Cell]) -> Column:
    column = text_column(heading.name, heading.title, cast(Sequence[str], cells))
    if not heading.numeric:
        return column
    return replace(column, keys=[lambda rows: np.array(column.cells(rows), float)], contains=None)
