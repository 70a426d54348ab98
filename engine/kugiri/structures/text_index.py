"""What an index of one text answers, and the plain kind: the text beside its suffix array (Manber and Myers 1993)."""

import bisect
from typing import NamedTuple, Protocol

from kugiri.arrays import Ints, Symbols
from kugiri.monitor import Monitor


class TextIndex(Protocol):
    """A row is a suffix's rank. Symbol 0 ends each document, and so the text; no pattern holds it."""

    def rows(self, pattern: list[int]) -> range:
        """Return the rows that begin with a pattern. Their number is its count."""

    def locate(self, rows: range, monitor: Monitor) -> Ints:
        """Return the position of each row."""

    def extract(self, start: int, end: int) -> Symbols: ...


class PlainIndex(NamedTuple):
    text: Symbols
    suffixes: Ints

    def rows(self, pattern: list[int]) -> range:
        def prefix(position: int) -> list[int]:
            return self.text[position : int(position) + len(pattern)].tolist()

        first = bisect.bisect_left(self.suffixes, pattern, key=prefix)
        return range(first, bisect.bisect_right(self.suffixes, pattern, first, key=prefix))

    def locate(self, rows: range, monitor: Monitor) -> Ints:
        return self.suffixes[rows.start : rows.stop]

    def extract(self, start: int, end: int) -> Symbols:
        return self.text[start:end]
