"""Cells that scripts rely on, such as a status or the name of a totals row, are the same in every language."""

from dataclasses import replace
from typing import Self

from kugiri.arrays import Ints
from kugiri.messages import _
from kugiri.table import Cell, Column


class FixedTerm(str):
    """The translation of a template that `N_` marked. It remembers its English."""

    english: str

    def __new__(cls, template: str, **fields: object) -> Self:
        term = super().__new__(cls, _(template).format(**fields))
        term.english = template.format(**fields)
        return term


def with_fixed_terms(column: Column) -> Column:
    """Return a column whose terms are translated in the window, and English for files, commands and programs."""

    def cells(rows: Ints) -> list[Cell]:
        return [cell.english if isinstance(cell, FixedTerm) else cell for cell in column.cells(rows)]

    return replace(column, cells=cells, preview=column.cells)
