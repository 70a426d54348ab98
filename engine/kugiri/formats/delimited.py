"""Tables whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence

from kugiri.corpus.documents import Documents
from kugiri.formats.open_file import OpenFile, listed
from kugiri.formats.tabular import read_grid
from kugiri.messages import _

_SEPARATORS = "\t,;|"
_EXCEL_SEPARATOR = re.compile(r'"?sep=([\t,;|])"?\s*', re.IGNORECASE)
_SAMPLE_LINES = 300

csv.field_size_limit(2**31 - 1)  # a cell may hold a book


def read_delimited(file: OpenFile) -> Documents:
    lines = file.lines()
    sample = list(itertools.islice(lines, _SAMPLE_LINES))
    usual = "\t" if file.found.format == "tsv" else ","
    if sample and (declared := _EXCEL_SEPARATOR.fullmatch(sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = _separator(sample, usual)
    odd: list[tuple[int, int]] = []
    rows = _rows(itertools.chain(sample, lines), separator or usual, odd, padded=_is_padded(sample, separator))
    documents = read_grid(rows if separator else ([usual.join(row)] for row in rows), file)
    if odd:
        file.note(
            _("{file} has quotation marks that do not enclose a cell, which were kept as text. See {places}."),
            places=listed([_("row {row}, column {column}").format(row=row, column=column) for row, column in odd]),
        )
    return documents


def _separator(sample: Sequence[str], usual: str) -> str:
    """Return the separator that gives most rows one width, or nothing if the table has a single column."""

    def fit(separator: str) -> tuple[int, bool, bool, int]:
        odd: list[tuple[int, int]] = []
        widths = [len(row) for row in _rows(sample, separator, odd, _is_padded(sample, separator)) if row]
        parted = Counter(width for width in widths if width > 1)
        if not parted or (widths[0] == 1 and parted.total() < len(widths) / 2):
            return 0, False, False, 0
        width, count = parted.most_common(1)[0]
        if widths[0] == 1 and count < 0.5 * len(widths):
            return 0, False, False, 0
        return count + parted.total() - len(odd), separator == "\t", separator == usual, width

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best][-1] else ""


def _is_padded(sample: Sequence[str], separator: str) -> bool:
    """Tell whether the writer put a space after each separator, as people do who type a table."""
    first = next((line for line in sample if separator in line), "")
    spaced = first.count(separator + " ") == first.count(separator)
    return (
        bool(separator) and spaced and not any(re.search(f'{re.escape(separator)}"[^",;\n]', line) for line in sample)
    )


def _rows(lines: Iterable[str], separator: str, odd: list[tuple[int, int]], padded: bool) -> Iterator[list[str]]:
    """Yield the rows. One whose quotes do not pair is a single line, and its row and column are added to `odd`.

    Left to itself, `csv` would drop such quotes, or let one of them swallow the rows that follow.
    """
    source, again = iter(lines), deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    number = 0
    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True):
                number += 1
                taken.clear()
                yield row
            return
        except csv.Error:
            number += 1
            row, column = _literal_cells(taken[0].removesuffix("\n"), separator)
            odd.append((number, column))
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            yield row


def _literal_cells(line: str, separator: str) -> tuple[list[str], int]:
    """Return a line's cells, unquoting those that are well quoted, and the first column that is not."""
    end = re.escape(separator)
    cells = re.findall(f'(?:"((?:[^"]|"")*+)" *|([^{end}]*)){end}', line + separator)
    column = next((number for number, (_quoted, bare) in enumerate(cells, 1) if bare.startswith('"')), 1)
    return [bare or quoted.replace('""', '"') for quoted, bare in cells], column
