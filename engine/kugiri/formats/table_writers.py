"""A table as text: TSV, CSV and JSON Lines."""

import csv
import io
import itertools
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from kugiri.monitor import Monitor
from kugiri.table import Cell, Table

_ROWS_AT_ONCE = 1000
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)\s*[-=+@]")


def row_batches(table: Table, monitor: Monitor) -> Iterator[Sequence[Sequence[Cell]]]:
    rows = iter(table)
    for done in range(0, len(table), _ROWS_AT_ONCE):
        monitor.progress(done / len(table))
        yield list(itertools.islice(rows, _ROWS_AT_ONCE))


def tsv_text(table: Table, monitor: Monitor) -> Iterator[str]:
    """Yield TSV for programs: each cell exactly as it is."""
    yield _delimited([table.header], "\t", "\n")
    for rows in row_batches(table, monitor):
        yield _delimited(rows, "\t", "\n")


def inert_tsv_text(table: Table, monitor: Monitor) -> Iterator[str]:
    """Yield TSV for a file, which a spreadsheet may open."""
    return _inert_text(table, "\t", "\n", monitor)


def csv_text(table: Table, monitor: Monitor) -> Iterator[str]:
    """Yield CSV for spreadsheets: the byte order mark tells Excel that it is UTF-8."""
    yield "\ufeff"
    yield from _inert_text(table, ",", "\r\n", monitor)


def json_lines_text(table: Table, monitor: Monitor) -> Iterator[str]:
    header, encode = table.header, json.JSONEncoder(ensure_ascii=False).encode
    for rows in row_batches(table, monitor):
        yield "".join(encode(dict(zip(header, map(finite, row), strict=True))) + "\n" for row in rows)


def finite(cell: Cell) -> Cell:
    """Return infinity as text, since neither JSON nor a spreadsheet has such a number."""
    return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell


def inert(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _inert_text(table: Table, separator: str, line_end: str, monitor: Monitor) -> Iterator[str]:
    """Yield the table with no text that a spreadsheet would run as a formula."""
    for rows in itertools.chain([[table.header]], row_batches(table, monitor)):
        yield _delimited((map(inert, row) for row in rows), separator, line_end)


def _delimited(rows: Iterable[Iterable[Cell]], separator: str, line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()
