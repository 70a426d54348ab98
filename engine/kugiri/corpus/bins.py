"""Cuts a column of numbers into ranges, and one of dates into periods."""

import bisect
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from itertools import pairwise

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.corpus.dates import FIELD_ORDERS, moment
from kugiri.corpus.filters import loose
from kugiri.corpus.ordering import best_readings, read_numbers
from kugiri.errors import InputError

MOST_BINS = 1000
PERIODS: dict[str, Callable[[datetime], str]] = {
    "year": lambda day: f"{day.year:04}",
    "quarter": lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
    "month": lambda day: f"{day.year:04}-{day.month:02}",
    "week": lambda day: "{:04}-W{:02}".format(*day.isocalendar()),
    "day": lambda day: day.date().isoformat(),
}
"""How each names a day. The names sort in time."""

_ZONE = re.compile(r"(\d:\d\d(?:\.\d+)?(?: ?[ap]m)?) ?(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?")
_RUN_TOGETHER = re.compile(r"^([12]\d{3})([01]\d)([0-3]\d)$")
_YEAR_2000 = re.compile(r"(?<!:)00|平成|h ?12")
_MULTIPLIER = re.compile(r"[kmb]n?$|[mb]illion|thousand|[千万億萬亿천만억]")
_UNIT = re.compile(r"(?<=\d) ?[^\W\d_]+\.?$")


def numbers_of(values: Sequence[str]) -> Floats:
    """Return each value as a number, or NaN. Only the commonest unit is left aside: 2 kg is not less than 500 g."""
    texts = list(map(loose, values))
    units = [found[0] if (found := _UNIT.search(text)) else "" for text in texts]
    counts = Counter(unit.strip() for unit in units)
    usual = max(filter(None, counts), key=counts.__getitem__, default="")
    if counts[""] and _MULTIPLIER.match(usual):
        usual = ""
    numbers = read_numbers(
        [text.removesuffix(unit) if unit.strip() == usual else text for text, unit in zip(texts, units, strict=True)]
    )
    floats = np.array([np.nan if number is None else float(number) for number in numbers], float)
    return np.where(np.isfinite(floats), floats, np.nan)


def equal_edges(numbers: Floats, count: int) -> list[float]:
    """Return where ranges of equal width meet. Whole numbers get ranges of whole numbers."""
    low, high = float(numbers.min()), float(numbers.max())
    if are_whole(numbers):
        width = math.ceil((high - low + 1) / count)
        return [low + width * step for step in range(1, count) if low + width * step <= high]
    if not 0 < (gap := high / count - low / count) < math.inf:
        return []
    return [round(low + gap * step, 3 - math.floor(math.log10(gap))) for step in range(1, count)]


def quantile_edges(numbers: Floats, documents: Array, count: int) -> list[float]:
    """Return the edges that share the documents most evenly. Equal numbers stay together, so there may be fewer."""
    distinct, places = np.unique(numbers, return_inverse=True)
    below = np.cumsum(np.bincount(places, documents))[:-1]
    shares = documents.sum() * np.arange(1, count * bool(len(below))) / count
    return sorted({float(distinct[np.abs(below - share).argmin() + 1]) for share in shares})


def are_whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def ranges_of(numbers: Floats, edges: Sequence[float], *, whole: bool) -> list[tuple[int, str] | None]:
    """Return the place and name of each number's range. An edge belongs to the range that it begins."""
    if whole:
        inner = [
            _written(low) if low == high - 1 else f"{_written(low)}–{_written(high - 1)}"
            for low, high in pairwise(edges)
        ]
        names = [f"≤{_written(edges[0] - 1)}", *inner]
    else:
        names = [f"<{_written(edges[0])}", *(f"{_written(low)}–<{_written(high)}" for low, high in pairwise(edges))]
    ranges = list(enumerate([*names, f"≥{_written(edges[-1])}"]))
    return [None if math.isnan(number) else ranges[bisect.bisect_right(edges, number)] for number in numbers.tolist()]


def periods_of(values: Sequence[str], period: str, date_order: str, column: str) -> list[tuple[int, str] | None]:
    """Return the place and name of each date's period. With no `date_order`, the dates must show it."""
    days = [_RUN_TOGETHER.sub(r"\1-\2-\3", _ZONE.sub(r"\1", loose(value))) for value in values]
    parsers = [partial(_period, period=period, order=order) for order in ([date_order] if date_order else FIELD_ORDERS)]
    names, *others = best_readings(days, parsers) or [[None] * len(values)]
    for other in others:
        if unsure := [value for value, one, another in zip(values, names, other, strict=True) if one != another]:
            raise InputError(
                "The dates of {name} do not show whether the day or the month comes first, as in {value}. "
                "Choose the date order: dmy, mdy or ymd.",
                name=column,
                value=unsure[0],
            )
    places = {name: place for place, name in enumerate(sorted(set(filter(None, names))))}
    return [(places[name], name) if name else None for name in names]


def _period(value: str, period: str, order: str) -> str | None:
    day = moment(value, order)
    # A bare time or month is given a year only so that it sorts.
    if not day or day.year == 1 or (day.year == 2000 and not _YEAR_2000.search(value)):
        return None
    return PERIODS[period](day)


def _written(number: float) -> str:
    return f"{number + 0:.15g}"
