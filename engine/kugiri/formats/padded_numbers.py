"""The leading zeros that an .xlsx number format shows, as in `007` or a postal code. calamine gives only the number."""

import posixpath
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from kugiri.formats.xml_tree import Element
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from zipfile import ZipFile

_PADDING = re.compile(r"(?:\[[<>=].*;)?(0[0 -]*0)(?:;.*)?")
"""Excel's own format for Japanese postal codes begins with conditions for shorter ones."""
_STYLES = "xl/styles.xml"


def padded_cells(book: "ZipFile", sheet: str, monitor: Monitor) -> dict[int, list[tuple[int, str]]]:
    """Return, by row, the column and the pattern of each cell with such a format. Most workbooks have none."""
    from lxml import etree

    patterns = _patterns(_part(book, _STYLES)) if _STYLES in book.namelist() else {}
    cells = defaultdict(list)
    if patterns:
        with book.open(_sheet_path(book, sheet)) as stream:
            for _event, row in etree.iterparse(stream, tag="{*}row", resolve_entities=False):
                monitor.check()
                for cell in row:
                    if cell.get("s") in patterns and cell.get("t", "n") == "n" and cell.get("r"):
                        number, column = _place(cell.get("r"))
                        cells[number].append((column, patterns[cell.get("s")]))
                row.clear()
    return cells


def padded(number: str, pattern: str) -> str:
    """Return a whole number as a pattern such as `000-0000` shows it."""
    if not number.isdecimal():
        return number
    extra = max(0, len(number) - pattern.count("0"))
    digits = iter(number[extra:].zfill(pattern.count("0")))
    return number[:extra] + "".join(next(digits) if sign == "0" else sign for sign in pattern)


def _patterns(styles: Element) -> dict[str, str]:
    """Return the pattern of each cell style that pads."""
    formats = {
        each.get("numFmtId"): found[1]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if (found := _PADDING.fullmatch(re.sub(r'["\\]', "", each.get("formatCode", ""))))
    }
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): formats[each] for number, each in enumerate(used) if each in formats}


def _sheet_path(book: "ZipFile", name: str) -> str:
    sheet = next(each for each in _part(book, "xl/workbook.xml").iter("{*}sheet") if each.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = next(each.get("Target") for each in _part(book, "xl/_rels/workbook.xml.rels") if each.get("Id") == link)
    return str(posixpath.join("/xl", target)).lstrip("/")


def _part(book: "ZipFile", path: str) -> Element:
    from lxml import etree

    return etree.fromstring(book.read(path), etree.XMLParser(resolve_entities=False))


def _place(reference: str) -> tuple[int, int]:
    """Return the row and column of `B3`, from 0."""
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(reference[len(letters) :]) - 1, column - 1
