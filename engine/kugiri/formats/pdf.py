"""The text layer of a PDF."""

import ctypes
import itertools
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats.decoding import with_line_feeds
from kugiri.formats.open_file import OpenFile, listed, password_protected
from kugiri.formats.outline import Paragraph, outlined
from kugiri.formats.unwrapping import unwrapped
from kugiri.messages import _

_PDFIUM = threading.Lock()
"""PDFium serves one thread at a time, even for different files."""
_SAMPLE_CHARACTERS = 200
_GLYPH_ARTEFACTS = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
} | {0x2: "", 0xFFFE: ""}
"""Radicals and ligatures that stand for the letters which share their glyphs, and PDFium's marks of hyphenation."""


def read_pdf(file: OpenFile) -> Documents:
    pages = [with_line_feeds(page).translate(_GLYPH_ARTEFACTS) for page in _pages(file)]
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise InputError("{file} holds no text; it may be a scan. Run it through OCR first.", file=file.name)
    if blank:
        file.note(_("{file} has pages with no text, which may be scans. See page {pages}."), pages=listed(blank))
    return outlined(list(map(Paragraph, unwrapped("\n".join(pages).split("\n")))), file)


def _pages(file: OpenFile) -> Iterator[str]:
    import pypdfium2

    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(file.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise password_protected(file.name) from None
            raise
        with closing(document):
            for number in range(len(document)):
                file.monitor.progress(number / len(document))
                with closing(document[number]) as page:
                    text = page.get_textpage()
                    yield _vertical_text(page, text) if _is_vertical(text) else text.get_text_range()


def _is_vertical(text: Any) -> bool:
    """Tell whether most characters are full-width and stand below the one before."""
    from pypdfium2 import raw

    first = max(0, text.count_chars() - _SAMPLE_CHARACTERS) // 2
    places = [
        at for at in range(first, text.count_chars())[:_SAMPLE_CHARACTERS] if not raw.FPDFText_IsGenerated(text, at)
    ]
    downward = sum(
        _is_below(text, before, at) and unicodedata.east_asian_width(_character(text, at)) in "WF"
        for before, at in itertools.pairwise(places)
    )
    return downward > len(places) / 2


def _vertical_text(page: Any, text: Any) -> str:
    """Return a line for each column, in the order of drawing. PDFium would sort the columns from left to right."""
    from pypdfium2 import raw

    def address(pointer: Any) -> int | None:
        return ctypes.cast(pointer, ctypes.c_void_p).value

    drawn = {address(piece.raw): order for order, piece in enumerate(page.get_objects())}
    places = [at for at in range(text.count_chars()) if not raw.FPDFText_IsGenerated(text, at)]
    places.sort(key=lambda at: drawn.get(address(raw.FPDFText_GetTextObject(text, at)), 0))
    pieces = [_character(text, places[0])]
    for before, at in itertools.pairwise(places):
        pieces += ["\n" * _begins_column(text, before, at), _character(text, at)]
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(text: Any, at: int) -> str:
    from pypdfium2 import raw

    return chr(raw.FPDFText_GetUnicode(text, at) or 0xFFFD)


def _step(text: Any, before: int, at: int) -> tuple[float, float]:
    """Return how far a character lies to the side of another and below it, in their own size."""
    (left, bottom, right, top), (next_left, next_bottom, next_right, next_top) = (
        text.get_charbox(place, loose=True) for place in (before, at)
    )
    size = max(right - left, top - bottom, next_right - next_left, next_top - next_bottom) or 1
    return abs(next_left - left) / size, (top - next_top) / size


def _is_below(text: Any, before: int, at: int) -> bool:
    aside, down = _step(text, before, at)
    return down > aside


def _begins_column(text: Any, before: int, at: int) -> bool:
    aside, down = _step(text, before, at)
    return aside > 1 or down < -1
