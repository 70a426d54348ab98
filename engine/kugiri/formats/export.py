"""Writes tables and layers, to a stream or to a file whose extension picks the format."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from kugiri.arrays import Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.unknown_gaps import GAP
from kugiri.errors import InputError
from kugiri.formats import losses as lost
from kugiri.formats.annotation import Sentence, sentences_of, sentences_with, unknown_gaps
from kugiri.formats.atomic import atomic_write
from kugiri.formats.conllu_writer import conllu_text
from kugiri.formats.eaf_writer import eaf_text
from kugiri.formats.kytea import kytea_line, kytea_partial_line
from kugiri.formats.segmented import covers, segmented_line, segmented_text
from kugiri.formats.table_writers import csv_text, inert_tsv_text, json_lines_text, tsv_text
from kugiri.formats.tagged import tagged_line
from kugiri.formats.token_table import token_table
from kugiri.formats.workbook_writer import workbook_bytes
from kugiri.messages import N_
from kugiri.monitor import Monitor
from kugiri.table import Table

_Writer = Callable[[Corpus, Layer, Monitor], Iterable[str]]


class LayerFormat(NamedTuple):
    title: str
    """A template, to be translated where it is shown."""
    text: _Writer
    checks: Sequence[lost.Check]


def _by_sentence(line: Callable[[Sentence], str]) -> _Writer:
    return lambda corpus, layer, monitor: map(line, sentences_of(corpus, layer, monitor))


_SEGMENTED = LayerFormat(
    N_("Segmented text"),
    _by_sentence(segmented_line),
    [lost.gaps, lost.tags, lost.columns_but_the_tag, lost.multiword_tokens, lost.spaced_words],
)
LAYER_FORMATS = {
    ".txt": _SEGMENTED,
    ".seg": _SEGMENTED,
    ".tagged": LayerFormat(
        N_("Tagged text (word/tag)"),
        _by_sentence(tagged_line),
        [lost.gaps, lost.columns_but_the_tag, lost.multiword_tokens],
    ),
    ".conllu": LayerFormat(
        N_("CoNLL-U"),
        conllu_text,
        [lost.gaps, lost.blank_tags, lost.broken_words, lost.columns_but_fields, lost.unnormalized, lost.no_heads],
    ),
    ".full": LayerFormat(
        N_("KyTea full annotation"),
        _by_sentence(kytea_line),
        [lost.gaps, lost.columns_but_levels, lost.multiword_tokens],
    ),
    ".part": LayerFormat(
        N_("KyTea partial annotation"),
        _by_sentence(kytea_partial_line),
        [lost.tags_before_unknown_gaps, lost.columns_but_levels, lost.multiword_tokens],
    ),
    ".eaf": LayerFormat(N_("ELAN annotations"), eaf_text, [lost.multiword_tokens, lost.control_characters, lost.times]),
}
TABLE_EXTENSIONS = (".csv", ".xlsx", ".tsv", ".jsonl", ".txt")
LAYER_EXTENSIONS = (*LAYER_FORMATS, ".csv", ".xlsx", ".tsv", ".jsonl")

_TABLE_TEXT = {".csv": csv_text, ".tsv": inert_tsv_text, ".jsonl": json_lines_text, ".txt": tsv_text}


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
        write_text(_TABLE_TEXT[extension](table, monitor), path)


def print_layer(corpus: Corpus, layer: Layer, stream: TextIO, monitor: Monitor, selected: Mask | None = None) -> None:
    """Print segmented text: a line for each line of the selected documents."""
    stream.writelines(segmented_text(corpus, layer, _or_all(selected, corpus), monitor))


def write_layer(
    corpus: Corpus,
    layer: Layer,
    path: Path,
    monitor: Monitor,
    selected: Mask | None = None,
    *,
    skip_unknown: bool = False,
) -> None:
    """Write the selected documents' words in a format for annotation, or as a table with a row for each.

    Where the format cannot hold unknown gaps, their sentences are written as they are cut, or skipped.
    """
    extension, selected = checked_extension(path, LAYER_EXTENSIONS), _or_all(selected, corpus)
    layer = layer.within(corpus, selected)
    if skip_unknown and not holds_unknown_gaps(path):
        layer = layer.take_sentences(np.flatnonzero(~sentences_with(layer, unknown_gaps(layer))))
    if extension not in LAYER_FORMATS:
        write_table(token_table(corpus, layer), path, monitor)
    elif LAYER_FORMATS[extension] is _SEGMENTED and GAP not in layer.columns and covers(corpus, layer, selected):
        write_text(segmented_text(corpus, layer, selected, monitor), path)
    else:
        write_text(LAYER_FORMATS[extension].text(corpus, layer, monitor), path)


def losses(corpus: Corpus, layer: Layer, path: Path, selected: Mask | None = None) -> list[str]:
    """Return a sentence for the user on each thing that `write_layer` could not keep. A table keeps everything."""
    chosen = LAYER_FORMATS.get(checked_extension(path, LAYER_EXTENSIONS))
    layer = layer.within(corpus, _or_all(selected, corpus))
    return [loss for check in (chosen.checks if chosen else ()) for loss in check(corpus, layer)]


def holds_unknown_gaps(path: Path) -> bool:
    chosen = LAYER_FORMATS.get(path.suffix.lower())
    return not chosen or lost.gaps not in chosen.checks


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


def write_text(pieces: Iterable[str], path: Path) -> None:
    with atomic_write(path) as stream:
        stream.writelines(map(str.encode, pieces))
