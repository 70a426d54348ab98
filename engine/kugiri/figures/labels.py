"""Puts labels beside points so that no two overlap."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kugiri.figures.canvas import Box

_CELL = 3
"""The side of a square of the grid that records which room is taken."""


class Wanted(NamedTuple):
    item: int
    x: float
    y: float
    radius: float
    """Of the mark at the point, which the label stays off."""
    width: float
    height: float


class Room:
    """A rectangle that labels fill up, first come first served."""

    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._taken = np.zeros((max(int(bounds.height / _CELL), 0) + 2, max(int(bounds.width / _CELL), 0) + 2), bool)

    def is_free(self, box: Box) -> bool:
        left, top, right, bottom = self._bounds
        inside = left <= box.left and box.right <= right and top <= box.top and box.bottom <= bottom
        return inside and not self._taken[self._cells(box)].any()

    def take(self, box: Box) -> None:
        self._taken[self._cells(box)] = True

    def place(self, labels: Iterable[Wanted]) -> Iterator[tuple[int, Box]]:
        """Yield the item and the box of each label that finds room round its point."""
        for item, x, y, radius, width, height in labels:
            gap = radius + 2
            for left, top in (
                (x + gap, y - height / 2),
                (x - gap - width, y - height / 2),
                (x - width / 2, y - radius - height),
                (x - width / 2, y + radius),
                *((left, top) for top in (y - gap - height - 5, y + gap + 5) for left in (x, x - width)),
            ):
                if self.is_free(box := Box(left, top, left + width, top + height)):
                    self.take(box)
                    self.take(Box(x - radius, y - radius, x + radius, y + radius))
                    yield item, box
                    break

    def _cells(self, box: Box) -> tuple[slice, slice]:
        left, top = self._bounds.left, self._bounds.top
        return (
            slice(max(int((box.top - top) / _CELL), 0), max(int((box.bottom - top) / _CELL) + 1, 0)),
            slice(max(int((box.left - left) / _CELL), 0), max(int((box.right - left) / _CELL) + 1, 0)),
        )
