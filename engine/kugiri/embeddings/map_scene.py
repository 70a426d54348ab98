"""Where everything on a map falls, in pixels, from one point of view. Pixels are complex numbers too."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.embeddings.disk import Move, Places, geodesics, tiling
from kugiri.embeddings.maps import Map
from kugiri.embeddings.projection_tree import ROOT

LEGEND_WIDTH = 190
DOT_OPACITY = 0.8

_MARGIN = 10
_CORNERS = ((12, 2), (60, 5), (300, 17), (np.inf, 49))
"""How many corners stand for an arc of up to so many pixels."""
_FAINTEST = 0.03
"""Every thread is this much fainter than its length says, so the longest, which cost the most, are left out."""


class Viewpoint(NamedTuple):
    """The plane is moved, and then the picture is magnified about the point `pan`. A flat map is never moved."""

    move: Move = Move()
    zoom: float = 1.0
    pan: complex = 0j


class Strokes(NamedTuple):
    corners: Places
    """A row for each line."""
    items: Array
    """Whose colour each has, or -1."""
    opacities: Floats


@dataclass(frozen=True, eq=False)
class Scene:
    map: Map
    view: Viewpoint
    width: float
    height: float

    @cached_property
    def fitting_radius(self) -> float:
        """That of the disk when it is not magnified."""
        if self.map.hyperbolic:
            return max(min(self.width, self.height) / 2 - _MARGIN, 1)
        spans = np.maximum([self.map.extent.real, self.map.extent.imag], 0.2)
        return max(float((np.array([self.width - LEGEND_WIDTH, self.height]) / 2 / spans).min()) - 2 * _MARGIN, 1)

    @property
    def radius(self) -> float:
        return self.fitting_radius * self.view.zoom

    @property
    def middle(self) -> complex:
        """Where `pan` is drawn: the middle of the room, unless the legend would cover the disk."""
        if not self.map.hyperbolic:
            return complex(self.width + LEGEND_WIDTH, self.height) / 2
        clear = min(LEGEND_WIDTH + self.fitting_radius, self.width - self.fitting_radius - _MARGIN)
        return complex(max(self.width / 2, clear), self.height / 2)

    def pixels(self, seen: Places) -> Places:
        return self.middle + self.radius * (seen - self.view.pan).conjugate()

    def seen_at(self, pixel: complex) -> complex:
        return ((pixel - self.middle) / self.radius).conjugate() + self.view.pan

    @cached_property
    def seen(self) -> Places:
        return self.view.move(self.map.places)

    @cached_property
    def spots(self) -> Places:
        return self.pixels(self.seen)

    @cached_property
    def scales(self) -> Floats:
        """How large a length is drawn at each item, beside one at the middle of the disk."""
        return np.maximum(1 - self.seen.real**2 - self.seen.imag**2, 0) if self.map.hyperbolic else self._flat_scales

    @cached_property
    def radii(self) -> Floats:
        """Dots are larger for prominent items, near the middle, and where there is room."""
        room = np.sqrt(self.scales * (self.radius / np.sqrt(len(self.map) + 100)))
        return np.minimum(0.25 + 0.5 * room, 2.9) * (1 + 1.3 * self.map.prominence**2)

    @cached_property
    def in_sight(self) -> Array:
        x, y = self.spots.real, self.spots.imag
        return np.flatnonzero((x >= 0) & (x < self.width) & (y >= 0) & (y < self.height))

    def item_at(self, pixel: complex, reach: float = 7) -> int | None:
        gaps = np.abs(self.spots - pixel) - self.radii
        return item if gaps[item := int(gaps.argmin())] <= reach else None

    def within(self, outline: Places) -> Array:
        """Return the items inside a polygon of pixels, by the even-odd rule."""
        items = self.in_sight[np.argsort(self.spots.imag[self.in_sight])]
        x, y, inside = self.spots.real[items], self.spots.imag[items], np.zeros(len(items), bool)
        for start, end in zip(outline.tolist(), np.roll(outline, 1).tolist(), strict=True):
            if start.imag != end.imag:
                level = slice(*y.searchsorted(sorted([start.imag, end.imag])))
                slope = (end.real - start.real) / (end.imag - start.imag)
                inside[level] ^= x[level] < start.real + (y[level] - start.imag) * slope
        return np.sort(items[inside])

    def joining(self, starts: Places, ends: Places, corners: int = 49) -> Places:
        """Return the shortest ways between points as seen, in pixels."""
        curved = self.map.hyperbolic and corners > 2
        return self.pixels(geodesics(starts, ends, corners) if curved else np.column_stack([starts, ends]))

    def tiles(self) -> Iterator[Strokes]:
        """Yield the lines of a tiling, which show how the plane is bent."""
        if self.map.hyperbolic:
            starts, ends = tiling(self.view.move)
            lengths = np.abs(starts - ends)
            yield from self._strokes(starts, ends, np.full(len(starts), -1), 0.24 * lengths**0.35)

    def threads(self) -> Iterator[Strokes]:
        """Yield the lines from items to their parents. Long ones are faint, and fade away first in a crowd."""
        parents, items = self.map.parents, np.flatnonzero(self.map.parents != ROOT)
        if self.map.vectors.kind == "pairs":
            opacities = 0.3 + 0.6 * self.map.prominence[items]
        else:
            if self.view.zoom > 1.5:
                items = self.in_sight[parents[self.in_sight] != ROOT]
            lengths = np.abs(self.spots[items] - self.spots[parents[items]])
            spacing = self.radius / np.sqrt(len(self.map))
            opacities = (0.6 + 0.4 * self.map.prominence[items]) / (1 + lengths / (5 * spacing)) - _FAINTEST
            kept = (opacities > 0.03) & (lengths > 2)
            items, opacities = items[kept], opacities[kept]
        yield from self._strokes(self.seen[items], self.seen[parents[items]], items, opacities)

    @cached_property
    def _flat_scales(self) -> Floats:
        return np.full(len(self.map), 0.5)

    def _strokes(self, starts: Places, ends: Places, items: Array, opacities: Floats) -> Iterator[Strokes]:
        lengths, shorter = np.abs(starts - ends) * self.radius, -1.0
        for longest, corners in _CORNERS:
            band, shorter = np.flatnonzero((lengths > shorter) & (lengths <= longest)), longest
            yield Strokes(self.joining(starts[band], ends[band], corners), items[band], opacities[band])
