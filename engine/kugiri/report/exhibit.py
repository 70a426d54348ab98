"""A table or a figure as it was at one moment, with what is needed to make it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from kugiri.figures.canvas import Figure
from kugiri.figures.svg import as_svg
from kugiri.messages import _
from kugiri.table import Cell, Table

MOST_ROWS = 2000


@dataclass(frozen=True)
class Exhibit:
    title: str
    note: str
    made: str
    basis: Mapping[str, str]
    """The settings and seeds behind it, by their titles."""
    drawing: str
    """SVG, or nothing for a table."""
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """The first of the table's rows, or of the numbers behind the figure."""
    row_count: int

    @classmethod
    def of(cls, shown: Table | Figure, title: str, basis: Mapping[str, object]) -> Self:
        figure = shown if isinstance(shown, Figure) else None
        table = figure.table() if figure else shown
        assert isinstance(table, Table)
        short = [replace(column, cells=column.preview or column.cells) for column in table.columns]
        return cls(
            title or (figure.title if figure else _("Table")),
            "",
            datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
            {name: _written(value) for name, value in basis.items() if value is not None and value != ""},
            as_svg(figure) if figure else "",
            [column.title or column.name for column in table.columns],
            [list(row) for row in replace(table, columns=short).head(MOST_ROWS)],
            len(table),
        )


def _written(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return ", ".join(map(_written, value)) if isinstance(value, list | tuple) else str(value)
