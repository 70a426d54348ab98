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

    @property
    def length(self) -> int:
        return int(self.stops.sum(dtype=np.int64) - self.firsts.sum(dtype=np.int64))

    def cut_from(self, items: Ints) -> Ints:
        """Return the items of each stretch, one stretch after another."""
        joined = np.empty(self.length, np.int32)
        _copy(items, self, joined)
        return joined

    def take(self, rows: Array | slice) -> Self:
        return type(self)(*(column[rows] for column in self))

    def runs(self, item_count: int) -> list[Self]:
        """Share whole parts out among threads, in runs that are each long enough to be worth a table of every item."""
        count = min(self.length // max(_SHORTEST_RUN, 16 * item_count), _MOST_RUNS)
        if count < 2:
            return [self]
        opening = self.parts[np.arange(count) * len(self.parts) // count]
        cuts = distinct(np.append(np.searchsorted(self.parts, opening), len(self.parts))).tolist()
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


@kernel
def _copy(items: Ints, stretches: Stretches, joined: Ints) -> None:
    filled = 0
    for stretch, first in enumerate(stretches.firsts):
        for offset in range(stretches.stops[stretch] - first):
            joined[unsigned(filled + offset)] = items[unsigned(first + offset)]
        filled += stretches.stops[stretch] - first
