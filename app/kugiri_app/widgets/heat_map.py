"""How often each class follows each, as a grid of shaded cells."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QToolTip, QWidget

from kugiri.arrays import Array
from kugiri.messages import _
from kugiri_app import theme
from kugiri_app.widgets.figures import as_png, as_svg
from kugiri_app.widgets.plain import tool_tip

MOST_CLASSES = 50

_WIDEST_LABEL, _CAPTION, _KEY = 80, 18, 56
_SMALLEST_CELL = 10
_ALIGN = Qt.AlignmentFlag
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


class Transitions(NamedTuple):
    """The commonest classes, and then the edge of a sentence."""

    classes: list[int]
    before: list[str]
    after: list[str]
    counts: Array
    shares: Array
    """Of all that follows the row's class, whether it is shown or not."""

    @classmethod
    def of(cls, names: Sequence[str], counts: Array) -> Self:
        shown = [name or _("(none)") for name in names[:MOST_CLASSES]]
        classes = [*range(len(shown)), len(names)]
        cells = np.ix_(classes, classes)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return cls(classes, [*shown, _("(start)")], [*shown, _("(end)")], counts[cells], shares[cells])

    def describe(self, row: int, column: int) -> str:
        return _("{before} → {after}: {count:,} times, {share:.1%} of all after {before}").format(
            before=self.before[row],
            after=self.after[column],
            count=int(self.counts[row, column]),
            share=self.shares[row, column],
        )


class HeatMap(QWidget):
    chosen = Signal(int, int)
    """A row and a column."""

    def __init__(self) -> None:
        super().__init__()
        self.transitions: Transitions | None = None
        self._current: tuple[int, int] | None = None
        self.setAccessibleName(_("Transitions"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_transitions(self, transitions: Transitions | None) -> None:
        self.transitions, self._current = transitions, None
        side = _SMALLEST_CELL * len(transitions.classes) + _CAPTION + _WIDEST_LABEL // 2 if transitions else 0
        self.setMinimumSize(side + _KEY, side)
        self.update()

    def cell_box(self, row: int, column: int) -> QRectF:
        return self._figure(self.size(), theme.colours()).cell(row, column)

    def pictures(self) -> dict[str, bytes]:
        """Return a figure for a page, on white and with room for every label, by extension."""
        assert self.transitions
        side = 20 * max(len(self.transitions.classes), 16) + _WIDEST_LABEL + _CAPTION
        size = QSize(side + _KEY, side)

        def draw(device: QPaintDevice) -> None:
            self._figure(size, theme.LIGHT).draw(device)

        return {".png": as_png(draw, size), ".svg": as_svg(draw, size, _("Transitions"), self.logicalDpiX())}

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.transitions:
            self._figure(self.size(), theme.colours()).draw(self, self._current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._choose(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.transitions and (step := _STEPS.get(Qt.Key(event.key()))):
            reached = np.add(self._current, step) if self._current else np.zeros(2, int)
            self._choose(*reached.clip(0, len(self.transitions.classes) - 1).tolist())
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.transitions:
            cell = self._cell_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tool_tip(self.transitions.describe(*cell) if cell else ""), self)
            return True
        return super().event(event)

    def _choose(self, row: int, column: int) -> None:
        self._current = row, column
        self.update()
        self.chosen.emit(row, column)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        return self._figure(self.size(), theme.colours()).cell_at(point) if self.transitions else None

    def _figure(self, size: QSize, colours: theme.Colours) -> "_Figure":
        assert self.transitions
        return _Figure(self.transitions, size, self.font(), colours)


class _Figure:
    """The map laid out at one size."""

    def __init__(self, transitions: Transitions, size: QSize, font: QFont, colours: theme.Colours) -> None:
        self._transitions, self._size, self._colours, self._font = transitions, size, colours, QFont(font)
        self._count = len(transitions.classes)
        self._font.setPixelSize(11)
        self._margin = min(max(map(QFontMetricsF(self._font).horizontalAdvance, transitions.before)), _WIDEST_LABEL) + 6
        corner = _CAPTION + self._margin
        self._grid = QRectF(corner, corner, max(size.width() - corner - _KEY, 1), max(size.height() - corner - 6, 1))
        self._width, self._height = self._grid.width() / self._count, self._grid.height() / self._count

    def cell(self, row: int, column: int) -> QRectF:
        left, top = self._grid.left() + column * self._width, self._grid.top() + row * self._height
        return QRectF(left, top, self._width, self._height)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        inside = point - self._grid.topLeft()
        cell = int(inside.y() // self._height), int(inside.x() // self._width)
        return cell if min(cell) >= 0 and max(cell) < self._count else None

    def draw(self, device: QPaintDevice, current: tuple[int, int] | None = None) -> None:
        with QPainter(device) as painter:
            painter.fillRect(0, 0, self._size.width(), self._size.height(), QColor(self._colours.base))
            for row, column in np.argwhere(self._transitions.counts).tolist():
                box = self.cell(row, column).adjusted(0, 0, -1, -1)
                painter.fillRect(box, self._shade(self._transitions.shares[row, column]))
            painter.setFont(self._font)
            painter.setPen(QColor(self._colours.faint))
            self._draw_key(painter)
            self._draw_captions(painter)
            self._draw_labels(painter)
            if current:
                painter.setPen(QPen(QColor(self._colours.extra), 2))
                painter.drawRect(self.cell(*current))

    def _shade(self, share: float) -> QColor:
        """The root of the share sets the shade, so that rare transitions still show."""
        colour = QColor(self._colours.strong_accent)
        colour.setAlphaF(share**0.5)
        return colour

    def _draw_key(self, painter: QPainter) -> None:
        shares = [1, 0.5, 0.25, 0.1, 0.01]
        for place, share in enumerate(shares):
            box = QRectF(self._grid.right() + 5, self._grid.top() + 16 * place, 11, 14)
            painter.fillRect(box, self._shade(share))
            painter.drawText(box.adjusted(14, 0, _KEY, 0), _ALIGN.AlignVCenter, f"{share:.0%}")

    def _draw_captions(self, painter: QPainter) -> None:
        grid = self._grid
        painter.drawText(
            QRectF(grid.left(), 0, grid.width(), _CAPTION), _ALIGN.AlignCenter, _("Class of the next word")
        )
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-grid.bottom(), 0, grid.height(), _CAPTION), _ALIGN.AlignCenter, _("Class of a word"))
        painter.restore()

    def _draw_labels(self, painter: QPainter) -> None:
        font, room = QFont(self._font), self._margin - 4
        font.setPixelSize(int(np.clip(min(self._height, self._width), 9, 11)))
        painter.setFont(font)
        painter.setPen(QColor(self._colours.text))
        for place, names in enumerate(zip(self._transitions.before, self._transitions.after, strict=True)):
            before, after = (QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideMiddle, room) for name in names)
            middle = self.cell(place, place).center()
            painter.drawText(
                QRectF(_CAPTION, middle.y() - 10, room, 20), _ALIGN.AlignRight | _ALIGN.AlignVCenter, before
            )
            painter.save()
            painter.translate(middle.x(), self._grid.top() - 3)
            if QFontMetricsF(font).horizontalAdvance(after) < self._width:
                painter.drawText(QRectF(-50, -20, 100, 20), _ALIGN.AlignHCenter | _ALIGN.AlignBottom, after)
            else:
                painter.rotate(-90)
                painter.drawText(QRectF(0, -10, room, 20), _ALIGN.AlignVCenter, after)
            painter.restore()
