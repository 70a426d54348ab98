"""Word documents, as they read with every tracked change accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats.archives import ZIP_MAGIC, open_zip
from kugiri.formats.open_file import OpenFile
from kugiri.formats.outline import Paragraph, outlined
from kugiri.messages import _

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNREAD = {_W + "del", _W + "moveFrom", _W + "rt", _W + "pPr", _FALLBACK}
"""Deleted text, ruby, a paragraph's properties, and the second copy of a text box."""
_SIGNS = {_W + "tab": "\t", _W + "br": "\n", _W + "cr": "\n", _W + "noBreakHyphen": "-"}
_ASIDES = (_W + "footnoteReference", _W + "endnoteReference", _W + "commentReference")
_HEADING_STYLE = re.compile(r"heading (\d)", re.IGNORECASE)


def read_docx(file: OpenFile) -> Documents:
    import docx

    if not file.data.startswith(ZIP_MAGIC):
        raise InputError(
            "{file} is protected by a password, or is not in Word's .docx format. Save it as a plain .docx file.",
            file=file.name,
        )
    open_zip(file.data, file.name).close()
    document = docx.Document(io.BytesIO(file.data))
    body = document.element.body
    if next(body.iter(*_ASIDES), None) is not None:
        file.note(_("The footnotes, endnotes and comments of {file} were left out."))
    levels = {
        style.style_id: int(heading[1])
        for style in document.styles
        if (heading := _HEADING_STYLE.fullmatch(style.name or ""))
    }
    paragraphs = []
    for element in _paragraphs(body):
        file.monitor.check()
        text = "".join(_text(element))
        paragraphs.append(Paragraph(text, levels.get(element.style, 0) if text.strip() else 0))
    return outlined(paragraphs, file)


def _paragraphs(element: Any) -> Iterator[Any]:
    """Yield the paragraphs in order, with those of tables and text boxes, which `Document.paragraphs` omits."""
    for child in element:
        if child.tag == _W + "p":
            yield child
        if child.tag not in _UNREAD:
            yield from _paragraphs(child)


def _text(element: Any) -> Iterator[str]:
    """Yield a paragraph's own text, with its insertions and fields, which `Paragraph.text` omits."""
    for child in element:
        if child.tag == _W + "t":
            yield child.text or ""
        elif child.tag in _SIGNS:
            yield _SIGNS[child.tag]
        elif child.tag not in _UNREAD and child.tag != _W + "p":
            yield from _text(child)
