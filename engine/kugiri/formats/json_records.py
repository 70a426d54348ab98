"""JSON Lines, and JSON that holds an array of records."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats import limits
from kugiri.formats.open_file import OpenFile, listed
from kugiri.formats.tabular import read_grid, read_records
from kugiri.messages import _

_SPACE = re.compile(r"[\s,\x1e]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _name: None, strict=False)
"""Numbers keep their spelling, and NaN is missing."""


def read_json_lines(file: OpenFile) -> Documents:
    """Read a value a line. A file whose first line is no whole value is JSON under another name."""
    values: list[Any] = []
    escaped = False
    for number, line in enumerate(itertools.islice(file.lines(), file.row_limit), 1):
        escaped = escaped or "\\u" in line
        try:
            values += list(_values(line, file, number)) or [None]
        except InputError:
            if any(values):
                raise
            return read_json(file)
    return _documents(values, file, escaped)


def read_json(file: OpenFile) -> Documents:
    text = file.text()
    return _documents(list(_values(text, file, 1)), file, "\\u" in text)


def _values(text: str, file: OpenFile, first_line: int) -> Iterator[Any]:
    """Yield the values that follow one another in the text."""
    end = 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                "{file} is not valid JSON at line {line}, column {column}. Mend or remove that record.",
                file=file.name,
                line=first_line + text.count("\n", 0, min(error.pos, len(text) - 1)),
                column=error.colno,
            ) from None
        except RecursionError:
            raise limits.too_deep(file.name) from None
        yield value


def _documents(values: list[Any], file: OpenFile, escaped: bool) -> Documents:
    if len(present := [value for value in values if value is not None]) == 1:
        values = _records_in(present[0], file)
    rows = [dict(_cells(value, "", file)) for value in values[: file.row_limit]]
    if escaped:
        _replace_lone_surrogates(rows, file)
    if all(isinstance(value, list) or value is None for value in values):
        return read_grid(([_cell(cell) for cell in value or []] for value in values), file)
    names = list(dict.fromkeys(name for row in rows for name in row))
    return read_records(names, ([row.get(name, "") for name in names] for row in rows), file)


def _records_in(value: Any, file: OpenFile) -> list[Any]:
    """Return the records of a file's only value: an array, an object around one, or a single record."""
    if isinstance(value, list):
        return value
    return [value]


def _cells(value: Any, name: str, file: OpenFile, depth: int = 0) -> Iterable[tuple[str, str]]:
    """Yield a record's cells. Those of an object inside it are named as `user.name`."""
    if depth > limits.MAX_NESTING:
        raise limits.too_deep(file.name)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else key, file, depth + 1)
    elif name or value is not None:
        yield name or "text", _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _replace_lone_surrogates(rows: list[dict[str, str]], file: OpenFile) -> None:
    """Half of an emoji, as programs leave it that shorten text, is no character and cannot be stored."""
    mended = []
    for place, row in enumerate(rows):
        if any(map(_SURROGATE.search, itertools.chain(row, row.values()))):
            rows[place] = {_SURROGATE.sub("\ufffd", name): _SURROGATE.sub("\ufffd", row[name]) for name in row}
            mended.append(place + 1)
    if mended:
        file.note(_("{file} has halves of characters, which now read \ufffd. See record {rows}."), rows=listed(mended))
