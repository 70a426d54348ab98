"""A map as a figure, and the gestures that move through it."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.embeddings.disk import Move, Places, part_of
from kugiri.embeddings.map_colours import Colouring
from kugiri.embeddings.map_labels import Label, Labeller
from kugiri.embeddings.map_scene import DOT_OPACITY, LEGEND_WIDTH, Scene, Strokes, Viewpoint
from kugiri.embeddings.maps import Map
from kugiri.figures.axes import LINE, SMALL
from kugiri.figures.canvas import ON_WHITE, Box, Canvas, Figure, Inks, Targets, elided
from kugiri.fixed_terms import with_fixed_terms
from kugiri.messages import _
from kugiri.table import Table, text_column

JOINED = 10
"""How many neighbours the chosen item is joined to."""

_MOST_ZOOM, _FURTHEST_GRIP = 400, 0.96
_NEIGHBOURS_ROOM = 55
"""The pixels that centring gives the twenty items nearest on the map."""
_PAGE_DOTS, _PAGE_THREADS = 15_000, 5_000
"""A drawing for a page keeps the most prominent of those in sight."""


@dataclass(frozen=True, eq=False)
class MapFigure(Figure):
    """Items are the rows of the vectors."""

    title: str
    map: Map
    colouring: Colouring
    view: Viewpoint = Viewpoint()  # noqa: RUF009
    chosen: Sequence[int] = ()
    """An item and then its nearest neighbours, or nothing."""

    @property
    def page_size(self) -> tuple[int, int]:
        return 1040, 820

    def describe(self, item: int) -> str:
        count = int(self.map.vectors.counts[item])
        return "  ".join(
            filter(None, [self.map.labels[item], f"{count:,}" * bool(count), self.colouring.name_of(item)])
        )

    def table(self) -> Table:
        table, colours = self.map.table(), list(map(self.colouring.name_of, range(len(self.map))))
        return replace(
            table, columns=[*table.columns, with_fixed_terms(text_column("colour", self.colouring.title, colours))]
        )

    def scene(self, width: float, height: float) -> Scene:
        return Scene(self.map, self.view, width, height)

    def colours(self, inks: Inks) -> Array:
        """Return 0xRRGGBB for each item, and last for what belongs to none."""
        palette = np.array([int(ink[1:], 16) for ink in self.colouring.palette(inks)])
        return palette[np.append(self.colouring.codes, -1)]

    def choosing(self, item: int) -> Self:
        return replace(self, chosen=[item, *self.map.vectors.nearest(item, JOINED)[0].tolist()])

    def zoomed(self, canvas: Canvas, x: float, y: float, factor: float) -> Self:
        held = self.scene(canvas.width, canvas.height).seen_at(complex(x, y))
        zoom = min(max(self.view.zoom * factor, 1), _MOST_ZOOM)
        return self._seen_from(self.view.move, zoom, held + (self.view.pan - held) * self.view.zoom / zoom)

    def dragged(self, canvas: Canvas, item: int | None, right: float, down: float) -> Self:
        scene = self.scene(canvas.width, canvas.height)
        start = scene.middle if item is None else complex(scene.spots[item])
        return self.carried(scene, start, start + complex(right, down))

    def carried(self, scene: Scene, start: complex, end: complex) -> Self:
        """Return the figure with what is at one pixel brought to another."""
        move, zoom, pan = self.view
        start, end = scene.seen_at(start), scene.seen_at(end)
        if not self.map.hyperbolic:
            return self._seen_from(move, zoom, pan + start - end)
        grip = 1 - (1 - _FURTHEST_GRIP) / zoom
        moved = move.then(Move.carrying(_at_most(start, grip), _at_most(end, grip)))
        furthest = (1 + self.map.furthest) / 2  # Nobody is to get lost in empty space.
        return self._seen_from(moved._replace(centre=_at_most(moved.centre, furthest)), zoom, pan)

    def centred(self, item: int | None, new_zoom: float, fraction: float = 1) -> Self:
        """Go some of the way to having an item in the middle, or with None to the first view."""
        (move, zoom, pan), place = self.view, 0j if item is None else complex(self.map.places[item])
        zoom *= (new_zoom / zoom) ** fraction
        if not self.map.hyperbolic:
            return self._seen_from(move, zoom, pan + fraction * (place - pan))
        move = move.then(Move(part_of(move(place), fraction)))
        upright = move._replace(turn=move.turn ** (1 - fraction)) if item is None else move
        return self._seen_from(upright, zoom, pan * (1 - fraction))

    def zoom_for(self, item: int, width: float, height: float) -> float:
        """Return the zoom at which the words around an item can be read, once it is in the middle."""
        place, count = complex(self.map.places[item]), min(2 * JOINED, len(self.map) - 1)
        gaps = np.abs(Move(place)(self.map.places) if self.map.hyperbolic else self.map.places - place)
        pixels = self.scene(width, height).fitting_radius * float(np.partition(gaps, count)[count])
        return min(max(_NEIGHBOURS_ROOM / (pixels + 1e-9), 1), 40)

    def draw(self, canvas: Canvas) -> Targets:
        scene, inks = self.scene(canvas.width, canvas.height - LINE), canvas.inks
        palette, codes = self.colouring.palette(inks), np.append(self.colouring.codes, -1)
        self.draw_ground(canvas, scene)
        for corners, item, opacity in *_strongest(scene.tiles()), *_strongest(scene.threads()):
            canvas.path(_points(corners), palette[codes[item]], 0.8, opacity)
        items = scene.in_sight[np.argsort(self.map.ranks[scene.in_sight])[:_PAGE_DOTS]]
        styles = np.round(scene.radii[items] * 4).astype(int) * 16 + codes[items] + 1
        for style in sorted(set(styles.tolist())):
            spots = _points(scene.spots[items[styles == style]])
            canvas.dots(spots, style // 16 / 4, palette[style % 16 - 1], DOT_OPACITY)
        caption = Box(0, canvas.height - LINE, canvas.width, canvas.height)
        canvas.box(caption, inks.paper)
        canvas.text(
            10, caption.centre[1], elided(canvas, self.map.faithfulness, canvas.width - 20, SMALL), inks.faint, SMALL
        )
        labels = self.draw_marks(canvas, scene, Labeller(self.map))
        for label, ink in zip(labels, self.label_inks(inks, labels), strict=True):
            canvas.box(label.box, ground_ink(inks), 0.7)
            canvas.text(label.box.left, label.box.centre[1], label.text, ink, label.size, bold=label.bold)
        boxes = Targets.of({label.item: label.box for label in labels})
        return Targets.joined(boxes, Targets.around(items, _points(scene.spots[items]), 5))

    def draw_ground(self, canvas: Canvas, scene: Scene) -> None:
        ground = ground_ink(canvas.inks)
        if not self.map.hyperbolic:
            canvas.box(Box(0, 0, scene.width, scene.height), ground)
            return
        middle = _points(scene.pixels(np.zeros(1, complex)))
        canvas.dots(middle, scene.radius + 1.2, canvas.inks.faint, 0.6)
        canvas.dots(middle, scene.radius, ground)

    def draw_marks(self, canvas: Canvas, scene: Scene, labeller: Labeller) -> list[Label]:
        """Draw the chosen item's geodesics and the legend, and return the labels that are to go on top."""
        inks, palette = canvas.inks, self.colouring.palette(canvas.inks)
        if chosen := list(self.chosen):
            ends = scene.seen[chosen[1:]]
            for number, corners in enumerate(scene.joining(np.full_like(ends, scene.seen[chosen[0]]), ends)):
                canvas.path(_points(corners), inks.text, 1, 0.75 - 0.4 * number / JOINED)
            for item in reversed(chosen):
                spot, radius = _points(scene.spots[[item]]), scene.radii[item] + (item == chosen[0])
                canvas.dots(spot, radius + 1.6, inks.text)
                canvas.dots(spot, radius + 0.4, palette[self.colouring.codes[item]])
        legend = self._draw_legend(canvas, palette)
        return labeller.place(
            lambda text, size, bold: canvas.text_width(text, size, bold=bold), scene, chosen, [legend]
        )

    def label_inks(self, inks: Inks, labels: Sequence[Label]) -> list[str]:
        """Labels take some of their dots' colour. Beside a chosen item's neighbours, the others step back."""
        towards, share = (ground_ink(inks), 0.12) if self.chosen else (inks.text, 0.4)
        tints = [_mixed(_mixed(hue, inks.text, 0.55), towards, share) for hue in self.colouring.palette(inks)]
        return [inks.text if item in self.chosen else tints[self.colouring.codes[item]] for item, *_rest in labels]

    def _draw_legend(self, canvas: Canvas, palette: list[str]) -> Box:
        colouring = self.colouring
        rows = [*zip(colouring.names, palette, strict=False), *[(colouring.rest, palette[-1])] * bool(colouring.rest)]
        names = [elided(canvas, name, LEGEND_WIDTH - 32, SMALL) for name, _ink in rows]
        title = elided(canvas, colouring.title, LEGEND_WIDTH - 24, SMALL)
        widest = max(canvas.text_width(text, SMALL) for text in [title, *names])
        box = Box(0, 0, widest + 34, LINE * (len(rows) + 1) + 14)
        canvas.box(box, canvas.inks.paper, 0.88)
        canvas.text(10, 16, title, canvas.inks.faint, SMALL)
        for number, name in enumerate(names, 1):
            canvas.dots(np.array([[14, 16 + LINE * number]]), 4, rows[number - 1][1])
            canvas.text(24, 16 + LINE * number, name, canvas.inks.text, SMALL)
        return box

    def _seen_from(self, move: Move, zoom: float, pan: complex) -> Self:
        zoom = max(zoom, 1)
        return replace(self, view=Viewpoint(move, zoom, _at_most(pan, 1 - self.map.hyperbolic / zoom**2)))


def ground_ink(inks: Inks) -> str:
    return "#f9fafd" if inks == ON_WHITE else "#0b0e15"


def title_of(map: Map) -> str:
    titles = {"words": _("{count:,} words"), "documents": _("{count:,} documents"), "pairs": _("{count:,} items")}
    return _("Map of {items}").format(items=titles[map.vectors.kind].format(count=len(map)))


def _strongest(bands: Iterable[Strokes]) -> list[tuple[Places, int, float]]:
    lines = (line for band in bands for line in zip(*band, strict=True))
    return heapq.nlargest(_PAGE_THREADS, lines, key=lambda line: line[2])


def _points(pixels: Array) -> Floats:
    return np.column_stack([pixels.real, pixels.imag])


def _at_most(place: complex, size: float) -> complex:
    return place if abs(place) <= size else place * size / abs(place)


def _mixed(one: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(mine + share * (theirs - mine)) for mine, theirs in channels).hex()
