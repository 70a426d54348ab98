"""Reads CoNLL columns: a word a line, and a blank line after each sentence.

The column after the word becomes `class`, and further ones `column3` and so on. The last column of span tags is `mark`,
those behind it are `after1` and so on, and a first column that counts the words is `number`. The sentence columns
`before`, `behind` and `separator` hold the lines around a sentence and what parts its cells, for writing it back.
A file that turns out to be CoNLL-U is read as that.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.corpus.carried_spans import MARK
from kugiri.corpus.documents import Documents
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import CLASS
from kugiri.errors import InputError
from kugiri.formats.conllu import read_conllu
from kugiri.formats.label_column import LabelColumn
from kugiri.formats.open_file import OpenFile, no_text
from kugiri.labels import Labels

NUMBER, WORD, BEFORE, BEHIND, SEPARATOR = "number", "word", "before", "behind", "separator"
DOCUMENT_START = "-DOCSTART-"

_SAMPLE_LINES = 2000
_WORDS_AT_ONCE = 5000
_TAG = re.compile(r"[OBI]|[BIMELUS][-_].+", re.IGNORECASE)
_COMMENT = re.compile(r"#\s*(?:newdoc\b|newpar\b|\w[\w.]*\s+=(?:\s|$))")
_NEW_DOCUMENT = re.compile(rf"^(?:{DOCUMENT_START}|#\s*newdoc\b(?:\s+id\s*=(.*))?)", re.MULTILINE)
_BLANKS = re.compile(r"[ \t]+")
_STOP = re.compile(r"[.!?。．！？।؟]+")
_CONLLU_LINE = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3}")
_FURTHER = re.compile(r"(column|after)(\d{1,9})")

Row = list[str]


class _Layout(NamedTuple):
    separator: str
    names: Sequence[str]

    def cells(self, line: str) -> Row:
        cells = line.split(self.separator)
        if len(cells) == len(self.names) and all(cells):
            return cells
        if self.separator == "\t" and len(tabbed := line.rstrip("\t").split("\t")) == len(self.names):
            return [cell or "_" for cell in tabbed]
        return _BLANKS.split(line.strip(" \t"))


def read_conll(file: OpenFile) -> Documents:
    if _is_conllu(sample := list(itertools.islice(file.lines(), _SAMPLE_LINES))):
        return read_conllu(file)
    layout = _layout(sample)
    word_at, columns = layout.names.index(WORD), {name: LabelColumn() for name in layout.names if name != WORD}
    documents: list[list[str]] = []
    names, name, befores, sizes, lengths, waiting = [], "", [], [0], [], list[Row]()

    def flush() -> None:
        for column, cells in zip(layout.names, zip(*waiting, strict=True), strict=False):
            if column == WORD:
                lengths.append(np.fromiter(map(len, cells), np.int32, len(cells)))
            else:
                columns[column].extend(cells)
        waiting.clear()

    for before, rows in _sentences(file.lines(), layout, file.name):
        if not rows:
            break
        if new := before and _NEW_DOCUMENT.search(before):
            name = (new[1] or "").strip()
        if new or not documents or file.settings.split in ("line", "paragraph"):
            documents.append([])
            names.append(name)
        documents[-1].append(" ".join([row[word_at] for row in rows]))
        befores.append(before)
        sizes.append(len(rows))
        waiting += rows
        if len(waiting) >= _WORDS_AT_ONCE:
            flush()
    flush()
    if not documents:
        raise no_text(file.name)
    length = np.concatenate(lengths)
    ends = np.cumsum(length + 1, dtype=np.int32) - 1  # One position parts any two words, sentences or documents.
    words = Layer(
        ends - length,
        ends,
        np.cumsum(sizes).astype(np.int32),
        {column: cells.labels(str.strip) for column, cells in columns.items()},
        {
            BEFORE: Labels.of(befores),
            BEHIND: Labels.of([""] * (len(befores) - 1) + [before]),
            SEPARATOR: Labels.repeated(layout.separator, len(befores)),
        },
    )
    return Documents(list(map("\n".join, documents)), {"id": Labels.of(names)} if any(names) else {}, words)


def looks_like_columns(lines: Iterable[str], *, may_be_table: bool = False) -> bool:
    """Tell whether a text is plainly a word a line, and neither prose nor a table."""
    if _is_conllu(sample := list(itertools.islice(lines, _SAMPLE_LINES))):
        return True
    layout = _layout(sample)
    try:
        sentences = [rows for _before, rows in _sentences(sample, layout, "") if rows]
    except InputError:
        return False
    words, word_at, tagged = sum(map(len, sentences)), layout.names.index(WORD), MARK in layout.names
    stopped = sum(bool(_STOP.fullmatch(rows[-1][word_at])) for rows in sentences)
    if words >= 3 * len(sentences) and 3 * stopped > len(sentences):
        return True
    in_runs = len(layout.names) > 1 and words >= 3 * len(sentences) >= 6
    return tagged and in_runs if may_be_table else in_runs or (tagged and words > 1)


def column_names(words: Layer) -> list[str]:
    """Return those columns of a layer that stood after the word, in the file's order."""

    def place(name: str) -> tuple[int, ...]:
        if found := _FURTHER.fullmatch(name):
            return 1 if found[1] == "column" else 3, int(found[2])
        return {CLASS: (0, 0), MARK: (2, 0)}.get(name, ())

    return sorted(filter(place, words.columns), key=place)


def _sentences(lines: Iterable[str], layout: _Layout, file_name: str) -> Iterator[tuple[str, list[Row]]]:
    """Yield each sentence's words with the other lines above it, and then no words with the lines that are left."""
    before, rows, width, numbered = "", list[Row](), len(layout.names), NUMBER in layout.names
    for number, whole_line in enumerate(lines, 1):
        line = whole_line.removesuffix("\n")
        cells = layout.cells(line)
        if line.startswith("#") and (numbered or (not rows and (len(cells) != width or _COMMENT.match(line)))):
            before += line + "\n"
        elif (opens := line.startswith(DOCUMENT_START)) or not line.strip(" \t\x1a"):
            if rows:
                yield before, rows
                before, rows = (line + "\n") * opens, []
            else:
                before += line * opens + "\n"
        elif len(cells) == width:
            rows.append(cells)
        else:
            raise InputError(
                "{file} is not in CoNLL columns at line {line}: it has {count} where other lines have {width}. "
                "Mend the line, or set another format.",
                file=file_name,
                line=number,
                count=len(cells),
                width=width,
            )
    if rows:
        yield before, rows
    yield before * (not rows), []


def _is_conllu(sample: Sequence[str]) -> bool:
    """CoNLL-U and CoNLL-X have ten columns, of which the first and the seventh count words, and none has span tags."""
    lines = [line for line in sample if line.strip() and not line.startswith("#")]
    return (
        bool(lines) and all(map(_CONLLU_LINE.fullmatch, lines)) and not _are_tags([each.split()[-1] for each in lines])
    )


def _layout(sample: Sequence[str]) -> _Layout:
    lines = [line.strip(" \t\n") for line in sample if not line.startswith(("#", DOCUMENT_START))]
    separator = "\t" if 2 * sum("\t" in line for line in lines) > sum(map(bool, lines)) else " "
    rows = [line.split("\t") if separator == "\t" else _BLANKS.split(line) for line in lines]
    widths = Counter(len(row) for row in rows if row[0])
    width = max(widths, key=widths.__getitem__, default=1)
    sentences = [list(run) for filled, run in itertools.groupby(rows, lambda row: bool(row[0])) if filled]
    numbered = width > 1 and _counts_words(sentences)
    tagged = list(zip(*(row for row in rows if len(row) == width and row[0]), strict=True))[1 + numbered :]
    answers = next((at for at in reversed(range(len(tagged))) if _are_tags(tagged[at])), len(tagged))
    evidence = [CLASS, *(f"column{at + 2}" for at in range(1, answers))][:answers]
    rest = [MARK, *(f"after{at}" for at in range(1, len(tagged) - answers))][: len(tagged) - answers]
    return _Layout(separator, [NUMBER] * numbered + [WORD, *evidence, *rest])


def _counts_words(sentences: Sequence[Sequence[Row]]) -> bool:
    return any(len(rows) > 1 for rows in sentences) and any(
        all(row[0] == str(number) for rows in sentences for number, row in enumerate(rows, first)) for first in (0, 1)
    )


def _are_tags(cells: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(_TAG.fullmatch, cells))) > len(cells)
