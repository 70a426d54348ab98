"""Cuts running text into documents. Headings become the columns `heading1`, `heading2` and so on."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.corpus.documents import Documents
from kugiri.formats.open_file import OpenFile
from kugiri.labels import Labels
from kugiri.messages import _

_LINE_FEED = re.compile("\n")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """That of a heading, from 1 at the top; 0 for other text."""


def pieces(text: str, split: str) -> list[str]:
    """Cut plain text. Blank lines part its paragraphs, and where it has none, each line is one."""
    if split not in ("line", "paragraph"):
        return [text]
    parts = list(_between(_BLANK_LINES, text)) if split == "paragraph" else []
    return parts if len(parts) > 1 else list(_between(_LINE_FEED, text))


def _between(separator: re.Pattern[str], text: str) -> Iterator[str]:
    """Yield the parts that are not blank, one by one, since `split` would hold the GIL for all of a large text."""
    start = 0
    for found in separator.finditer(text):
        if not _is_blank(part := text[start : found.start()]):
            yield part.strip("\n")
        start = found.end()
    if not _is_blank(part := text[start:]):
        yield part.strip("\n")


def split_records(documents: Documents, file: OpenFile) -> Documents:
    """Cut each record's text as the settings ask. Its parts share its metadata, and an empty record stays."""
    if file.settings.split not in ("line", "paragraph"):
        return documents
    parts = [pieces(text, file.settings.split) or [""] for text in documents.texts]
    records = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    metadata = {name: labels.take(records) for name, labels in documents.metadata.items()}
    return Documents([text for part in parts for text in part], metadata)


def outlined(paragraphs: Sequence[Paragraph], file: OpenFile, metadata: Mapping[str, str] | None = None) -> Documents:
    """Return the documents of a file whose paragraphs and headings are known. They all share `metadata`."""
    if file.settings.split in ("", "file"):
        documents = Documents(["\n".join(paragraph.text for paragraph in paragraphs).strip("\n")])
    else:
        documents = _split(paragraphs, file)
    shared = {name: Labels.repeated(value, len(documents.texts)) for name, value in (metadata or {}).items()}
    return Documents(documents.texts, {**shared, **documents.metadata})


def _split(paragraphs: Sequence[Paragraph], file: OpenFile) -> Documents:
    split = file.settings.split
    levels = sorted({paragraph.level for paragraph in paragraphs} - {0})
    if split == "heading" and not levels:
        file.note(_("{file} has no headings, so it is one document."))
    texts: list[str] = []
    paths: list[dict[int, str]] = []
    for path, body in _sections(paragraphs):
        file.monitor.check()
        parts = body if split == "paragraph" else pieces("\n".join(body).strip("\n"), split)
        texts += [part for part in parts if not _is_blank(part)]
        paths += [path] * (len(texts) - len(paths))
    return Documents(texts, {f"heading{level}": Labels.of(path.get(level, "") for path in paths) for level in levels})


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
