"""Cuts running text into documents. Headings become the columns `heading1`, `heading2` and so on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.corpus.documents import Documents
from kugiri.formats.open_file import OpenFile
from kugiri.labels import Labels
from kugiri.messages import _

_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """That of a heading, from 1 at the top; 0 for other text."""


def pieces(text: str, split: str) -> list[str]:
    """Cut plain text. Blank lines part its paragraphs, and where it has none, each line is one."""
    if split not in ("line", "paragraph"):
        return [text]
    parts = _BLANK_LINES.split(text.strip("\n")) if split == "paragraph" else []
    return [part for part in (parts if len(parts) > 1 else text.split("\n")) if not _is_blank(part)]


def split_records(documents: Documents, file: OpenFile) -> Documents:
    """Cut each record's text as the settings ask. Its parts share its metadata, and an empty record stays."""
    if file.settings.split not in ("line", "paragraph"):
        return documents
    parts = [pieces(text, file.settings.split) or [""] for text in documents.texts]
    records = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    metadata = {name: labels.take(records) for name, labels in documents.metadata.items()}
    return Documents([text for part in parts for text in part], metadata)


def outlined(paragraphs: Sequence[Paragraph], file: OpenFile) -> Documents:
    """Return the documents of a file whose paragraphs and headings are known."""
    split = file.settings.split
    if split == "file":
        return Documents(["\n".join(paragraph.text for paragraph in paragraphs).strip("\n")])
    levels = sorted({paragraph.level for paragraph in paragraphs} - {0})
    if split == "heading" and not levels:
        note_no_headings(file)
    texts: list[str] = []
    paths: list[dict[int, str]] = []
    for path, body in _sections(paragraphs):
        file.monitor.check()
        joined = "\n".join(body).strip("\n")
        parts = body if split == "paragraph" else pieces(joined, split)
        texts += [part for part in parts if not _is_blank(part)]
        paths += [path] * (len(texts) - len(paths))
    return Documents(texts, {f"heading{level}": Labels.of(path.get(level, "") for path in paths) for level in levels})


def note_no_headings(file: OpenFile) -> None:
    file.note(_("{file} has no headings, so it is one document."))


def _sections(paragraphs: Iterable[Paragraph]) -> Iterator[tuple[dict[int, str], list[str]]]:
    """Yield the text between headings, with the headings that govern it by level."""
    path: dict[int, str] = {}
    body: list[str] = []
    for text, level in paragraphs:
        if level:
            yield path, body
            path, body = {above: path[above] for above in path if above < level} | {level: text.strip()}, []
        else:
            body.append(text)
    yield path, body


def _is_blank(text: str) -> bool:
    """An ideographic space counts as text, as it does in KH Coder, whose paragraph counts users compare."""
    return not text.strip(" \t\n")
