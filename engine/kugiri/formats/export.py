"""Writes tables and layers, to a stream or to a file whose extension picks the format."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from kugiri.arrays import Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.formats.atomic import atomic_write
from kugiri.formats.conllu_writer import conllu_text
from kugiri.formats.segmented import segmented_text
from kugiri.formats.table_writers import csv_text, json_lines_text, tsv_text
from kugiri.formats.token_table import token_table
from kugiri.formats.workbook_writer import workbook_bytes
from kugiri.monitor import Monitor
from kugiri.table import Table

TABLE_EXTENSIONS = (".csv", ".xlsx", ".tsv", ".jsonl", ".txt")
LAYER_EXTENSIONS = (".txt", ".seg", ".conllu", ".csv", ".xlsx", ".tsv", ".jsonl")

_TABLE_TEXT = {".csv": csv_text, ".tsv": tsv_text, ".jsonl": json_lines_text, ".txt": tsv_text}


def print_table(table: Table, stream: TextIO, monitor: Monitor) -> None:
    """Print TSV with a header."""
    stream.writelines(tsv_text(table, monitor))


def write_table(table: Table, path: Path, monitor: Monitor) -> None:
    """Write all the rows, in the order shown."""
    extension = checked_extension(path, TABLE_EXTENSIONS)
    if extension == ".xlsx":
        with atomic_write(path) as stream:
            stream.write(workbook_bytes(table, path, monitor))
    else:
        _write_text(_TABLE_TEXT[extension](table, monitor), path)


def print_layer(corpus: Corpus, layer: Layer, stream: TextIO, monitor: Monitor, selected: Mask | None = None) -> None:
    """Print segmented text: a line for each line of the selected documents."""
    stream.writelines(segmented_text(corpus, layer, _or_all(selected, corpus), monitor))


def write_layer(corpus: Corpus, layer: Layer, path: Path, monitor: Monitor, selected: Mask | None = None) -> None:
    """Write the selected documents' words as segmented text, as CoNLL-U, or as a table with a row for each."""
    extension, selected = checked_extension(path, LAYER_EXTENSIONS), _or_all(selected, corpus)
    if extension in (".txt", ".seg"):
        _write_text(segmented_text(corpus, layer, selected, monitor), path)
    elif extension == ".conllu":
        _write_text(conllu_text(corpus, layer.within(corpus, selected), monitor), path)
    else:
        write_table(token_table(corpus, layer.within(corpus, selected)), path, monitor)


def checked_extension(path: Path, extensions: Sequence[str]) -> str:
    """Return the path's extension if it is one of these. A command asks before it starts on a long job."""
    if path.suffix.lower() not in extensions:
        raise InputError(
            "The format of {file} is unknown. End its name with one of {extensions}.",
            file=path,
            extensions=" ".join(extensions),
        )
    return path.suffix.lower()


def _or_all(selected: Mask | None, corpus: Corpus) -> Mask:
    return np.ones(len(corpus), bool) if selected is None else selected


def _write_text(pieces: Iterable[str], path: Path) -> None:
    with atomic_write(path) as stream:
        stream.writelines(map(str.encode, pieces))
