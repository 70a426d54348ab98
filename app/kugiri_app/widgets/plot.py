"""A training curve. pyqtgraph is slow to import, so this module is loaded only when a curve is due."""

import html
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyqtgraph
from PySide6.QtCore import QBuffer, QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from kugiri.formats.atomic import atomic_write
from kugiri.formats.export import checked_extension, write_table
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.table import Table, number_column
from kugiri_app import exporting, theme
from kugiri_app.state import State
from kugiri_app.widgets.plain import STRETCH, button, column, label, row

Points = Sequence[tuple[float, float]]

_KINDS = {".png": N_("PNG image"), ".svg": N_("SVG drawing"), ".csv": N_("The points, as CSV")}
_FIGURE = QSize(560, 360)
_PNG_SCALE = 3


class Plot(QWidget):
    def __init__(self, state: State, title: str) -> None:
        super().__init__()
        self._state, self._title = state, title
        self.points: Points = []
        self._chart, self._latest = _Chart(title, theme.colours()), label(faint=True)
        self.save_button = button(_("Save…"), self.save, look="link", help=_("As PNG or SVG, or its points as CSV."))
        self.setLayout(column(self._chart.view, row(self._latest, STRETCH, self.save_button), grow=self._chart.view))
        self.setAccessibleName(title)

    def show_points(self, points: Points) -> None:
        self.points = points
        self._chart.show_points(points)
        number, latest = points[-1]
        value = f"{latest:,.0f}" if float(latest).is_integer() else f"{latest:,.4f}"
        self._latest.setText(_("Round {number:g}: {value}").format(number=number, value=value))

    def save(self) -> None:
        """Save a figure for a page: of one size and on white, whatever the window is like."""
        figure, points = _Chart(self._title, theme.LIGHT), np.array(self.points)
        figure.show_points(self.points)
        pictures = figure.pictures()  # Only the window's thread may draw a scene.
        figure.view.setParent(self)  # Or a worker's garbage collection might be what deletes it.
        figure.view.deleteLater()

        def write(path: Path, monitor: Monitor) -> None:
            if picture := pictures.get(checked_extension(path, list(_KINDS))):
                with atomic_write(path) as stream:
                    stream.write(picture)
            else:
                columns = [
                    number_column(name, "", points[:, at], digits=8) for at, name in enumerate(["round", "value"])
                ]
                write_table(Table.of(columns, len(points)), path, monitor)

        exporting.export(self, self._state, self._title, _KINDS, write)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._chart.paint_in(theme.colours())


class _Chart:
    def __init__(self, title: str, colours: theme.Colours) -> None:
        self._title = title
        self.view = pyqtgraph.PlotWidget(enableMenu=False)
        self.view.setMinimumSize(120, 80)
        self.view.setMouseEnabled(False, False)
        self.view.hideButtons()
        self.view.showGrid(y=True, alpha=0.15)
        self.view.getPlotItem().layout.setContentsMargins(4, 2, 12, 4)
        self._curve = self.view.plot(antialias=True, symbol="o", symbolSize=5, symbolPen=None)
        self.paint_in(colours)

    def show_points(self, points: Points) -> None:
        self._curve.setData(np.array(points))
        step = 1 + int(points[-1][0]) // 10
        self.view.getAxis("bottom").setTickSpacing(levels=[(step, 0)])

    def paint_in(self, colours: theme.Colours) -> None:
        self.view.setBackground(colours.base)
        self.view.setTitle(html.escape(self._title), color=colours.text, size=f"{self.view.font().pointSize()}pt")
        self._curve.setPen(colours.accent, width=2)
        self._curve.setSymbolBrush(colours.accent)
        for axis in map(self.view.getAxis, ["left", "bottom"]):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
            axis.setPen(colours.faint)
            axis.setTextPen(colours.faint)

    def pictures(self) -> dict[str, bytes]:
        """Return the chart in each format, by extension."""
        self.view.setLabel("bottom", html.escape(_("Round")))
        self.view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.view.resize(_FIGURE)
        self.view.show()
        for _pass in range(2):  # An axis learns its width by being drawn.
            self.view.grab()
            self.view.getPlotItem().layout.activate()
        self._curve.scatter.setExportMode(True, {"antialias": True})
        pictures = {".svg": self._svg(), ".png": self._png()}
        self.view.hide()
        return pictures

    def _png(self) -> bytes:
        image, buffer = QImage(_FIGURE * _PNG_SCALE, QImage.Format.Format_RGB32), QBuffer()
        image.setDevicePixelRatio(_PNG_SCALE)
        self._curve.setPen(theme.LIGHT.accent, width=2 * _PNG_SCALE)  # A pen's width is in device pixels.
        self._draw(image)
        QImageWriter(buffer, b"png").write(image)
        return bytes(buffer.data().data())

    def _svg(self) -> bytes:
        drawing, buffer = QSvgGenerator(), QBuffer()
        drawing.setOutputDevice(buffer)
        drawing.setTitle(self._title)
        drawing.setDescription("")
        drawing.setSize(_FIGURE)
        drawing.setViewBox(self.view.rect())
        drawing.setResolution(self.view.logicalDpiX())  # Without it the axes come out at another scale.
        self._draw(drawing)
        return bytes(buffer.data().data())

    def _draw(self, device: QPaintDevice) -> None:
        whole = QRectF(self.view.rect())
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, self.view.backgroundBrush())
            self.view.scene().render(painter, whole, whole)
