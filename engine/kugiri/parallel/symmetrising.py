"""Makes one set of links from the two directions' (Koehn, Och and Marcu 2003)."""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import wide
from kugiri.jit import inline, kernel
from kugiri.learning.ibm_grids import LONGEST, Grids

LIKELY = 0.45
"""The least mean of a link's two posterior probabilities."""

_BOTH, _KEPT = 3, 4
"""A cell's bits 0 and 1 say which directions chose it."""


def kept_cells(grids: Grids, first: int, last: int, posteriors: Floats, way: str) -> Array:
    """Return the cells of a range of grids that are links, counted from its first cell."""
    if way == "posterior":
        return np.flatnonzero(posteriors[:, 0] + posteriors[:, 1] >= 2 * LIKELY)
    marks = np.zeros(len(posteriors), np.uint8)
    _mark(grids.firsts, grids.offsets, first, last, posteriors, marks, np.empty((2, LONGEST), np.bool_))
    return np.flatnonzero({"union": marks > 0, "intersection": marks & _BOTH == _BOTH}.get(way, marks >= _KEPT))


@kernel
def _mark(firsts: Ints, offsets: Array, first: int, last: int, posteriors: Floats, marks: Array, taken: Array) -> None:
    for grid in range(first, last):
        rows, columns = wide(firsts[0, grid + 1] - firsts[0, grid]), wide(firsts[1, grid + 1] - firsts[1, grid])
        start = offsets[grid] - offsets[first]
        for row in range(rows):
            _choose(posteriors, wide(0), start + row * columns, wide(1), columns, marks)
            taken[0, row] = False
        for column in range(columns):
            _choose(posteriors, wide(1), start + column, columns, rows, marks)
            taken[1, column] = False
        _grow(marks[start:], rows, columns, taken)


@inline
def _choose(posteriors: Floats, side: int, start: int, step: int, count: int, marks: Array) -> None:
    """Mark the likeliest of a word's cells, unless the word more likely translates nothing."""
    best, most, unlinked = start, 0.0, 1.0
    for cell in range(start, start + count * step, max(step, 1)):
        unlinked -= posteriors[cell, side]
        if posteriors[cell, side] > most:
            best, most = cell, posteriors[cell, side]
    if most > unlinked:
        marks[best] |= 1 << side


@inline
def _grow(marks: Array, rows: int, columns: int, taken: Array) -> None:
    """Keep what both chose, then neighbours that link a new word until there is none, then links of two new words."""
    stage = 0
    while stage < 3:
        grew = False
        for row in range(rows):
            for column in range(columns):
                mark = marks[row * columns + column]
                if not 0 < mark < _KEPT:
                    continue
                if stage == 1:
                    keep = not (taken[0, row] and taken[1, column]) and _touches(marks, rows, columns, row, column)
                else:
                    keep = mark == _BOTH or (stage == 2 and not (taken[0, row] or taken[1, column]))
                if keep:
                    marks[row * columns + column] |= _KEPT
                    taken[0, row] = taken[1, column] = grew = True
        stage += stage != 1 or not grew


@inline
def _touches(marks: Array, rows: int, columns: int, row: int, column: int) -> bool:
    for near_row in range(max(row - 1, 0), min(row + 2, rows)):
        for near_column in range(max(column - 1, 0), min(column + 2, columns)):
            if marks[near_row * columns + near_column] >= _KEPT:
                return True
    return False
