"""Counts the items of a sequence within parts of it, such as the words of documents or of windows."""

from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, distinct
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_COUNT, _PARTS, _LAST_PART, _PLACE = range(4)
_MOST_RUNS, _SHORTEST_RUN = 8, 1 << 19


class Stretches(NamedTuple):
    """Half-open ranges of places, each in a numbered part. The parts ascend, and the ranges may overlap."""

    firsts: Ints
    stops: Ints
    parts: Ints

    @classmethod
    def between(cls, bounds: Ints) -> Self:
        """Return a part from each bound to the next."""
        return cls(bounds[:-1], bounds[1:], np.arange(len(bounds) - 1, dtype=np.int32))

    def take(self, rows: Array | slice) -> Self:
        return type(self)(*(column[rows] for column in self))

    def runs(self, item_count: int) -> list[Self]:
        """Share whole parts out among threads, in runs that are each long enough to be worth a table of every item."""
        ends = np.cumsum((self.stops - self.firsts).astype(np.int64))
        count = min(int(ends[-1]) // max(_SHORTEST_RUN, 16 * item_count), _MOST_RUNS) if len(ends) else 0
        if count < 2:
            return [self]
        opening = self.parts[np.searchsorted(ends, np.arange(count) * ends[-1] // count)]
        cuts = distinct(np.append(np.searchsorted(self.parts, opening), len(ends))).tolist()
        return [self.take(run) for run in map(slice, cuts, cuts[1:])]


class Tally(NamedTuple):
    counts: Ints
    parts: Ints
    """How many parts hold each item."""
    places: Ints
    """The last place of each item that occurs."""


def tally(items: Ints, within: Stretches, item_count: int, monitor: Monitor) -> Tally:
    def count(run: Stretches) -> Ints:
        rows = np.zeros((item_count, 4), np.int32)  # An item's numbers share a line of the cache.
        _count(items, run, rows)
        return rows

    rows, *others = in_parallel(count, within.runs(item_count), monitor)
    for later in others:
        rows[:, _PLACE] *= later[:, _COUNT] == 0
        rows += later
    return Tally(rows[:, _COUNT].copy(), rows[:, _PARTS].copy(), rows[:, _PLACE].copy())


@kernel
def _count(items: Ints, within: Stretches, rows: Ints) -> None:
    for stretch in range(len(within.parts)):
        part = within.parts[stretch] + 1
        for place in range(within.firsts[stretch], within.stops[stretch]):
            item = unsigned(items[unsigned(place)])
            rows[item, _COUNT] += 1
            rows[item, _PARTS] += rows[item, _LAST_PART] != part
            rows[item, _LAST_PART], rows[item, _PLACE] = part, place
