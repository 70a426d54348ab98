"""Finds the rows at the foot of a table that are no records: totals, and notes on the source."""

import math
import re
from collections.abc import Sequence

import numpy as np

from kugiri.formats.header import FIGURE, folded
from kugiri.labels import Labels

_TOTAL = re.compile(
    r"((grand |sub-?)?total(s|e)?|sum(me)?|gesamt(summe)?|totaal|итого|всего"
    r"|[合総小]? ?計|[合总]计|總計|합계|총계|รวม) ?:?"
)
_NOTE = re.compile(r"((sources?|notes?|quelle|出典|出所|資料|注\d?|来源) ?[:)]|※).+")


def footer_labels(texts: Sequence[str], columns: Sequence[Labels]) -> list[str]:
    """Return what each such row calls itself. The first row is always a record."""
    labels = []
    for row in range(len(texts) - 1, 0, -1):
        cells = [cell for cell in (texts[row].strip(), *(column[row] for column in columns)) if cell]
        words = [cell for cell in cells if not FIGURE.fullmatch(cell)]
        if len(words) != 1:
            break
        is_total = len(cells) > 1 and _TOTAL.fullmatch(folded(words[0]))
        if words[0] == texts[row].strip():  # it could be an answer, or the last entry of a word list
            is_footer = bool(is_total) and any(_sums_up(column, row) for column in columns)
        else:
            is_footer = bool(is_total or (len(cells) == 1 and _NOTE.match(folded(words[0]))))
        if not is_footer:
            break
        labels.append(words[0])
    return labels[::-1]


def _sums_up(column: Labels, row: int) -> bool:
    numbers = np.array([_number(value) for value in column.values])[column.codes[: row + 1]]
    return row > 1 and numbers[row] != 0 and math.isclose(numbers[:row].sum(), numbers[row], rel_tol=1e-4)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ""))
    except ValueError:
        return 0.0
