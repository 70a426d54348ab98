"""Rejoins the lines of a printed page, so that no word is cut where a line happened to end."""

import re
import unicodedata
from collections.abc import Sequence

from kugiri.formats.spacing import joint

_MIN_COLUMNS = 30
_FULL_LINE = 0.85
_MIN_SHARE_OF_FULL_LINES = 0.35
_MIN_SHARE_WITH_STOPS = 0.05
_FULL_STOP = re.compile("[.。．।]")
_SENTENCE_END = re.compile(r"[.!?:。．！？：][\"'”’)）」』]*\s*$")


def unwrapped(lines: Sequence[str]) -> list[str]:
    """Return paragraphs. A line runs on if it is full and ends no sentence; verse and lists have few stops."""
    widths = list(map(_columns, lines))
    filled = sorted(filter(None, widths))
    full = max(_MIN_COLUMNS, _FULL_LINE * filled[len(filled) * 9 // 10])
    is_prose = sum(width >= full for width in filled) >= _MIN_SHARE_OF_FULL_LINES * len(filled) and sum(
        bool(_FULL_STOP.search(line)) for line in lines
    ) >= _MIN_SHARE_WITH_STOPS * len(filled)
    paragraphs = [[lines[0].rstrip()]]
    for before, width, line in zip(lines, widths, lines[1:], strict=False):
        if is_prose and width >= full and _runs_on(before, line):
            paragraphs[-1] += [joint(before.rstrip(), line), line.rstrip()]
        else:
            paragraphs.append([line.rstrip()])
    return list(map("".join, paragraphs))


def _columns(line: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in line.strip())


def _runs_on(before: str, line: str) -> bool:
    return bool(line[:1].strip()) and not _SENTENCE_END.search(before)
