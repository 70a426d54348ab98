"""Where a string occurs in some documents. A count locates nothing, and a page of lines sorts only itself."""

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.index import Index
from kugiri.corpus.positions import CELL, between, by_cell, by_document
from kugiri.corpus.scanning import scanned
from kugiri.corpus.search_copy import symbols_of
from kugiri.monitor import Monitor

FEW = 1 << 16
"""Up to so many positions are sorted sooner than anything else is done with them."""

_PAGE = 1 << 12
_FREQUENT = 1 << 10


class Occurrences:
    """Two threads that ask at once may both compute an answer. `cached_property` would have all searches queue."""

    def __init__(self, index: Index, text: str, selected: Mask, monitor: Monitor) -> None:
        self._index, self._selected, self._found = index, selected, index.find(text, monitor)
        self.length, self._everywhere = len(self._found.folded), bool(selected.all())
        self._exact = self._everywhere and all(part.is_intact for part, _rows in self._found.rows)
        """Whether every row counts."""
        self._tally = index.tallies.get(self._found.folded) if self._everywhere else None
        self._pieces: list[Ints] | None = None
        self._ordered: Ints | None = None
        self._before: Array | None = None
        """How many lie before each `CELL`."""
        self._page = 0, np.empty(0, np.int32)

    def __len__(self) -> int:
        if self._exact:
            return sum(len(rows) for _part, rows in self._found.rows)
        return self._tally[0] if self._tally else sum(map(len, self.pieces()))

    def pieces(self) -> list[Ints]:
        """Return the positions, in no order."""
        if self._pieces is None:
            located = self._index.positions(self._found, Monitor())
            self._pieces = [self._index.within(positions, self._selected, Monitor()) for positions in located]
        return self._pieces

    def ordered(self) -> Ints:
        if self._ordered is None:
            self._ordered = _sorted(self.pieces())
        return self._ordered

    def at(self, rows: Ints) -> Ints:
        """Return `ordered()[rows]`."""
        if self._ordered is not None or len(self) <= FEW or not len(rows) or np.ptp(rows) > _PAGE:
            return self.ordered()[rows]
        first, page = self._page
        if rows.min() < first or rows.max() >= first + len(page):
            low, high = int(rows.min()), int(rows.max())
            first, page = self._page = (0, early) if high < len(early := self._early(high)) else self.around(low, high)
        return page[rows - first]

    def prepare(self) -> None:
        if len(self) > FEW:
            self._page = self.around(0, 0)
        else:
            self.ordered()

    def around(self, low: int, high: int) -> tuple[int, Ints]:
        """Return a stretch of `ordered()` that holds the rows from `low` to `high`, and the row that it begins at."""
        if self._before is None:
            length = int(self._index.offsets.starts[-1])
            self._before = np.append(0, np.cumsum(sum(by_cell(piece, length) for piece in self.pieces())))
        first, stop = np.searchsorted(self._before, [max(low - _PAGE, 0), high + _PAGE], "right").tolist()
        return int(self._before[first - 1]), self.between((first - 1) * CELL, stop * CELL)

    def between(self, start: int, end: int) -> Ints:
        """Return those in a range of positions, in order."""
        return _sorted([between(piece, start, end) for piece in self.pieces()])

    def counts(self) -> Ints:
        """Return how many each document has."""
        ends, documents = self._index.document_ends, len(self._index.corpus)
        return sum((by_document(piece, ends, documents) for piece in self.pieces()), np.zeros(documents, np.int32))

    def document_count(self) -> int:
        if not self._tally:
            self._tally = len(self), self._count_documents()
            if self._everywhere and len(self) > _FREQUENT:
                self._index.tallies[self._found.folded] = self._tally
        return self._tally[1]

    def _early(self, row: int) -> Ints:
        """Return those in the first documents, if reading a few is likely to reach a row sooner than locating all."""
        corpus, likely = self._index.corpus, 4 * (row + 1) * len(self._index.corpus.symbols) // len(self)
        stop = int(np.searchsorted(corpus.starts, np.int32(min(likely, corpus.starts[-1]))))
        if self._pieces is not None or not self._everywhere or corpus.starts[stop] > len(self):
            return corpus.ids[:0]
        starts = corpus.starts[: stop + 1]
        early = Corpus(corpus.alphabet, corpus.symbols[: starts[-1]], starts, corpus.ids[:stop], {})
        return scanned(early, self._index.offsets, self._found.text, self._index.fold_case, Monitor())

    def _count_documents(self) -> int:
        if self._exact and self.length == 1:
            segments = [part.segment for part, _rows in self._found.rows]
            return sum(int(each.holders[symbols_of(each.alphabet, self._found.folded)].sum()) for each in segments)
        if len(self) <= FEW:
            return len(distinct(np.searchsorted(self._index.offsets.starts, self.ordered(), "right")))
        return int(np.count_nonzero(self.counts()))


def _sorted(pieces: list[Ints]) -> Ints:
    positions = np.concatenate([np.empty(0, np.int32), *pieces])
    positions.sort()
    return positions
