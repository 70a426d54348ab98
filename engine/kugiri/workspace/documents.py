"""Opening files, listing their documents and writing results."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.columns import LONGEST_SHOWN, document_column, metadata_columns, symbol_keys
from kugiri.figures.canvas import Figure
from kugiri.figures.svg import as_svg
from kugiri.formats.atomic import atomic_write
from kugiri.formats.export import checked_extension, write_table
from kugiri.formats.settings import ReadSettings
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Column, Table
from kugiri.workspace.workspace import Workspace

AnyPath = str | os.PathLike[str]


def open(*sources: AnyPath, fold_case: bool = True, monitor: Monitor | None = None, **settings: Any) -> Workspace:
    """Open files and folders. The settings are those of `ReadSettings`, such as `text` and `encoding`.

    A file that cannot be read is an `InputError`; `Workspace.open` goes on without it instead.
    """
    workspace = Workspace.open(sources, ReadSettings(**settings), monitor or Monitor())
    if workspace.reading and workspace.reading.failures:
        raise workspace.reading.failures[0]
    return workspace.folding_case(fold_case)


def documents(workspace: Workspace) -> Table:
    """Return `document`, the metadata and `text` for the selected documents. Rows are document numbers."""
    corpus = workspace.corpus

    def spans(rows: Ints) -> tuple[Ints, Ints]:
        return corpus.starts[rows], corpus.starts[rows + 1] - 1

    def beginnings(rows: Ints) -> list[str]:
        starts, ends = spans(rows)
        return corpus.extract_all(starts, starts + np.minimum(ends - starts, LONGEST_SHOWN))

    def contains(rows: Ints, text: str) -> Mask:
        index = workspace.index()
        return index.spans_containing(text, index.copy.starts[rows], index.copy.starts[rows + 1] - 1)

    text = Column(
        "text",
        _("Text"),
        lambda rows: corpus.extract_all(*spans(rows)),
        symbol_keys(corpus.symbols, spans),
        contains,
        preview=beginnings,
    )
    columns = [document_column(corpus), *metadata_columns(corpus, {"document", "text"}), text]
    return Table.of(columns, len(corpus)).where(workspace.selected)


def export(table: Table, path: AnyPath, monitor: Monitor | None = None) -> None:
    """Write all of a table's rows, in the format that the extension names."""
    write_table(table, Path(path), monitor or Monitor())


def save_figure(figure: Figure, path: AnyPath) -> None:
    """Write a figure as SVG."""
    checked_extension(Path(path), [".svg"])
    with atomic_write(Path(path)) as stream:
        stream.write(as_svg(figure).encode())
