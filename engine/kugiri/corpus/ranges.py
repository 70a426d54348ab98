"""Some ranges of an array, put end to end."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
class Ranges:
    """Ascending half-open ranges that do not overlap. They are copied one by one, with no index for each place."""

    starts: Ints
    ends: Ints

    @classmethod
    def merged(cls, starts: Array, ends: Array) -> Self:
        """Return the same places, with ranges that touch made one."""
        apart = np.ones(len(starts) + 1, bool)
        apart[1:-1] = starts[1:] > ends[:-1]
        return cls(starts[apart[:-1]].astype(np.int32), ends[apart[1:]].astype(np.int32))

    @cached_property
    def offsets(self) -> Ints:
        """Where each begins once they are put together, then their length in all."""
        return np.cumsum(np.append(np.int32(0), self.ends - self.starts), dtype=np.int32)

    @property
    def length(self) -> int:
        return int(self.offsets[-1])

    def holds(self, places: Array) -> Array:
        places = np.asarray(places, np.int32)
        return self.starts.searchsorted(places, "right") > self.ends.searchsorted(places, "right")

    def inward(self, places: Array) -> Ints:
        """Return how much of the ranges lies before each place, which for one inside them is where it goes."""
        places = np.asarray(places, np.int32)
        own = self.ends.searchsorted(places, "right")
        return (self.offsets[own] + np.maximum(places - np.append(self.starts, 2**31 - 1)[own], 0)).astype(np.int32)

    def outward(self, places: Array) -> Ints:
        places = np.asarray(places, np.int32)
        own = self.offsets[:-1].searchsorted(places, "right") - 1
        return np.asarray(self.starts[own] + (places - self.offsets[own]), np.int32)

    def take(self, values: Array, shifts: Array | None = None) -> Array:
        """Return the values in the ranges, each range's with its shift added."""
        taken = np.empty(self.length, values.dtype)
        self.copy(values, taken, self.offsets, shifts)
        return taken

    def copy(self, values: Array, into: Array, places: Array, shifts: Array | None = None) -> None:
        """Copy the values of each range to its place in another array."""
        added = [0] * len(self.starts) if shifts is None else shifts.tolist()
        for start, end, place, shift in zip(
            self.starts.tolist(), self.ends.tolist(), places.tolist(), added, strict=False
        ):
            np.add(values[start:end], shift, out=into[place : place + end - start])
