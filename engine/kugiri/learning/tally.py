"""Counts the items of a sequence that is cut into parts, such as the words of documents."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints, distinct
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

NO_ITEM = -1
"""A place in the sequence that is not counted."""

_COUNT, _PARTS, _LAST_PART, _PLACE = range(4)
_MOST_RUNS, _SHORTEST_RUN = 8, 1 << 19


class Tally(NamedTuple):
    counts: Ints
    parts: Ints
    """How many parts hold each item."""
    places: Ints
    """One place of each item that occurs."""


def tally(items: Ints, bounds: Ints, item_count: int, monitor: Monitor) -> Tally:
    """Count items from 0 to `item_count`. `bounds` has the first place of each part, and then the last one's end."""

    def count(run: slice) -> Ints:
        rows = np.zeros((item_count + 1, 4), np.int32)  # An item's numbers share a line of the cache.
        _count(items, bounds[run.start : run.stop + 1], rows)
        return rows[1:]

    rows, *others = in_parallel(count, runs_of_parts(np.diff(bounds), item_count), monitor)
    for other in others:
        np.maximum(rows[:, _PLACE], other[:, _PLACE], out=other[:, _PLACE])
        rows[:, _PLACE] = 0
        rows += other
    return Tally(rows[:, _COUNT].copy(), rows[:, _PARTS].copy(), rows[:, _PLACE].copy())


def runs_of_parts(lengths: Ints, item_count: int) -> list[slice]:
    """Share parts out among threads, in runs that are each long enough to be worth a table of every item."""
    ends = np.cumsum(lengths.astype(np.int64))
    total = int(ends[-1]) if len(ends) else 0
    count = min(total // max(_SHORTEST_RUN, 16 * item_count), _MOST_RUNS)
    if count < 2:
        return [slice(0, len(lengths))]
    cuts = distinct(np.append(np.searchsorted(ends, np.arange(count) * total // count), len(lengths))).tolist()
    return list(map(slice, cuts, cuts[1:]))


@kernel
def _count(items: Ints, bounds: Ints, rows: Ints) -> None:
    for part in range(1, len(bounds)):
        for place in range(bounds[part - 1], bounds[part]):
            row = unsigned(items[unsigned(place)] + 1)
            rows[row, _COUNT] += 1
            rows[row, _PARTS] += rows[row, _LAST_PART] != part
            rows[row, _LAST_PART], rows[row, _PLACE] = part, place
