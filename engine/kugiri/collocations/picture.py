"""A network as a figure: circles with their words on them, which the user can drag."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.figures.axes import LINE, SMALL
from kugiri.figures.canvas import TEXT_SIZE, Box, Canvas, Figure, Targets, elided
from kugiri.figures.labels import Room, Wanted
from kugiri.learning.overlaps import pushed_apart
from kugiri.messages import _
from kugiri.table import Table

ASPECT = 1.6

_WIDEST_LABEL, _LABEL_HEIGHT = 130, TEXT_SIZE + 2
_SMALLEST_RADIUS, _LARGEST_RADIUS = 6, 28
_MARGIN, _LONGEST_UNIT = 6, 130
"""The second is the most pixels that an edge of length 1 is stretched to."""
_EDGE_REACH, _NEAREST_ZOOM = 4, 8


class _Sizes(NamedTuple):
    """What a canvas of one size makes of the vertices, before any zoom."""

    labels: list[str]
    widths: Floats
    radii: Floats
    spots: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkPicture(Figure):
    """Items are the vertices, and then the edges."""

    title: str
    key: str
    nodes: Table
    edges: Table
    measure: str
    ends: Array
    points: Floats
    focus: int | None = None
    """The vertex that the network is around."""
    arranged_in: tuple[int, int] | None = None
    """The size of the canvas on which the user placed the points, which are then in its pixels."""
    zoom: float = 1
    corner: tuple[float, float] = (0, 0)
    """The top left of what is in sight, as fractions of the whole."""
    _sizes: dict[object, _Sizes] = field(default_factory=dict)

    @property
    def page_size(self) -> tuple[int, int]:
        """A user's arrangement keeps its shape, and is enlarged if it has less room than its words need."""
        side = max(78 * len(self.nodes) ** 0.5, 360)
        width, height = self.arranged_in or (ASPECT * side, side)
        scale = max(side * (ASPECT / width / height) ** 0.5, 1)
        return round(scale * width), round(scale * height)

    def table(self) -> Table:
        return self.edges

    def describe(self, item: int) -> str:
        if item < len(self.nodes):
            word, count, community, _degree = list(self.nodes)[item]
            return _("{word}: count {count:,}, community {number}").format(word=word, count=count, number=community)
        edge = dict(zip(self.edges.header, list(self.edges)[item - len(self.nodes)], strict=True))
        template = _("{source} and {target}: together {count:,}, {title} {value}")
        return template.format(title=self.edges.column(self.measure).title, value=edge[self.measure], **edge)

    def draw(self, canvas: Canvas) -> Targets:
        sizes, inks = self._sized(canvas), canvas.inks
        spots = (sizes.spots - _size(canvas) * self.corner) * self.zoom
        self._draw_edges(canvas, spots)
        labels = self._place_labels(canvas, sizes, spots)
        for box in labels.values():
            canvas.box(box, inks.paper, 0.8)  # so that no edge strikes a word through
        for vertex, radius in enumerate(sizes.radii.tolist()):
            spot = spots[vertex : vertex + 1]
            if vertex == self.focus:
                canvas.dots(spot, radius + 2, inks.text)
            canvas.dots(spot, radius, inks.paper)
            canvas.dots(spot, radius, inks.hue(self._communities[vertex]), 0.42)
        for vertex, box in labels.items():
            canvas.text(*box.centre, sizes.labels[vertex], inks.text, anchor="middle", bold=vertex == self.focus)
        canvas.box(Box(0, canvas.height - LINE, canvas.width, canvas.height), inks.paper)
        unlabelled = len(spots) - len(labels) if self.zoom == 1 else 0
        crowded = _("Words with no room for a label: {count}.").format(count=unlabelled)
        key = elided(canvas, f"{crowded} {self.key}" if unlabelled else self.key, canvas.width - 2 * _MARGIN, SMALL)
        canvas.text(_MARGIN, canvas.height - LINE / 2, key, inks.faint, SMALL)
        circles = Targets.around(np.arange(len(spots)), spots, sizes.radii)
        return Targets.joined(circles, Targets.of(labels), self._edge_targets(spots, sizes.radii))

    def zoomed(self, canvas: Canvas, x: float, y: float, factor: float) -> Self:
        zoom = min(max(self.zoom * factor, 1), _NEAREST_ZOOM)
        return self._looking(self.corner + np.array([x, y]) / _size(canvas) * (1 / self.zoom - 1 / zoom), zoom)

    def dragged(self, canvas: Canvas, item: int | None, right: float, down: float) -> Self:
        moved = np.array([right, down]) / self.zoom
        if item is None or item >= len(self.nodes):
            return self._looking(self.corner - moved / _size(canvas), self.zoom)
        sizes = self._sized(canvas)
        points, reach = sizes.spots.copy(), _reaches(sizes.widths, sizes.radii)[item]
        points[item] = np.clip(points[item] + moved, reach, _size(canvas) - reach)
        return self.arranged(points, (int(canvas.width), int(canvas.height)))

    def arranged(self, points: Floats, size: tuple[int, int]) -> Self:
        """Return the picture with its vertices at these pixels of a canvas of this size."""
        return replace(self, points=points, arranged_in=size, _sizes={})

    def _looking(self, corner: Floats, zoom: float) -> Self:
        left, top = np.clip(corner, 0, 1 - 1 / zoom).tolist()
        return replace(self, corner=(left, top), zoom=zoom)

    @cached_property
    def _communities(self) -> list[int]:
        return [int(number or 1) - 1 for number in self.nodes["community"]]

    def _sized(self, canvas: Canvas) -> _Sizes:
        """Remember the last size, since painting is frequent and pushing labels apart is not quick."""
        key = canvas.width, canvas.height, type(canvas)
        if (sizes := self._sizes.get(key)) is None:
            labels = [elided(canvas, str(word), _WIDEST_LABEL) for word in self.nodes["word"]]
            widths = np.array([canvas.text_width(text, bold=at == self.focus) for at, text in enumerate(labels)])
            counts, room = np.array(self.nodes["count"], float), _size(canvas)
            largest = min(0.33 * (room.prod() / max(len(labels), 1)) ** 0.5, _LARGEST_RADIUS)
            radii = np.maximum(largest * np.sqrt(counts / counts.max(initial=1)), _SMALLEST_RADIUS)
            sizes = _Sizes(labels, widths, radii, self._fitted(room, _reaches(widths, radii)))
            self._sizes.clear()
            self._sizes[key] = sizes
        return sizes

    def _fitted(self, room: Floats, reaches: Floats) -> Floats:
        if self.arranged_in:
            return np.clip(self.points * room / np.subtract(self.arranged_in, (0, LINE)), reaches, room - reaches)
        if not len(self.points):
            return self.points
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        stretch = np.minimum(
            (room - 2 * (_MARGIN + reaches.mean(axis=0))) / np.maximum(high - low, 1e-9), _LONGEST_UNIT
        )
        spots = room / 2 + (self.points - (low + high) / 2) * np.maximum(stretch, 1)
        return pushed_apart(spots, reaches, room)

    def _draw_edges(self, canvas: Canvas, spots: Floats) -> None:
        """The stronger are thicker, and on top."""
        inks, lines = canvas.inks, spots[self.ends]
        for edge, (first, second) in reversed(list(enumerate(self.ends.tolist()))):
            strength = 1 - edge / len(lines)
            if self._communities[first] == self._communities[second]:
                canvas.path(lines[edge], inks.hue(self._communities[first]), 1 + 2 * strength**2, 0.35 + 0.3 * strength)
            else:
                canvas.path(lines[edge], inks.faint, 1 + strength**2, 0.5, dashed=True)

    def _edge_targets(self, spots: Floats, radii: Floats) -> Targets:
        """Return small boxes along what shows of each edge. The first is at its middle."""
        origins, courses = spots[self.ends[:, 0]], spots[self.ends[:, 1]] - spots[self.ends[:, 0]]
        lengths = np.maximum(np.hypot(*courses.T), 1)
        starts, ends = radii[self.ends[:, 0]] + _EDGE_REACH, lengths - radii[self.ends[:, 1]] - _EDGE_REACH
        steps = np.arange(0, lengths.max(initial=0) / 2, _EDGE_REACH)
        along = (starts + ends)[:, None] / 2 + np.append(steps, -steps)
        edges, boxes = np.nonzero((along >= starts[:, None]) & (along <= ends[:, None]))
        places = origins[edges] + courses[edges] * (along[edges, boxes] / lengths[edges])[:, None]
        return Targets.around(len(spots) + edges, places, _EDGE_REACH)

    def _place_labels(self, canvas: Canvas, sizes: _Sizes, spots: Floats) -> dict[int, Box]:
        """Put each word on its circle, or else beside it. One that finds no room waits for a closer zoom."""
        room, placed, waiting = Room(Box(0, 0, *_size(canvas).tolist())), {}, []
        for vertex in sorted(range(len(spots)), key=lambda vertex: vertex != self.focus):
            (x, y), width = spots[vertex].tolist(), float(sizes.widths[vertex])
            box = Box(x - width / 2, y - _LABEL_HEIGHT / 2, x + width / 2, y + _LABEL_HEIGHT / 2)
            if room.is_free(box):
                room.take(box)
                placed[vertex] = box
            else:
                waiting.append(Wanted(vertex, x, y, float(sizes.radii[vertex]), width, _LABEL_HEIGHT))
        return placed | dict(room.place(waiting))


def _size(canvas: Canvas) -> Floats:
    """Return the room above the key."""
    return np.array([canvas.width, max(canvas.height - LINE, 1)], float)


def _reaches(widths: Floats, radii: Floats) -> Floats:
    """Return half the width and half the height of each circle with its label, and a little air."""
    return np.column_stack([np.maximum(widths / 2, radii), np.maximum(_LABEL_HEIGHT / 2, radii)]) + 3
