"""Pairs of sentences as grids, with a cell for each word of the one against each word of the other."""

import itertools
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, distinct, ranges
from kugiri.capacity import require_memory
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.learning.sequences import Sequences
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.key_table import number_keys

LONGEST = 127
"""A pair with more words on a side is cut into equal parts, so that time and memory grow only as its length."""

_CELLS_AT_ONCE = 1 << 17
_BYTES_A_CELL = 16
"""Four for the cell, and its share of the tables for the distinct couples of words."""


class Grids(NamedTuple):
    """Side 0 is the source, whose words are a grid's rows, and side 1 the target."""

    words: tuple[Ints, Ints]
    """The word of each token."""
    firsts: Ints
    """For each side, the first token of each grid, then the number of tokens."""
    offsets: Array
    """The first cell of each grid, then the number of cells."""
    cells: Ints
    """The number of the couple of words in each cell, row after row."""
    couples: Ints
    """For each side, the word of each couple."""

    @classmethod
    def of(cls, source: Sequences, target: Sequences, monitor: Monitor) -> Self:
        firsts = _cut(np.stack([source.firsts, target.firsts]))
        offsets = np.append(0, np.cumsum(np.diff(firsts).prod(axis=0, dtype=np.int64)))
        require_memory(_BYTES_A_CELL * offsets[-1], _("Aligning words"))
        words = source.symbols, target.symbols

        def keys(start: int, stop: int) -> Array:
            first, last = int(offsets.searchsorted(start, "right")) - 1, int(offsets.searchsorted(stop))
            found = np.empty(offsets[last] - offsets[first], np.int64)
            _list_couples(words, firsts, first, last, found)
            return found[start - offsets[first] : stop - offsets[first]]

        cells, places = number_keys(keys, int(offsets[-1]), monitor)
        grids = cls(words, firsts, offsets, cells, firsts[:, :0])
        rows, columns = grids.tokens(places)
        return grids._replace(couples=np.stack([words[0][rows], words[1][columns]]))

    def tokens(self, cells: Array) -> tuple[Ints, Ints]:
        """Return the source's and the target's token of each of some cells."""
        grids = self.offsets.searchsorted(cells, "right") - 1
        widths = self.firsts[1, grids + 1] - self.firsts[1, grids]
        rows, columns = np.divmod((cells - self.offsets[grids]).astype(np.int32), widths)
        return self.firsts[0, grids] + rows, self.firsts[1, grids] + columns

    def blocks(self) -> list[tuple[int, int]]:
        """Return ranges of grids that are each a moment's work."""
        edges = self.offsets.searchsorted(np.arange(0, self.offsets[-1], _CELLS_AT_ONCE))
        cuts = distinct(np.append(edges, len(self.offsets) - 1)).tolist()
        return list(itertools.pairwise(cuts))


def _cut(firsts: Array) -> Ints:
    lengths = np.diff(firsts).astype(np.int64)
    parts = -(-lengths.max(axis=0) // LONGEST)
    pairs, within = np.repeat(np.arange(len(parts)), parts), ranges(0 * parts, parts)
    starts = firsts[:, pairs] + lengths[:, pairs] * within // parts[pairs]
    return np.ascontiguousarray(np.hstack([starts, firsts[:, -1:]]), np.int32)


@kernel
def _list_couples(words: tuple[Ints, Ints], firsts: Ints, first: int, last: int, keys: Array) -> None:
    cell = 0
    for grid in range(first, last):
        for row in range(firsts[0, grid], firsts[0, grid + 1]):
            for column in range(firsts[1, grid], firsts[1, grid + 1]):
                keys[unsigned(cell)] = wide(words[0][unsigned(row)]) << 32 | words[1][unsigned(column)]
                cell += 1
