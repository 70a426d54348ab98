"""A sentence's arcs, in which a word is chosen and given a head: by dragging it there, or by the keys."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from kugiri.figures.canvas import Targets
from kugiri.messages import _
from kugiri.syntax.arcs import Arcs
from kugiri.syntax.arcs_layout import LEVEL, MARGIN
from kugiri.syntax.trees import Field
from kugiri_app.text_size import text_scale
from kugiri_app.widgets.plain import paint_placeholder, tool_tip
from kugiri_app.widgets.qt_canvas import QtCanvas, window_inks

_KEY = Qt.Key
_LEAP = 5


class ArcView(QAbstractScrollArea):
    moved = Signal()
    """Another word is chosen, or another head is being tried."""
    attached = Signal(int, int)
    """A word, and the head that it is to have."""
    edit_wanted = Signal(str)
    """A field of the chosen word."""
    entered = Signal()
    stepped = Signal(int)
    """By so many sentences."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: Arcs | None = None
        self.placeholder, self.targets = "", Targets.of({})
        self.word = 0
        self.proposed: int | None = None
        self._dragging = False
        self.setAccessibleName(_("Tree"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Its coming would move the words.
        self.verticalScrollBar().setSingleStep(2 * LEVEL)

    def show_figure(self, figure: Arcs | None, word: int = 0, placeholder: str = "") -> None:
        self.figure, self.placeholder, self.targets = (
            figure and replace(figure, scrolled=0),
            placeholder,
            Targets.of({}),
        )
        self._fit()
        self._move(min(word, len(figure.tree) - 1) if figure else 0, None)

    def begin_attaching(self) -> None:
        if self.figure:
            self.setFocus()
            self._move(self.word, head if (head := self.figure.tree.heads[self.word]) >= 0 else self.word)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.figure:
            paint_placeholder(self, self.placeholder)
            return
        canvas, scrolled = self._canvas(), self.verticalScrollBar().value()
        shown = replace(self.figure, chosen=self.word, proposed=self.proposed, scrolled=scrolled)
        self.targets = canvas.paint(shown, self.viewport())
        if self.hasFocus():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(canvas.inks.accent))
                painter.drawRect(self.viewport().rect().adjusted(0, 0, -1, -1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.figure:
            item = self.targets.at(event.x(), event.y())
            QToolTip.showText(event.globalPos(), tool_tip("" if item is None else self.figure.describe(item)), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        word, name = self._at(event.position())
        left = event.button() == Qt.MouseButton.LeftButton
        if self.proposed is not None and left:
            self._attach(word)
        elif word is not None:
            self._dragging = left and name == "head"
            self._move(word, None, reveal=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            bar, y = self.verticalScrollBar(), int(event.position().y())
            bar.setValue(bar.value() + min(y, 0) + max(y - self.viewport().height(), 0))
            word, name = self._at(event.position())
            self._move(self.word, word if word != self.word and name != "deprel" else None, reveal=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self._attach(self.proposed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        word, name = self._at(event.position())
        if word == self.word:
            self.edit_wanted.emit(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.figure:
            return
        key, attaching, last = _KEY(event.key()), self.proposed is not None, len(self.figure.tree) - 1
        onwards = (-1 if self.figure.right_to_left else 1) * (
            _LEAP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        )
        if step := {_KEY.Key_Right: onwards, _KEY.Key_Left: -onwards, _KEY.Key_Home: -last, _KEY.Key_End: last}.get(
            key
        ):
            place = min(max((self.word if self.proposed is None else self.proposed) + step, 0), last)
            self._move(*((self.word, place) if attaching else (place, None)))
        elif key in (_KEY.Key_Return, _KEY.Key_Enter):
            self._attach(self.proposed) if attaching else self.entered.emit()
        elif key == _KEY.Key_Escape and attaching:
            self._dragging = False
            self._attach(None)
        elif key in (_KEY.Key_Up, _KEY.Key_Down):
            self.stepped.emit(1 if key == _KEY.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def _at(self, place: QPointF) -> tuple[int | None, Field]:
        item = self.targets.at(place.x(), place.y())
        return (None, "head") if item is None or not self.figure else self.figure.meaning(item)

    def _attach(self, head: int | None) -> None:
        self._move(self.word, None, reveal=False)
        if head is not None and head != self.word:
            self.attached.emit(self.word, head)

    def _move(self, word: int, proposed: int | None, *, reveal: bool = True) -> None:
        self.word, self.proposed = word, proposed
        if self.figure:
            self.setAccessibleDescription(self.figure.describe(self.figure.item(word, "head")))
        if self.figure and reveal:
            canvas, bar, shown = self._canvas(), self.verticalScrollBar(), word if proposed is None else proposed
            row = next(row for row in self.figure.rows(canvas) if shown in row.words)
            lowest = int(row.bottom + MARGIN - canvas.height)
            bar.setValue(
                max(min(max(bar.value(), lowest), int(row.top - MARGIN)), int(row.words_bottom - canvas.height))
            )
        self.viewport().update()
        self.moved.emit()

    def _fit(self) -> None:
        canvas, bar = self._canvas(), self.verticalScrollBar()
        bar.setMaximum(max(int(self.figure.rows(canvas)[-1].bottom + MARGIN - canvas.height), 0) if self.figure else 0)
        bar.setPageStep(int(canvas.height))

    def _canvas(self) -> QtCanvas:
        return QtCanvas(self.viewport().size(), window_inks(), text_scale())
