"""A table as an Excel workbook."""

import io
import itertools
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from kugiri.errors import InputError
from kugiri.formats.table_writers import finite, row_batches
from kugiri.monitor import Monitor
from kugiri.table import Cell, Table

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767
"""In UTF-16 units."""


def workbook_bytes(table: Table, path: Path, monitor: Monitor) -> bytes:
    """Return the workbook. Rows that one sheet cannot hold go on in the next, under the same header."""
    import xlsxwriter

    if len(table.columns) > SHEET_COLUMNS:
        raise InputError(
            "{file} cannot hold more than {limit} columns. Export as .csv or .jsonl.", file=path, limit=SHEET_COLUMNS
        )
    rows = _fitting(itertools.chain.from_iterable(row_batches(table, monitor)), table.header, path)
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            for _first in range(0, len(table) or 1, SHEET_ROWS - 1):
                _fill(book.add_worksheet(), [table.header], itertools.islice(rows, SHEET_ROWS - 1))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():  # open still, if the export was stopped
                sheet.fh.close()
    return packed.getvalue()


def _fitting(rows: Iterable[Sequence[Cell]], header: Sequence[str], path: Path) -> Iterable[Sequence[Cell]]:
    for number, row in enumerate(rows, 1):
        for name, cell in zip(header, row, strict=True):
            if isinstance(cell, str) and 2 * len(cell) > CELL_LENGTH < len(cell.encode("utf-16-le")) // 2:
                raise InputError(
                    "{file} cannot hold row {row} of the column {name}: a cell takes at most {limit} characters. "
                    "Export as .csv, .tsv or .jsonl.",
                    file=path,
                    row=number,
                    name=name,
                    limit=f"{CELL_LENGTH:,}",
                )
        yield row


def _fill(sheet: Any, *parts: Iterable[Sequence[Cell]]) -> None:
    sheet.freeze_panes(1, 0)
    for row, cells in enumerate(itertools.chain(*parts)):
        for column, cell in enumerate(map(finite, cells)):
            if isinstance(cell, str) and cell.startswith("<r>"):  # write_string would take it for its own XML
                sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
            elif isinstance(cell, str):
                sheet.write_string(row, column, cell)
            elif cell is not None:
                sheet.write_number(row, column, cell)
