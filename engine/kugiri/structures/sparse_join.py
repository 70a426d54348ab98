"""Finds exactly the pairs of unit rows whose product reaches a threshold (after Anastasiu and Karypis 2014, L2AP).

From any column on, two rows can add no more than the product of the lengths that they have left. So only the columns
at which that still reaches `threshold - _MARGIN` are indexed and visited, and a pair must gain the margin on those
before it is multiplied in full. Rare columns should come first.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.capacity import require_memory
from kugiri.errors import InputError
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import kernel
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.structures.sparse_pairs import CHEAPEST, multiply_rows
from kugiri.structures.sparse_transposing import row_blocks, touched
from kugiri.threads import in_parallel, thread_count

MOST_PAIRS = 10_000_000

_MARGIN = 0.04
_ROUNDING, _SLACK = 2e-6, 1e-3
"""For the rounding of a product, and of the many sums behind a bound."""
_LEVELS = 8
_STEPS_AT_ONCE, _PAIRS_AT_ONCE = 1 << 24, 1 << 17
_ROW, _VALUE, _LEFT = range(3)


class Pairs(NamedTuple):
    """In order of the earlier row."""

    earlier: Ints
    later: Ints
    products: Floats

    def take(self, chosen: Array | slice) -> "Pairs":
        return Pairs(self.earlier[chosen], self.later[chosen], self.products[chosen])


class _Prefixes(NamedTuple):
    """An inverted file in which each list runs from the rows with most left to those with least."""

    starts: Array
    rows: Ints
    entries: Floats
    """The same memory: a row, its value, and no less than the square of the length that it has left."""


class _Scratch(NamedTuple):
    dense: Floats
    gains: Floats
    met: Ints
    pairs: Pairs


def close_pairs(matrix: SparseRows, selected: Mask, threshold: float, monitor: Monitor) -> Pairs:
    found, count = [], 0
    for pairs in _rounds(matrix, selected.copy(), threshold, monitor):
        found.append(pairs)
        if (count := count + len(pairs.later)) > MOST_PAIRS:
            raise InputError(
                "There are over {limit} pairs. List them as groups, or raise the threshold.", limit=f"{MOST_PAIRS:,}"
            )
    return _joined(found)


def close_groups(matrix: SparseRows, selected: Mask, threshold: float, monitor: Monitor) -> Pairs:
    """Pair each row with the first that is close to it and is not itself the later of a pair.

    A row that is taken is never searched from, so ten thousand copies cost one search.
    """
    found, free = [], selected.copy()
    for pairs in _rounds(matrix, free, threshold, monitor):
        kept = np.empty(len(pairs.later), bool)
        _claim(pairs, free, kept)
        found.append(pairs.take(kept))
    return _joined(found)


def _rounds(matrix: SparseRows, free: Mask, threshold: float, monitor: Monitor) -> Iterator[Pairs]:
    """Yield the pairs of the next free rows. Threads take rows in turn, and what one does beyond another is dropped."""
    count, threads, floor = matrix.row_count, thread_count(), max(threshold - _MARGIN, 0) ** 2
    prefixes, searching = _index(matrix, free, floor, monitor.part(0, 0.3)), monitor.part(0.3, 1)
    scratches = [
        _Scratch(
            np.zeros(matrix.column_count, np.float32),
            np.zeros(count, np.float32),
            np.empty(count + 1, np.int32),
            _room(count + _PAIRS_AT_ONCE),
        )
        for _thread in range(threads)
    ]

    def search(thread: int) -> tuple[int, int]:
        return _search(matrix, prefixes, free, threshold, floor, first + thread, threads, scratches[thread])

    first, steps = 0, _STEPS_AT_ONCE
    while first < count:
        if steps > 3 * prefixes.starts[-1]:
            steps = 0
            _drop_finished(prefixes, free, first)
        steps += threads * _STEPS_AT_ONCE
        reached, lengths = zip(*in_parallel(search, range(threads), Monitor()), strict=True)
        pairs = _joined([own.pairs.take(slice(n)) for own, n in zip(scratches, lengths, strict=True)])
        first, order = min(reached), np.argsort(pairs.earlier, kind="stable")
        order = order[pairs.earlier[order] < first]
        yield pairs.take(order)
        searching.progress(min(first / count, 1))


def _room(count: int) -> Pairs:
    return Pairs(np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.float32))


def _joined(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(_room(0), *parts, strict=True)))


def _index(matrix: SparseRows, free: Mask, floor: float, monitor: Monitor) -> _Prefixes:
    """Count the entries, and then place them a level of what is left at a time."""
    pieces, starts = row_blocks(matrix.starts, 1 << 23), np.zeros(matrix.column_count + 2, np.int64)

    def sweep(levels: list[float], cursors: Array, rows: Ints, watcher: Monitor) -> None:
        places, left = matrix.starts[:-1].copy(), free.astype(np.float64)
        for level, (ceiling, least) in enumerate(itertools.pairwise(levels)):
            for first, stop in pieces:
                watcher.progress((level + first / len(free)) / (len(levels) - 1))
                _place(matrix, first, stop, places, left, ceiling, least, _Prefixes(cursors, rows, rows.view("f")))

    sweep([1.0, floor], starts[2:], np.empty((0, 3), np.int32), monitor.part(0, 0.2))
    np.cumsum(starts, out=starts)
    require_memory(12 * starts[-1], _("Finding near-duplicates"))
    rows = touched(3 * starts[-1], np.int32, monitor.part(0.2, 0.2)).reshape(-1, 3)
    sweep(np.linspace(1, floor, _LEVELS + 1).tolist(), starts[1:], rows, monitor.part(0.2, 1))
    return _Prefixes(starts[:-1], rows, rows.view(np.float32))


@kernel
def _place(
    matrix: SparseRows, first: int, stop: int, places: Array, left: Floats, ceiling: float, least: float, to: _Prefixes
) -> None:
    """Go on through each row while it has more than `least` left. With no room in `to`, only move its cursors."""
    last = len(matrix.columns) - 1
    for row in range(first, stop):
        prefetch(matrix.columns, places[min(row + 4, stop - 1)])
        prefetch(matrix.values, places[min(row + 4, stop - 1)])
        entry, rest = places[row], left[row]
        while entry < matrix.starts[row + 1] and rest > least:
            prefetch(to.starts, matrix.columns[unsigned(min(entry + 8, last))])
            column, value = unsigned(matrix.columns[unsigned(entry)]), matrix.values[unsigned(entry)]
            place = unsigned(to.starts[column])
            to.starts[column] += 1
            if len(to.rows):
                to.rows[place, _ROW], to.entries[place, _VALUE], to.entries[place, _LEFT] = row, value, ceiling
            entry, rest = entry + 1, rest - value * value
        places[row], left[row] = entry, rest


@kernel
def _search(
    matrix: SparseRows,
    prefixes: _Prefixes,
    free: Mask,
    threshold: float,
    floor: float,
    row: int,
    stride: int,
    scratch: _Scratch,
) -> tuple[int, int]:
    """Pair rows with later ones for a while. Return the next row, and the number of pairs."""
    dense, gains, met, pairs = scratch
    steps, found, margin = 0, 0, threshold - floor**0.5 - _SLACK
    while row < len(free) and steps < _STEPS_AT_ONCE and found < _PAIRS_AT_ONCE:
        own = slice(matrix.starts[row], matrix.starts[row + 1] * free[row])
        columns, values, rest, count = matrix.columns[own], matrix.values[own], 1.0, 0
        for entry in range(len(columns)):
            prefetch(prefixes.starts, columns[min(entry + 12, len(columns) - 1)])
            prefetch(prefixes.rows, 3 * prefixes.starts[unsigned(columns[min(entry + 4, len(columns) - 1)])])
            value, needed = values[entry], floor / rest
            place, end = prefixes.starts[unsigned(columns[entry])], prefixes.starts[unsigned(columns[entry] + 1)]
            steps -= place - 8
            while place < end and prefixes.entries[unsigned(place), _LEFT] >= needed:
                other = unsigned(max(wide(prefixes.rows[unsigned(place), _ROW]), row))
                met[unsigned(count)] = other
                count += gains[other] == 0
                gains[other] += value * prefixes.entries[unsigned(place), _VALUE]
                place += 1
            steps += place
            if (rest := rest - value * value) <= floor:
                break
        likely = 0
        for other in met[:count]:
            met[unsigned(likely)] = other
            likely += gains[unsigned(other)] > margin and other != row and free[other]
            gains[unsigned(other)] = 0
        multiply_rows(columns, values, matrix, met[:likely], wide(CHEAPEST), dense, gains)
        for other in met[:likely]:
            pairs.earlier[found], pairs.later[found], pairs.products[found] = row, other, gains[other]
            found += gains[other] >= threshold - _ROUNDING
            gains[other] = 0
        row, steps = row + stride, steps + 1 + likely * len(columns)
    return row, found


@kernel
def _drop_finished(prefixes: _Prefixes, free: Mask, first: int) -> None:
    """Close up the lists over the rows that no later search can pair with."""
    kept = start = 0
    for column in range(1, len(prefixes.starts)):
        end = prefixes.starts[column]
        for place in range(start, end):
            for field in range(3):
                prefixes.rows[unsigned(kept), field] = prefixes.rows[unsigned(place), field]
            row = prefixes.rows[unsigned(kept), _ROW]
            kept += (row > first) & free[unsigned(row)]
        prefixes.starts[column], start = kept, end


@kernel
def _claim(pairs: Pairs, free: Mask, kept: Mask) -> None:
    for pair in range(len(kept)):
        kept[pair] = free[pairs.earlier[pair]] and free[pairs.later[pair]]
        free[pairs.later[pair]] &= not kept[pair]
