"""Dates and times as people spell them."""

import re
from datetime import datetime, timedelta

FIELD_ORDERS = ("dmy", "mdy", "ymd")
"""The ways to read a date such as 01/02/03. A year of four digits or a month's name leaves fewer."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_FILLER = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?<=\d)(?:st|nd|rd|th)\b|\(.\)"
)
_TIME = re.compile(
    r"t?(?P<before>午前|午後)? ?(?P<hour>\d\d?)[:時](?P<minute>\d\d)分?(?::?(?P<second>\d\d(?:\.\d+)?)秒?)?"
    r" ?(?P<after>[ap]m|午前|午後)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+]\d\d?)(?::?(?P<zone_minutes>\d\d))?)?"
)
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "s": 1925, "h": 1988, "r": 2018}
"""The year before each Japanese era's first."""
_ERA = re.compile(rf"({'|'.join(_ERAS)}) ?(\d\d?|元)(?=年|[./]\d\d?[./])")
_SEPARATORS = re.compile(r"[-/., 年月日년월일]+")
_LONGEST = 60


def moment(value: str, order: str) -> datetime | None:
    """Return the moment that a case-folded value names, reading bare figures in the given order, or None."""
    if len(value) > _LONGEST:
        return None
    time = _TIME.search(value)
    rest = value.replace(time[0], " ") if time else value
    rest = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), _FILLER.sub(" ", rest))
    fields = list(filter(None, _SEPARATORS.split(rest)))
    try:
        day = datetime.min + timedelta(1) if time and not fields else _day(fields, order)
        return day + _time_of_day(time) if day and time else day
    except (ValueError, OverflowError):
        return None


def _day(fields: list[str], order: str) -> datetime | None:
    names = [field for field in fields if _MONTH.fullmatch(field)]
    figures = [field for field in fields if field.isdecimal()]
    if (not names and not figures) or len(names) > 1 or len(names) + len(figures) < len(fields):
        return None
    if names:
        return _named_day(_MONTHS.index(names[0][:3]) + 1, figures)
    if len(figures[0]) == 4:
        order = "ymd"[: max(2, len(figures))]
    elif len(figures[-1]) == 4:
        order = "my" if len(figures) == 2 else order.replace("ymd", "")
    if len(order) != len(figures):
        return None
    parts = dict(zip(order, figures, strict=True))
    return datetime(_year(parts["y"]), int(parts["m"]), int(parts.get("d", 1)))


def _named_day(month: int, figures: list[str]) -> datetime | None:
    """A month without a year sorts within a leap year."""
    year = next((figure for figure in figures if len(figure) == 4), figures[1] if len(figures) == 2 else "2000")
    days = [figure for figure in figures[:2] if len(figure) <= 2] or ["1"]
    return datetime(_year(year), month, int(days[0])) if len(figures) <= 2 else None


def _year(figures: str) -> int:
    """Two digits mean 1930 to 2029, as in Excel."""
    return int(figures) if len(figures) > 2 else 1930 + (int(figures) - 30) % 100


def _time_of_day(time: re.Match[str]) -> timedelta:
    hour = int(time["hour"])
    if half := time["before"] or time["after"]:
        hour = hour % 12 + 12 * (half in ("pm", "午後"))
    zone = time["zone"] or "+0"
    offset = timedelta(hours=int(zone), minutes=int(zone[0] + (time["zone_minutes"] or "0")))
    return timedelta(hours=hour, minutes=int(time["minute"]), seconds=float(time["second"] or 0)) - offset
