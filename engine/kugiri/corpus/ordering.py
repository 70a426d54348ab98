"""The order of a metadata column's values."""

import heapq
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import regex

from kugiri.arrays import Ints
from kugiri.corpus.dates import FIELD_ORDERS, moment
from kugiri.threads import blocks

NO_VALUE = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "<na>"}
"""How programs and people write that there is no value, case-folded."""
_SAMPLE = 200
_SORTED_AT_ONCE = 1 << 14
_CURRENCY = r"[$¢-¥₠-₿%円元 ]*"
_NUMBERS = {
    point: re.compile(
        rf"(?P<sign>[-−△▲(]?){_CURRENCY}(?P<inner_sign>[-−+]?)(?=[{point}]?\d)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?:[{group}' ]\d{{2,3}})*[{group}' ]\d{{3}}|\d*)(?:[{point}](?P<fraction>\d*))?"
        rf"(?P<exponent>e[-+]?\d{{1,3}})?{_CURRENCY}\)?"
    )
    for point, group in (".,", ",.")
}
"""By decimal mark."""
_FIGURES = re.compile(r"(\d+)")
_HAN = regex.compile(r"\p{Han}")

_Parser = Callable[[str], Any]


def value_ranks(values: Sequence[str]) -> Ints:
    """Return each value's place when the column is sorted. `values` are distinct and in order of appearance.

    Numbers or dates come first if most values are such, then other text, then missing values.
    """
    folded = [unicodedata.normalize("NFKC", value).strip().casefold() for value in values]
    present = [at for at, value in enumerate(folded) if value not in NO_VALUE]
    missing = sorted((at for at, value in enumerate(folded) if value in NO_VALUE), key=lambda at: not folded[at])
    keys = _quantities([folded[at] for at in present])
    quantities = {at: key for at, key in zip(present, keys, strict=True) if key is not None}
    met: dict[str, int] = {}
    texts = {at: _natural_key(folded[at], met) for at in present if at not in quantities}
    order = [*_by_key(quantities), *_by_key(texts), *missing]
    return np.argsort(np.array(order, np.int32)).astype(np.int32)


def read_numbers(values: Sequence[str]) -> list[Decimal | None]:
    """Read folded values with the decimal mark that fits most of them. If fewer than half are numbers, none is."""
    readings = best_readings(values, [partial(_number, point=point) for point in _NUMBERS])
    return readings[0] if readings else [None] * len(values)


def _quantities(values: Sequence[str]) -> list[Any]:
    """Return each value's sort key as a number or a date, by the one spelling that fits most of them, or None."""
    if (numbers := read_numbers(values)).count(None) < len(values):
        return numbers
    dates = best_readings(values, [partial(moment, order=order) for order in FIELD_ORDERS])
    if any(_sequence(reading) != _sequence(dates[0]) for reading in dates[1:]):
        return [None if key is None else 0 for key in dates[0]]  # day or month first? They stay as they came
    return dates[0] if dates else [None] * len(values)


def best_readings(values: Sequence[str], parsers: Sequence[_Parser]) -> list[list[Any]]:
    """Return the readings of the parsers that understand the most values, if that is half of them or more."""
    sample = values[:: len(values) // _SAMPLE + 1]
    likely = [parse for parse in parsers if 2 * sum(parse(value) is not None for value in sample) >= len(sample)]
    readings = [list(map(parse, values)) for parse in likely]
    fewest = min((reading.count(None) for reading in readings), default=0)
    return [reading for reading in readings if reading.count(None) == fewest]


def _sequence(keys: Sequence[Any]) -> list[int]:
    return _by_key({at: key for at, key in enumerate(keys) if key is not None})


def _by_key(keys: Mapping[int, Any]) -> list[int]:
    """Sort short runs and merge them, since one sort of a million values would hold the GIL for seconds."""
    places = list(keys)
    runs = [sorted(places[start:stop], key=keys.__getitem__) for start, stop in blocks(len(places), _SORTED_AT_ONCE)]
    return list(heapq.merge(*runs, key=keys.__getitem__))


def _number(value: str, point: str) -> Decimal | None:
    found = _NUMBERS[point].fullmatch(value)
    if not found:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    # (3) numbers an item, but (3.00) and (1,200) are an accountant's losses.
    is_item = found["sign"] == "(" and value[1:-1].isdecimal()
    negative = (found["sign"] and not is_item) or found["inner_sign"] in ("-", "−")
    return Decimal(f"{'-' if negative else ''}0{whole}.{found['fraction'] or ''}{found['exponent'] or ''}")


def _natural_key(value: str, met: dict[str, int]) -> str:
    """Figures sort by value and letters by the alphabet. Kanji have no order without a reading, so they keep theirs."""
    key = ""
    for place, piece in enumerate(_FIGURES.split(value)):
        if place % 2:
            figures = str(Decimal(piece))
            key += f"{len(figures):08x}{figures}"
        elif not piece.isascii() and _HAN.search(piece):
            key += f"1{met.setdefault(piece, len(met)):08x}"
        else:
            key += f"0{unicodedata.normalize('NFD', piece)}\0"
    return key
