"""A training curve. pyqtgraph is slow to import, so this module is loaded only when a curve is due."""

import html
from collections.abc import Sequence
from pathlib import Path

import pyqtgraph
from PySide6.QtCore import QBuffer, QEvent, QRectF
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from kugiri.formats.atomic import atomic_write
from kugiri.formats.export import checked_extension
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri_app import exporting, theme
from kugiri_app.state import State
from kugiri_app.widgets.plain import STRETCH, button, column, label, row

_KINDS = {".png": N_("PNG image"), ".svg": N_("SVG drawing")}
_PNG_SCALE = 3


class Plot(QWidget):
    def __init__(self, state: State, title: str) -> None:
        super().__init__()
        self._state, self._title = state, title
        self._view = pyqtgraph.PlotWidget(enableMenu=False)
        self._view.setAccessibleName(title)
        self._view.setMinimumSize(120, 80)
        self._view.setMouseEnabled(False, False)
        self._view.hideButtons()
        self._view.showGrid(y=True, alpha=0.15)
        self._view.getPlotItem().layout.setContentsMargins(4, 2, 12, 4)
        self._view.getAxis("left").enableAutoSIPrefix(False)
        self.curve = self._view.plot(antialias=True, symbol="o", symbolSize=4, symbolPen=None)
        self._latest = label(faint=True)
        self.save_button = button(_("Save…"), self.save, look="link", help=_("Save the plot as PNG or SVG."))
        self.setLayout(column(self._view, row(self._latest, STRETCH, self.save_button), grow=self._view))
        self._colour()

    def show_points(self, points: Sequence[tuple[float, float]]) -> None:
        self.curve.setData([x for x, y in points], [y for x, y in points])
        latest = points[-1][1]
        value = f"{latest:,.0f}" if latest.is_integer() else f"{latest:,.4f}"
        self._latest.setText(_("Latest: {value}").format(value=value))

    def save(self) -> None:
        pictures = {".png": self._png(), ".svg": self._svg()}  # Only the window's thread may draw its scene.

        def write(path: Path, monitor: Monitor) -> None:
            picture = pictures[checked_extension(path, list(pictures))]
            with atomic_write(path) as stream:
                stream.write(picture)

        exporting.export(self, self._state, self._title, _KINDS, write)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._colour()

    def _colour(self) -> None:
        colours = theme.colours()
        self._view.setBackground(colours.base)
        self._view.setTitle(html.escape(self._title), color=colours.text, size=f"{self.font().pointSize()}pt")
        self.curve.setPen(colours.accent, width=2)
        self.curve.setSymbolBrush(colours.accent)
        for side in "left", "bottom":
            self._view.getAxis(side).setPen(colours.faint)
            self._view.getAxis(side).setTextPen(colours.faint)

    def _png(self) -> bytes:
        image, buffer = QImage(self._view.size() * _PNG_SCALE, QImage.Format.Format_RGB32), QBuffer()
        self._draw(image, QRectF(image.rect()))
        QImageWriter(buffer, b"png").write(image)
        return bytes(buffer.data().data())

    def _svg(self) -> bytes:
        drawing, buffer = QSvgGenerator(), QBuffer()
        drawing.setOutputDevice(buffer)
        drawing.setTitle(self._title)
        drawing.setSize(self._view.size())
        drawing.setViewBox(self._view.rect())
        drawing.setResolution(self.logicalDpiX())  # Without it the axes come out at another scale.
        self._draw(drawing, QRectF(self._view.rect()))
        return bytes(buffer.data().data())

    def _draw(self, device: QPaintDevice, target: QRectF) -> None:
        self.curve.scatter.setExportMode(True, {"antialias": True})
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(target, self._view.backgroundBrush())
            self._view.scene().render(painter, target, self._view.sceneRect())
        self.curve.scatter.setExportMode(False)
