"""Plain text, which may have KH Coder's or Markdown's headings, or Aozora Bunko's markup."""

import re
from dataclasses import replace

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats import aozora
from kugiri.formats.delimited import read_delimited
from kugiri.formats.header import folded
from kugiri.formats.open_file import OpenFile, listed
from kugiri.formats.outline import Paragraph, outlined, pieces
from kugiri.messages import _, ngettext

_KH_OPENING = re.compile(r"<[Hh][1-5]>")
_KH_HEADING = re.compile(r"\s*<H([1-5])>(.*)</H\1>\s*", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_FENCE = "```"
_HEADER_LENGTH = 1 << 16


def read_text(file: OpenFile) -> Documents:
    text, markup = file.text(), file.settings.aozora
    if _is_table(text, file.settings.text):
        file.found.format = "tsv"
        return read_delimited(file)
    if markup == "remove" or (not markup and aozora.is_aozora(text)):
        work = aozora.read_work(text)
        return outlined(work.paragraphs, file, work.metadata)
    if not markup and "＃" in text:
        _note_editorial_notes(text, file)
    if "<" in text and _KH_OPENING.search(text) and (documents := _read_headed(text, file)) is not None:
        return documents
    if file.settings.split == "heading":
        return outlined(_markdown_paragraphs(text), file)
    return Documents(pieces(text, file.settings.split))


def _is_table(text: str, column: str) -> bool:
    """Excel saves its tab-separated tables as .txt. One is meant if its header has the text column that was set."""
    cells = text[:_HEADER_LENGTH].partition("\n")[0].split("\t")
    return bool(column) and len(cells) > 1 and folded(column) in (folded(cell.strip('"')) for cell in cells)


def _note_editorial_notes(text: str, file: OpenFile) -> None:
    if count := sum(1 for _note in aozora.NOTE.finditer(text)):
        message = ngettext(
            "{file} has {count} editorial note in ［＃…］, which was kept. The Aozora Bunko setting can remove it.",
            "{file} has {count} editorial notes in ［＃…］, which were kept. The Aozora Bunko setting can remove them.",
            count,
        )
        file.note(message, count=count)


def _read_headed(text: str, file: OpenFile) -> Documents | None:
    """Read a text with KH Coder's headings, in which each line is a paragraph. Return None if no line is a heading."""
    paragraphs, mixed = [], []
    for number, line in enumerate(text.split("\n"), 1):
        heading = _KH_HEADING.fullmatch(line)
        paragraphs.append(Paragraph(heading[2], int(heading[1])) if heading else Paragraph(line))
        if not heading and _KH_OPENING.search(line):
            mixed.append(number)
    if not (count := sum(paragraph.level > 0 for paragraph in paragraphs)):
        return None
    # A stray tag further down, as in a quoted web page, does not show that the file was prepared for KH Coder.
    if not file.settings.split and not mixed and _KH_OPENING.match(text.lstrip()):
        file.found.split = "paragraph"
        file.note(_("{file} begins with a heading, so each paragraph is a document and the headings are columns."))
        file = replace(file, settings=replace(file.settings, split="paragraph"))
    is_whole = file.settings.split in ("", "file")
    if mixed and not is_whole:
        raise InputError(
            "In {file}, a heading is unclosed or shares its line with other text. See line {lines}, "
            "and give each heading a line of its own.",
            file=file.name,
            lines=listed(mixed),
        )
    if is_whole:
        message = ngettext(
            "{file} has {count} heading. Split it by heading or paragraph to make a column of it.",
            "{file} has {count} headings. Split it by heading or paragraph to make columns of them.",
            count,
        )
        file.note(message, count=count)
    return outlined(paragraphs, file)


def _markdown_paragraphs(text: str) -> list[Paragraph]:
    paragraphs, fenced = [], False
    for line in text.split("\n"):
        fenced ^= line.startswith(_FENCE)
        heading = None if fenced else _MARKDOWN_HEADING.fullmatch(line)
        paragraphs.append(Paragraph(heading[2], len(heading[1])) if heading else Paragraph(line))
    return paragraphs
