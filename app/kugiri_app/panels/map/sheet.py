"""The map itself: it paints, and follows the mouse and the keys."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from kugiri.figures.canvas import Targets
from kugiri.messages import _
from kugiri_app.text_size import text_scale
from kugiri_app.widgets.plain import tool_tip
from kugiri_app.widgets.qt_canvas import window_inks

if TYPE_CHECKING:
    from kugiri.embeddings.map_figure import MapFigure
    from kugiri.embeddings.map_scene import Scene
    from kugiri_app.panels.map.painting import MapPainter

_KEY = Qt.Key
_ARROWS = {_KEY.Key_Left: (-1, 0), _KEY.Key_Right: (1, 0), _KEY.Key_Up: (0, -1), _KEY.Key_Down: (0, 1)}
_ZOOMS = {"+": 1.5, "=": 1.5, "-": 1 / 1.5}
_RESTING_SECONDS = 0.12
_GLIDE_MS, _STEP_MS, _STEP_PIXELS = 650, 140, 60


class MapSheet(QWidget):
    chosen = Signal(int)
    """An item, reached by the mouse or the keys."""
    activated = Signal(int)
    """By Enter, or by a click on the item that is already chosen."""
    dismissed = Signal()
    """By Escape, or by a click on nothing."""
    lassoed = Signal(object)
    """The items inside a loop."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: MapFigure | None = None
        self.painter: MapPainter | None = None
        self.placeholder = ""
        self.lassoing = False
        """Whether a drag draws a loop. With Shift it always does."""
        self._image, self._painted = QImage(), tuple[object, ...]()
        self._scene: Scene | None = None
        self._last, self._dragging, self._loop = 0j, False, list[complex]()
        self._held: int | None = None
        self._hovered: int | None = None
        self._course: Callable[[float], MapFigure] | None = None
        self._gliding = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._gliding.valueChanged.connect(self._advance)
        self._moved, self._next_frame = 0.0, QTimer(self, singleShot=True, interval=15)
        self._next_frame.timeout.connect(self.update)
        self._second_click = QTimer(self, singleShot=True)
        self._second_click.timeout.connect(self._activate)
        self.setAccessibleName(_("Map"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)

    @property
    def current(self) -> int | None:
        return self.figure.chosen[0] if self.figure and self.figure.chosen else None

    @property
    def is_gliding(self) -> bool:
        return self._gliding.state() == QVariantAnimation.State.Running

    @property
    def targets(self) -> Targets:
        return Targets.of({label.item: label.box for label in self.painter.labels} if self.painter else {})

    def show_figure(self, figure: "MapFigure") -> None:
        """Show a new map, or the same one otherwise coloured or marked, which does not interrupt a glide."""
        from kugiri_app.panels.map.painting import MapPainter

        if not self.figure or self.figure.map is not figure.map:
            self.clear()
            self.painter = MapPainter(figure.map)
        self.figure = figure
        self.setAccessibleDescription(figure.title if self.current is None else figure.describe(self.current))
        self.update()

    def clear(self, placeholder: str = "") -> None:
        self._gliding.stop()
        self.figure = self.painter = self._scene = self._held = self._hovered = self._course = None
        self.placeholder, self._painted, self._loop = placeholder, (), []
        self.update()

    def centre(self, item: int | None, *, closely: bool = False) -> None:
        """Glide until an item is in the middle, or with None back to the first view."""
        if figure := self.figure:
            zoom = 1 if item is None else figure.view.zoom
            if closely and item is not None:
                zoom = figure.zoom_for(item, *self._room)
            self._glide(lambda fraction: figure.centred(item, zoom, fraction), _GLIDE_MS)

    def paintEvent(self, event: QPaintEvent) -> None:
        inks = window_inks()
        if self.figure and self.painter:
            self._paint_image(self.figure, self.painter)
        with QPainter(self) as painter:
            if not self._scene:
                painter.fillRect(self.rect(), QColor(inks.paper))
                painter.setPen(QColor(inks.faint))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(40, 0, -40, 0), centred, self.placeholder)
                return
            painter.scale(text_scale(), text_scale())
            painter.drawImage(0, 0, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(inks.accent), 1.5))
            if self._hovered is not None:
                radius = float(self._scene.radii[self._hovered]) + 3.5
                painter.drawEllipse(_point(self._scene.spots[self._hovered]), radius, radius)
            painter.setBrush(QColor(f"#30{inks.accent[1:]}"))
            painter.drawPolygon(list(map(_point, self._loop)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gliding.stop()
        self._last, self._dragging = _pixel(event.position()), False
        self._held = self._item_at(self._last)
        self._loop = [self._last] * bool(self.lassoing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here, figure = _pixel(event.position()), self.figure
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hover(self._item_at(here))
        elif figure and (self._dragging or abs(here - self._last) >= QApplication.startDragDistance() / 2):
            if self._loop:
                self._loop.append(here)
            else:
                self.figure = figure.carried(figure.scene(*self._room), self._last, here)
            self._last, self._dragging, self._hovered = here, True, None
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        loop, self._loop = self._loop, []
        if len(loop) > 2 and self._scene:
            self.lassoed.emit(self._scene.within(np.array(loop)))
        elif not self._dragging and event.button() == Qt.MouseButton.LeftButton:
            if self._held is None:
                self.dismissed.emit()
            elif self._held == self.current:
                self._second_click.start(QApplication.doubleClickInterval())
            else:
                self.chosen.emit(self._held)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click chose the item. Its label may have moved since, so that click is what counts."""
        self._second_click.stop()
        self._dragging = True  # The release that follows is no click.
        self._bring(self._item_at(_pixel(event.position())) if self._held is None else self._held)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.figure and self.painter:
            self._gliding.stop()
            at, factor = event.position() / text_scale(), 1.2 ** (event.angleDelta().y() / 120)
            self.show_figure(self.figure.zoomed(self.painter, at.x(), at.y(), factor))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        figure, canvas, scene, key = self.figure, self.painter, self._scene, _KEY(event.key())
        if not (figure and canvas and scene):
            super().keyPressEvent(event)
        elif (step := _ARROWS.get(key)) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if (item := self.targets.beside(self.current, *step)) is not None:
                self.chosen.emit(item)
        elif step:
            way = -_STEP_PIXELS * complex(*step)
            self._glide(lambda part: figure.carried(scene, scene.middle, scene.middle + part * way), _STEP_MS)
        elif factor := _ZOOMS.get(event.text()):
            self._glide(
                lambda part: figure.zoomed(canvas, scene.middle.real, scene.middle.imag, factor**part), _STEP_MS
            )
        elif key == _KEY.Key_Home:
            self.centre(None)
        elif key == _KEY.Key_Space:
            self._bring(self.current)
        elif key in (_KEY.Key_Return, _KEY.Key_Enter):
            self._activate()
        elif key == _KEY.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figure:
            item = self._item_at(_pixel(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), tool_tip("" if item is None else self.figure.describe(item)), self)
            return True
        return super().event(event)

    @property
    def _room(self) -> tuple[float, float]:
        return self.width() / text_scale(), self.height() / text_scale()

    def _paint_image(self, figure: "MapFigure", painter: "MapPainter") -> None:
        """Paint the map anew, unless only the pointer has moved."""
        ratio, inks = self.devicePixelRatioF(), window_inks()
        if (wanted := (figure, self._room, ratio, inks)) != self._painted or painter.unfinished:
            if not self._scene or self._scene.view != figure.view:
                self._moved = time.monotonic()
            moving = time.monotonic() - self._moved < _RESTING_SECONDS
            if self._image.size() != self.size() * ratio:
                self._image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(ratio * text_scale())
            self._scene, self._painted = painter.paint_frame(figure, self._image, inks, moving=moving), wanted
        if painter.unfinished:
            self._next_frame.start()

    def _item_at(self, pixel: complex) -> int | None:
        labelled = self.targets.at(pixel.real, pixel.imag)
        return self._scene.item_at(pixel) if self._scene and labelled is None else labelled

    def _hover(self, item: int | None) -> None:
        shapes = Qt.CursorShape
        idle = shapes.OpenHandCursor if self.figure else shapes.ArrowCursor
        self.setCursor(shapes.CrossCursor if self.lassoing else idle if item is None else shapes.PointingHandCursor)
        if item != self._hovered:
            self._hovered = item
            self.update()

    def _bring(self, item: int | None) -> None:
        """Centre an item, or go closer if it is there already."""
        if item is not None and (scene := self._scene):
            self.centre(item, closely=not scene.map.hyperbolic or abs(scene.spots[item] - scene.middle) < 3)

    def _activate(self) -> None:
        if self.current is not None:
            self.activated.emit(self.current)

    def _glide(self, course: Callable[[float], "MapFigure"], milliseconds: int) -> None:
        self._gliding.stop()
        self._course, self._hovered = course, None
        self._gliding.setDuration(milliseconds)
        self._gliding.setEasingCurve(
            QEasingCurve.Type.InOutCubic if milliseconds > _STEP_MS else QEasingCurve.Type.OutQuad
        )
        self._gliding.start()

    def _advance(self, fraction: float) -> None:
        if self.figure and self._course and self.is_gliding:
            self.figure = replace(self.figure, view=self._course(fraction).view)
            self.update()


def _pixel(point: QPointF) -> complex:
    """Return a place in the map's own pixels, which grow with the text."""
    return complex(point.x(), point.y()) / text_scale()


def _point(pixel: complex) -> QPointF:
    return QPointF(pixel.real, pixel.imag)
