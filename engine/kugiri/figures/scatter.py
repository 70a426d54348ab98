"""Labelled points on two axes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.figures.axes import LINE, Axis, Frame, draw_legend, legend_height
from kugiri.figures.canvas import TEXT_SIZE, Box, Canvas, Figure, Targets, elided
from kugiri.figures.labels import Room, Wanted
from kugiri.table import Table

FAINT = -1
"""The hue of a point that is only background."""

_WIDEST_LABEL = 150
_RADIUS, _LANDMARK_RADIUS = 3, 6
_ROOM_A_LABEL = 3200
_NEAREST_ZOOM = 1e-4


@dataclass(frozen=True, eq=False, kw_only=True)
class Scatter(Figure):
    """Items are the rows of `points`. The earlier are labelled first, and zooming in makes room for more."""

    title: str
    points: Floats
    level: Axis
    upright: Axis
    label: Callable[[int], str]
    details: Callable[[int], str]
    data: Callable[[], Table]
    hues: Array | None = None
    legend: Sequence[str] = ()
    landmarks: int = 0
    """How many of the first items are drawn large."""
    most_labels: int = 60
    view: tuple[float, float, float] = (0, 0, 1)
    """The left, the bottom and the side of what is in sight, as fractions of the axes."""

    def describe(self, item: int) -> str:
        return self.details(item)

    def table(self) -> Table:
        return self.data()

    def draw(self, canvas: Canvas) -> Targets:
        level, frame = self._axes(canvas)
        draw_legend(canvas, self.legend)
        frame.draw(canvas)
        frame.draw_level(canvas, level)
        box = frame.box
        spots = np.column_stack(
            [box.left + level.fractions(self.points[:, 0]) * box.width, frame.heights(self.points[:, 1])]
        )
        items = np.flatnonzero(((spots >= box[:2]) & (spots <= box[2:])).all(axis=1))
        items = self._one_a_pixel(items, spots[items])
        hues = np.zeros(len(self.points), int) if self.hues is None else self.hues
        for large in False, True:
            drawn = items[(items < self.landmarks) == large]
            for hue in sorted(set(hues[drawn].tolist())):
                ink = canvas.inks.faint if hue == FAINT else canvas.inks.hue(hue)
                opacity = 1 if large else 0.4 if hue == FAINT else 0.8
                canvas.dots(spots[drawn[hues[drawn] == hue]], _LANDMARK_RADIUS if large else _RADIUS, ink, opacity)
        labels = self._draw_labels(canvas, frame, items, spots, hues)
        return Targets.joined(Targets.around(items, spots[items], _LANDMARK_RADIUS), labels)

    def zoomed(self, canvas: Canvas, x: float, y: float, factor: float) -> Self:
        box, (left, bottom, side) = self._axes(canvas)[1].box, self.view
        new_side = min(max(side / factor, _NEAREST_ZOOM), 1)
        across, up = (x - box.left) / box.width, (box.bottom - y) / box.height
        return self._looking(left + across * (side - new_side), bottom + up * (side - new_side), new_side)

    def dragged(self, canvas: Canvas, item: int | None, right: float, down: float) -> Self:
        box, (left, bottom, side) = self._axes(canvas)[1].box, self.view
        return self._looking(left - side * right / box.width, bottom + side * down / box.height, side)

    def _looking(self, left: float, bottom: float, side: float) -> Self:
        return replace(self, view=(min(max(left, 0), 1 - side), min(max(bottom, 0), 1 - side), side))

    def _axes(self, canvas: Canvas) -> tuple[Axis, Frame]:
        left, bottom, side = self.view
        upright = self.upright.cut(bottom, bottom + side)
        frame = Frame.fitted(canvas, upright, legend_height(canvas, self.legend), 2 * LINE + 4)
        return self.level.cut(left, left + side), frame

    def _one_a_pixel(self, items: Array, spots: Floats) -> Array:
        """Leave out the points that an earlier one hides."""
        pixels = spots.astype(np.int64) @ (1 << 20, 1)
        pixels[items < self.landmarks] = -1 - items[items < self.landmarks]
        return items[np.sort(np.unique(pixels, return_index=True)[1])]

    def _draw_labels(self, canvas: Canvas, frame: Frame, items: Array, spots: Floats, hues: Array) -> Targets:
        texts: dict[int, str] = {}

        def wanted() -> Iterator[Wanted]:
            for item in items[: 4 * self.most_labels + self.landmarks].tolist():
                large, texts[item] = item < self.landmarks, elided(canvas, self.label(item), _WIDEST_LABEL)
                width = canvas.text_width(texts[item], bold=large)
                x, y = spots[item].tolist()
                yield Wanted(item, x, y, _LANDMARK_RADIUS if large else _RADIUS, width, TEXT_SIZE + 2)

        room = Room(frame.box._replace(right=canvas.width - 2, top=frame.box.top - 7))
        most = self.landmarks + min(self.most_labels, int(frame.box.width * frame.box.height / _ROOM_A_LABEL) + 4)
        for x, y in spots[items[:most]].tolist():
            room.take(Box(x - 1, y - 1, x + 1, y + 1))
        placed = {}
        for item, box in room.place(wanted()):
            large, inks = item < self.landmarks, canvas.inks
            ink = inks.faint if hues[item] == FAINT else inks.hue(hues[item]) if large else inks.text
            canvas.text(box.left, box.centre[1], texts[item], ink, bold=large)
            placed[item] = box
            if len(placed) == most:
                break
        return Targets.of(placed)
