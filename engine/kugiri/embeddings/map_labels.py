"""Chooses a map's labels, frame after frame: none overlap, and those on show stay where they are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.disk import Places
from kugiri.embeddings.map_scene import Scene
from kugiri.embeddings.maps import Map
from kugiri.figures.canvas import Box
from kugiri.figures.svg import Measure
from kugiri.jit import kernel

_MOST, _ROOM_EACH, _WIDEST = 200, 2700, 150
"""A label for so many square pixels, up to `_MOST`."""
_CELL = 14
"""Of the items in a square of this side, only one applies for a label."""
_TENURE = 5.0
"""A label on show gives way only to one that matters this many times more."""
_GAP, _CLEARANCE = 1.0, 4.0
"""The pixels that a label on show needs around it, and that a new one needs."""
_SPARED = 25
"""A new label keeps off the dots of so many of the first applicants."""
_HIDDEN = -1
_SIZES = ((0.8, 15), (0.55, 13), (0.3, 12), (-1, 11))
"""By prominence."""


class Label(NamedTuple):
    item: int
    text: str
    size: int
    bold: bool
    box: Box


class _Applicants(NamedTuple):
    spots: Places
    radii: Floats
    widths: Floats
    heights: Floats
    sides: Ints
    """Right, left, above or below: where each was, and then where it is."""
    urgent: int
    """How many of the first may move to another side, and squeeze in."""


class Labeller:
    def __init__(self, map: Map) -> None:
        self._map = map
        self._sides = np.full(len(map), _HIDDEN, np.int32)
        self._sizes = np.select([map.prominence > least for least, _size in _SIZES], [size for _least, size in _SIZES])
        self._widths = np.full(len(map), np.nan)
        self._texts: dict[int, str] = {}

    def place(self, measure: Measure, scene: Scene, urgent: Sequence[int], taken: Sequence[Box]) -> list[Label]:
        """Label the `urgent` items first, and the very first in bold. No label touches a `taken` box."""
        items, most = self._applicants(scene, urgent)
        for item in items[np.isnan(self._widths[items])].tolist():
            self._texts[item], self._widths[item] = _fitted(self._map.labels[item], int(self._sizes[item]), measure)
        sizes, widths, sides = self._sizes[items], self._widths[items], self._sides[items]
        if urgent:
            sizes[0] = _SIZES[0][1]
            widths[0] = measure(self._texts[urgent[0]], int(sizes[0]), True)
        applicants = _Applicants(scene.spots[items], scene.radii[items], widths, sizes + 2.0, sides, len(urgent))
        boxes = np.empty((len(taken) + most + len(urgent), 4))
        boxes[: len(taken)] = np.reshape(taken, (-1, 4))
        _place(applicants, float(scene.width), float(scene.height), boxes, len(taken))
        self._sides[:] = _HIDDEN
        self._sides[items] = sides
        placed = zip(items[sides >= 0].tolist(), sizes[sides >= 0].tolist(), boxes[len(taken) :].tolist(), strict=False)
        return [Label(item, self._texts[item], size, item in urgent[:1], Box(*box)) for item, size, box in placed]

    def _applicants(self, scene: Scene, urgent: Sequence[int]) -> tuple[Array, int]:
        """Return items in the order in which they choose, and how many may be placed."""
        shown = self._sides != _HIDDEN
        claims = self._map.claims * scene.scales**1.5 * np.where(shown, _TENURE, 1)
        best = np.full((int(scene.height) // _CELL + 1, int(scene.width) // _CELL + 1), -1, np.int32)
        _best_in_cells(scene.spots, claims, scene.in_sight, best)
        shown[best[best >= 0]] = True
        shown[list(urgent)] = False
        items = np.flatnonzero(shown)
        most = min(int(min(scene.width * scene.height, np.pi * scene.radius**2) / _ROOM_EACH) + 5, _MOST)
        return np.append(np.array(urgent, int), items[np.argsort(-claims[items], kind="stable")[: 6 * most]]), most


def _fitted(label: str, size: int, measure: Measure) -> tuple[str, float]:
    """Return a label on one line, without its end if it is too wide, and its width."""
    text = shown = " ".join(label[:100].split())
    while (width := measure(shown, size, False)) > _WIDEST and len(text) > 1:
        text = text[: max(min(int(len(text) * _WIDEST / width), len(text)) - 1, 1)]
        shown = f"{text}…"
    return shown, width


@kernel
def _best_in_cells(spots: Places, claims: Floats, items: Array, best: Ints) -> None:
    for item in items:
        row, column = int(spots[item].imag) // _CELL, int(spots[item].real) // _CELL
        if best[row, column] < 0 or claims[item] > claims[best[row, column]]:
            best[row, column] = item


@kernel
def _place(applicants: _Applicants, right_edge: float, bottom_edge: float, boxes: Floats, count: int) -> None:
    """Add a box after the first `count` for each applicant that finds room, until `boxes` is full."""
    for number in range(len(applicants.spots)):
        x, y, reach = applicants.spots[number].real, applicants.spots[number].imag, applicants.radii[number] + 2
        width, height, held = applicants.widths[number], applicants.heights[number], applicants.sides[number]
        urgent = number < applicants.urgent
        gap = _GAP if urgent or held != _HIDDEN else _CLEARANCE
        applicants.sides[number] = _HIDDEN
        for attempt in range(0 if count == len(boxes) else 4 if urgent or held == _HIDDEN else 1):
            side = (max(held, 0) + attempt) % 4
            left = x + reach if side == 0 else x - reach - width if side == 1 else x - width / 2
            top = y - height / 2 if side < 2 else y - reach - height if side == 2 else y + reach
            free = left >= 0 and top >= 0 and left + width <= right_edge and top + height <= bottom_edge
            for other in range(min(len(applicants.spots), _SPARED) if held == _HIDDEN and not urgent else 0):
                spot = applicants.spots[other]
                free &= not (left < spot.real < left + width and top < spot.imag < top + height)
            for other in range(count if free else 0):
                beside = left - 2 * gap >= boxes[other, 2] or left + width + 2 * gap <= boxes[other, 0]
                if not (beside or top - gap >= boxes[other, 3] or top + height + gap <= boxes[other, 1]):
                    free = False
                    break
            if free:
                boxes[count, 0], boxes[count, 1] = left, top
                boxes[count, 2], boxes[count, 3] = left + width, top + height
                applicants.sides[number] = side
                count += 1
                break
