"""Paints a map fast enough to drag: dots and threads by kernels, and labels from pictures that are made once.

It paints only into images, so a worker may have a painter of its own.
"""

import contextlib
import functools
import math
import time
from collections.abc import Iterator
from typing import cast

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from kugiri.arrays import Array
from kugiri.embeddings.map_figure import MapFigure, ground_ink
from kugiri.embeddings.map_labels import Label, Labeller
from kugiri.embeddings.map_raster import Pixels, glow, paint_dots, paint_lines
from kugiri.embeddings.map_scene import Scene
from kugiri.embeddings.maps import Map
from kugiri.figures.canvas import ON_WHITE, Inks
from kugiri.figures.svg import as_svg
from kugiri_app.widgets.figures import as_png
from kugiri_app.widgets.qt_canvas import QtCanvas, text_width

_FADE_SECONDS, _ARRIVALS = 0.2, 25
_GLOW_ON_WHITE, _GLOW_ON_BLACK = 0.3, 0.5
_PADDING = 4
_HALO = [(-1, -1), (1, -1), (-1, 1), (1, 1), (-1.6, 0), (1.6, 0), (0, -1.6), (0, 1.6)]
_KEPT_PICTURES = 3000


class MapPainter(QtCanvas):
    """It remembers the last frame of one map, so that labels stay put and new ones fade in, unless it is `still`."""

    def __init__(self, map: Map, *, still: bool = False) -> None:
        super().__init__(QSize(), ON_WHITE)
        self.labels: list[Label] = []
        self.unfinished = False
        """Whether another frame is needed to finish this one."""
        self._labeller, self._still = Labeller(map), still
        self._shown_since: dict[int, float] = {}
        self._picture = functools.lru_cache(_KEPT_PICTURES)(_label_picture)

    def paint_frame(self, figure: MapFigure, image: QImage, inks: Inks, *, moving: bool = False) -> Scene:
        """While the map is `moving` on a fine screen, what lies behind the dots is painted coarsely."""
        size, ratio = image.deviceIndependentSize(), image.devicePixelRatio()
        self.width, self.height, self.inks = size.width(), size.height(), inks
        scene, colours = figure.scene(self.width, self.height), figure.colours(inks)
        behind = QImage(size.toSize(), image.format()) if moving and ratio > 1 else image
        behind.fill(inks.paper)
        with self._painting(behind):
            figure.draw_ground(self, scene)
            self._paint_glow(*glow(scene, colours, _GLOW_ON_WHITE if inks == ON_WHITE else _GLOW_ON_BLACK))
            paint_lines(_pixels(behind), behind.devicePixelRatio(), scene, colours)
        with self._painting(image):
            if behind is not image:
                self._painter.drawImage(QRectF(QPointF(), size), behind)
            paint_dots(_pixels(image), ratio, scene, colours)
            self.labels = figure.draw_marks(self, scene, self._labeller)
            self.unfinished = self._paint_labels(figure, ratio) or behind is not image
        return scene

    @contextlib.contextmanager
    def _painting(self, image: QImage) -> Iterator[None]:
        self._painter.begin(image)
        try:
            self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            yield
        finally:
            self._painter.end()

    def _paint_glow(self, pixels: Array, cell: int) -> None:
        rows, columns = pixels.shape[:2]
        cloud = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._painter.drawImage(QRectF(0, 0, columns * cell, rows * cell), cloud)

    def _paint_labels(self, figure: MapFigure, ratio: float) -> bool:
        """Return whether any label is still to appear in full. Few begin in one frame, since lettering is slow."""
        now, items = time.monotonic(), [label.item for label in self.labels]
        staying = {item: self._shown_since[item] for item in items if item in self._shown_since}
        arriving = [item for item in items if item not in staying][: None if self._still else _ARRIVALS]
        self._shown_since = staying | dict.fromkeys(arriving, -math.inf if self._still else now)
        for label, ink in zip(self.labels, figure.label_inks(self.inks, self.labels), strict=True):
            if label.item in self._shown_since:
                picture = self._picture(label.text, label.size, label.bold, ink, self.inks, ratio)
                self._painter.setOpacity(min(0.15 + (now - self._shown_since[label.item]) / _FADE_SECONDS, 1))
                self._painter.drawImage(QPointF(label.box.left - _PADDING, label.box.top + 1 - _PADDING), picture)
        return any(now - since < _FADE_SECONDS for since in self._shown_since.values())


def _pixels(image: QImage) -> Pixels:
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), -1)


def picture(figure: MapFigure, extension: str) -> bytes:
    """Return a map for a page, on white: as the window paints it in a PNG, or as lines and dots in an SVG."""
    if extension == ".svg":
        return as_svg(figure, text_width).encode()
    return as_png(
        lambda image: MapPainter(figure.map, still=True).paint_frame(figure, cast(QImage, image), ON_WHITE),
        QSize(*figure.page_size),
    )


def _label_picture(text: str, size: int, bold: bool, ink: str, inks: Inks, ratio: float) -> QImage:
    """Return a label with a halo of the ground's colour, which keeps it readable among the dots."""
    plain = _Lettering(QSize(), inks).lettered(text, size, bold, ground_ink(inks), ratio)
    picture = _Lettering(QSize(), inks).lettered(text, size, bold, ink, ratio)
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.setOpacity(0.75)
        for right, down in _HALO:
            painter.drawImage(QPointF(right, down), plain)
    return picture


class _Lettering(QtCanvas):
    def lettered(self, text: str, size: int, bold: bool, ink: str, ratio: float) -> QImage:
        width, height = self.text_width(text, size, bold=bold) + 2 * _PADDING, size + 2 * _PADDING
        image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        self._painter.begin(image)
        self.text(_PADDING, height / 2, text, ink, size, bold=bold)
        self._painter.end()
        return image
