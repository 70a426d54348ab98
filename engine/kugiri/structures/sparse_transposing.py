"""Turns rows into columns on every core. The result's rows are in order, whether or not the given ones were."""

import itertools

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.threads import in_parallel, over_blocks, thread_count

_AHEAD = 16
_ENTRIES_AT_ONCE = 1 << 21
_MOST_SHARES = 4
"""Each thread needs a cursor for every column."""


def row_blocks(starts: Array, size: int = _ENTRIES_AT_ONCE) -> list[tuple[int, int]]:
    """Cut rows into half-open ranges of about so many entries."""
    cuts = sorted({0, *np.searchsorted(starts, np.arange(0, starts[-1], size)).tolist(), len(starts) - 1})
    return list(itertools.pairwise(cuts))


def touched(length: int, dtype: type, monitor: Monitor) -> Array:
    """Return room to scatter into. Left to the first scatter, getting gigabytes of pages would delay a cancel."""
    room: Array = np.empty(length, dtype)
    over_blocks(lambda start, stop: room[start:stop:512].fill(0), length, monitor.part(0, 0), 1 << 23)
    return room


def transposed(matrix: SparseRows, monitor: Monitor) -> SparseRows:
    matrix, pieces = matrix.for_kernels(), row_blocks(matrix.starts)
    shares = np.array_split(np.arange(len(pieces)), max(min(thread_count(), _MOST_SHARES, len(pieces)), 1))
    cursors = np.zeros((len(shares), matrix.column_count), np.int64)
    rows, values = (touched(len(matrix.columns), dtype, monitor) for dtype in (np.int32, np.float32))

    def count(share: int) -> None:
        for first, stop in map(pieces.__getitem__, shares[share]):
            monitor.check()
            _count(matrix.columns[matrix.starts[first] : matrix.starts[stop]], cursors[share])

    def fill(share: int) -> None:
        for done, piece in enumerate(shares[share]):
            monitor.progress(done / len(shares[share]))
            first, stop = pieces[piece]
            _fill(matrix, first, stop, cursors[share], rows, values)

    in_parallel(count, range(len(shares)), Monitor())
    starts = np.append(0, np.cumsum(cursors.sum(axis=0)))
    before = starts[:-1]
    for own in cursors:
        own[:], before = before, before + own
    in_parallel(fill, range(len(shares)), Monitor())
    return SparseRows(starts, rows, values, matrix.row_count)


@kernel
def _count(columns: Ints, counts: Array) -> None:
    for column in columns:
        counts[unsigned(column)] += 1


@kernel
def _fill(matrix: SparseRows, first: int, stop: int, cursors: Array, rows: Ints, values: Floats) -> None:
    columns, last = matrix.columns, len(matrix.columns) - 1
    for row in range(first, stop):
        for entry in range(matrix.starts[row], matrix.starts[row + 1]):
            prefetch(cursors, columns[unsigned(min(entry + 2 * _AHEAD, last))])
            soon = cursors[unsigned(columns[unsigned(min(entry + _AHEAD, last))])]
            prefetch(rows, soon)
            prefetch(values, soon)
            column = unsigned(columns[unsigned(entry)])
            place = cursors[column]
            rows[unsigned(place)], values[unsigned(place)] = row, matrix.values[unsigned(entry)]
            cursors[column] = place + 1
