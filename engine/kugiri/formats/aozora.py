"""Aozora Bunko's markup: ruby in 《》, notes in ［＃］, a header and a colophon."""

import re
from contextlib import suppress
from typing import NamedTuple

from kugiri.formats.outline import Paragraph

NOTE = re.compile(r"(※)?［＃((?:[^［］\n]|［[^［］\n]*］)*+)］")
"""A note, which may quote another. After ※ it describes a character that Shift_JIS lacks."""

_LEGEND = re.compile(r"^-{10,}\n+[【《［].{0,3000}?^-{10,}$", re.MULTILINE | re.DOTALL)
_COLOPHON = re.compile(r"\n(?:底本[：:]|［＃本文終わり］)")
_RUBY = re.compile(r"｜(?=[^｜《\n]*+《)|《[^《》\n]*+》")
_HEADING = re.compile(r"(?:」は|［＃)([大中小])見出し］")
_HEADING_BLOCK = re.compile(r"［＃ここから([大中小])見出し］\n(.{0,500}?)\n［＃ここで\1見出し終わり］", re.DOTALL)
_LEVELS = "大中小"
_JIS_CODE = re.compile(r"(?:水準|、)\s*([12])-(\d\d?)-(\d\d?)(?!\d)")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})")
_UNKNOWN_CHARACTER = "〓"
_HEADER_LENGTH = 5000
_COLOPHON_LENGTH = 20_000


class Work(NamedTuple):
    paragraphs: list[Paragraph]
    metadata: dict[str, str]


def is_aozora(text: str) -> bool:
    header, colophon = text[:_HEADER_LENGTH], text[-_COLOPHON_LENGTH:]
    return "テキスト中に現れる記号について" in header or ("青空文庫" in colophon and bool(_COLOPHON.search(colophon)))


def read_work(text: str) -> Work:
    """Return the work's own lines, with the title and the author that its header gives."""
    header, body = _parts(text)
    body = _HEADING_BLOCK.sub(lambda block: f"［＃{block[1]}見出し］" + block[2].replace("\n", "　"), body)
    names = [_plain(line).strip() for line in header.split("\n") if line.strip()]
    authors = [name for name in names[1:] if not name.endswith(("訳", "編"))]
    metadata = {"title": names[0], "author": authors[-1] if authors else ""} if names else {}
    return Work([Paragraph(_plain(line), _level(line)) for line in body.split("\n")], metadata)


def _parts(text: str) -> tuple[str, str]:
    if not is_aozora(text):
        return "", text
    if colophon := _COLOPHON.search(text, max(0, len(text) - _COLOPHON_LENGTH)):
        text = text[: colophon.start()]
    if legend := _LEGEND.search(text, 0, _HEADER_LENGTH):
        return text[: legend.start()], text[legend.end() :]
    header, _blank, body = text.lstrip("\n").partition("\n\n")
    return (header, body) if body.strip() and header.count("\n") < 6 else ("", text)


def _level(line: str) -> int:
    heading = _HEADING.search(line)
    return _LEVELS.index(heading[1]) + 1 if heading else 0


def _plain(line: str) -> str:
    """Ruby goes first, since a note may stand for one of its signs."""
    return NOTE.sub(lambda note: _character(note[2]) if note[1] else "", _RUBY.sub("", line))


def _character(description: str) -> str:
    if (code := _UNICODE.search(description)) and not 0xD800 <= int(code[1], 16) <= 0xDFFF:
        return chr(int(code[1], 16))
    if code := _JIS_CODE.search(description):
        plane, row, cell = map(int, code.groups())
        with suppress(ValueError):
            return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004")
    return _UNKNOWN_CHARACTER
