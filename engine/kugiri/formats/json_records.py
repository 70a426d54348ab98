"""JSON Lines, and JSON that holds records."""

import itertools
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from kugiri.corpus.documents import Documents
from kugiri.errors import InputError
from kugiri.formats import limits
from kugiri.formats.header import folded
from kugiri.formats.open_file import OpenFile, listed
from kugiri.formats.tabular import read_grid, read_mappings
from kugiri.messages import _
from kugiri.monitor import Monitor

_VALUE_START = re.compile(r"[^\s,\x1e\x1a\ufeff]")
_ESCAPE = re.compile(r"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")
"""Its group matches half of a surrogate pair, as programs leave it that shorten text in the middle of an emoji."""


class _Parser:
    """Keeps the spelling of numbers, and takes NaN as missing."""

    def __init__(self, file: OpenFile) -> None:
        self._file = file
        self._mended_lines: list[int] = []
        pause = partial(_pause, file.monitor)  # A method would make a cycle, which keeps the file's bytes alive.
        self._decoder = json.JSONDecoder(
            object_hook=pause, parse_int=str, parse_float=str, parse_constant=lambda _name: None, strict=False
        )

    def values(self, text: str, first_line: int = 1) -> Iterator[Any]:
        """Yield the values that follow one another in the text."""
        text, end = self._mended(text, first_line) if "\\u" in text else text, 0
        while start := _VALUE_START.search(text, end):
            try:
                value, end = self._decoder.raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                place = min(error.pos, len(text.rstrip()))
                raise InputError(
                    "{file} is not valid JSON at line {line}, column {column}. Mend or remove what stands there.",
                    file=self._file.name,
                    line=first_line + text.count("\n", 0, place),
                    column=place - text.rfind("\n", 0, place),
                ) from None
            except RecursionError:
                raise limits.too_deep(self._file.name) from None
            yield value

    def note_mends(self) -> None:
        if self._mended_lines:
            self._file.note(
                _("{file} has halves of characters, which now read \ufffd. See line {lines}."),
                lines=listed(list(dict.fromkeys(self._mended_lines))),
            )

    def _mended(self, text: str, line: int) -> str:
        pieces, done = [], 0
        for escape in _ESCAPE.finditer(text):
            if escape[1]:
                line += text.count("\n", done, escape.start())
                self._mended_lines.append(line)
                pieces += [text[done : escape.start()], "\ufffd"]
                done = escape.end()
        return "".join([*pieces, text[done:]])


def _pause(monitor: Monitor, value: Any) -> Any:
    """Being Python code, this lets other threads run while one large array is parsed."""
    monitor.check()
    return value


def read_json_lines(file: OpenFile) -> Documents:
    """Read a value a line. A file whose first line is no whole value is JSON under another name."""
    parser = _Parser(file)
    values: list[Any] = []
    for number, line in enumerate(itertools.islice(file.lines(), file.row_limit), 1):
        try:
            values += list(parser.values(line, number)) or [None]
        except InputError:
            if any(values):
                raise
            return read_json(file)
    parser.note_mends()
    return _documents(values, file)


def read_json(file: OpenFile) -> Documents:
    parser = _Parser(file)
    values = list(parser.values(file.text()))
    parser.note_mends()
    return _documents(values, file)


def _documents(values: list[Any], file: OpenFile) -> Documents:
    if len(present := [value for value in values if value is not None]) == 1:
        values = _records_in(present[0], file)
    values = values[: file.row_limit]
    if all(isinstance(value, list | None) for value in values):
        return read_grid(([_cell(cell, file) for cell in value or []] for value in values), file)
    return read_mappings([_cells(value, file) for value in values], file)


def _records_in(value: Any, file: OpenFile) -> list[Any]:
    """Return the records of a file's only value, in the shapes that web services and pandas write."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    wanted = folded(file.settings.text or "text")
    if any(folded(key) == wanted and isinstance(inner, str) for key, inner in value.items()):
        return [value]
    if columns := _columns(value):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    if arrays := dict(_record_arrays(value)):
        name = max(arrays, key=lambda name: len(arrays[name]))
        file.note(_("The records of {file} were taken from its array {name}."), name=name)
        return arrays[name]
    if len(value) > 1 and all(isinstance(inner, dict) for inner in value.values()):
        return [{"key": key} | inner for key, inner in value.items()]
    return [value]


def _columns(value: dict[str, Any]) -> list[list[Any]]:
    """Return the object's values if they are equally long columns, as arrays or by row number."""
    columns = [
        list(inner.values()) if isinstance(inner, dict) and all(map(str.isdecimal, inner)) else inner
        for inner in value.values()
    ]
    are_columns = all(
        isinstance(column, list) and column and isinstance(column[0], str | bool | None) for column in columns
    )
    return columns if are_columns and len(set(map(len, columns))) == 1 else []


def _record_arrays(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, inner in value.items():
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield prefix + key, inner
        elif isinstance(inner, dict):
            yield from _record_arrays(inner, f"{prefix}{key}.")


def _cells(value: Any, file: OpenFile, prefix: str = "", depth: int = 1) -> dict[str, str]:
    """Return a record's cells. Those of an object inside it are named as `user.name`."""
    if not isinstance(value, dict):
        return {} if value is None else {"text": _cell(value, file)}
    if depth > limits.MAX_NESTING:
        raise limits.too_deep(file.name)
    cells: dict[str, str] = {}
    for key, inner in value.items():
        if isinstance(inner, dict):
            cells |= _cells(inner, file, f"{prefix}{key}.", depth + 1)
        else:
            cells[prefix + key] = inner if isinstance(inner, str) else _cell(inner, file, depth + 1)
    return cells


def _cell(value: Any, file: OpenFile, depth: int = 1) -> str:
    """An array has a line for each of its values."""
    if depth > limits.MAX_NESTING:
        raise limits.too_deep(file.name)
    if isinstance(value, list):
        return "\n".join([_cell(inner, file, depth + 1) for inner in value])
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
