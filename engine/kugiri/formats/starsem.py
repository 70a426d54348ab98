"""The columns of the *SEM 2012 shared task on negation (Morante and Blanco 2012).

A line holds chapter, sentence, token, word, lemma, part of speech and parse. Then comes `***`, or else a cue, a scope
and an event for each negation, each of which is `_`, the word or a part of it. A chapter is a document.
"""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from kugiri.corpus.carried_spans import with_spans
from kugiri.corpus.documents import Documents
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.formats.annotation import LayerBuilder, Word, spelled
from kugiri.formats.open_file import OpenFile
from kugiri.labels import Labels

OPENING = re.compile(r"\s*\S+[\t ]+\d+[\t ]+\d+(?:[\t ]+\S+){3}[\t ]+\S*\*\S*(?:\s|$)")
"""How such a file begins."""

_LABELS = ("cue", "scope", "event")
_WORD, _ANNOTATION = 3, 7

_Rows = list[list[str]]


def read_starsem(file: OpenFile) -> Documents:
    documents: list[list[str]] = []
    chapters: list[str] = []
    spans: list[tuple[int, int, int, int]] = []
    words, position = LayerBuilder(), 0
    for rows in _sentences(file):
        if rows[0][0] not in chapters[-1:] or file.settings.split == "line":
            documents.append([])
            chapters.append(rows[0][0])
        sentence = [
            Word(" " * bool(place), row[_WORD], dict(zip(("lemma", "xpos", "parse"), row[4:], strict=False)))
            for place, row in enumerate(rows)
        ]
        documents[-1].append(text := spelled(sentence))
        words.add(sentence, text)
        for column in range(len(rows[0]) - _ANNOTATION):
            negation, label = divmod(column, len(_LABELS))
            pieces = _pieces(rows, _ANNOTATION + column, _ANNOTATION + column - label)
            spans += [(position + start, position + end, label, position + negation) for start, end in pieces]
        position += len(text) + 1
    starts, ends, labels, groups = np.array(spans, np.int32).reshape(-1, 4).T
    marked = with_spans(words.layer(), Spans.of(starts, ends, Labels(_LABELS, labels), groups))
    return Documents(list(map("\n".join, documents)), {"chapter": Labels.of(chapters)}, marked)


def _pieces(rows: _Rows, column: int, cue_column: int) -> list[tuple[int, int]]:
    """Return the stretches of a sentence that a column marks. Neighbouring words make one."""
    pieces: list[tuple[int, int]] = []
    origin = 0
    for row in rows:
        word, part = row[_WORD], row[column]
        if part != "_":
            # The task's files respell some quotation marks, which are then no part of their word.
            part = part if part in word else word
            after_prefix = column != cue_column and word.startswith(row[cue_column])
            start = origin + (word.rfind(part) if after_prefix else word.find(part))
            joins = pieces and pieces[-1][1] + 1 == start == origin
            pieces.append((pieces.pop()[0] if joins else start, start + len(part)))
        origin += len(word) + 1
    return pieces


def _sentences(file: OpenFile) -> Iterator[_Rows]:
    for filled, lines in itertools.groupby(enumerate(file.lines(), 1), lambda line: bool(line[1].strip())):
        rows: _Rows = []
        for number, line in lines if filled else ():
            row = line.split()
            row = row[:_ANNOTATION] if row[_ANNOTATION:] == ["***"] else row
            if len(row) < _ANNOTATION or (len(row) - _ANNOTATION) % len(_LABELS) or not row[2].isdecimal():
                raise InputError(
                    "{file} is not in *SEM's format at line {line}: a word has seven columns, and then *** or three "
                    "for each negation. Mend the line, or set another format.",
                    file=file.name,
                    line=number,
                )
            if rows and len(row) != len(rows[0]):
                raise InputError(
                    "In {file}, line {line} has other columns than the line above. Give each word of a sentence the "
                    "same columns, and leave an empty line between sentences.",
                    file=file.name,
                    line=number,
                )
            rows.append(row)
        if rows:
            yield rows
