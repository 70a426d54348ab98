"""One sentence with its labelled spans and a selection. A line under a span tells a decision from a suggestion."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from kugiri.figures.canvas import TINT_OPACITY
from kugiri.messages import N_, _
from kugiri_app import theme
from kugiri_app.widgets.grapheme_layout import Cell, lay_out
from kugiri_app.widgets.grapheme_view import MARGIN, GraphemeView
from kugiri_app.widgets.plain import scaled

_MOST_ROWS = 4


class Drawn(NamedTuple):
    graphemes: range
    caption: str
    colour: int | None
    """A number among the theme's tints. A rejection has none."""
    decided: bool


def tint(colour: int | None) -> QColor:
    colours = theme.colours()
    return QColor(colours.faint if colour is None else colours.inks.tints[colour % len(colours.inks.tints)])


def paint_span(painter: QPainter, box: QRectF, drop: float, colour: int | None, *, decided: bool) -> None:
    """Tint a box, and underline it so far below."""
    fill, edge = tint(colour), tint(colour).lighter(125 if theme.colours() is theme.DARK else 75)
    if colour is not None:
        fill.setAlphaF(TINT_OPACITY if decided else TINT_OPACITY / 3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 3, 3)
    style = Qt.PenStyle.DotLine if colour is None else Qt.PenStyle.SolidLine if decided else Qt.PenStyle.DashLine
    painter.setPen(QPen(edge, 3 if style == Qt.PenStyle.SolidLine else 2, style, Qt.PenCapStyle.FlatCap))
    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()).translated(0, drop))


class SpanView(GraphemeView):
    clicked = Signal(int)
    """On this grapheme."""
    dragged = Signal(int, int, bool)
    """From one grapheme to another, and whether a key was held that asks for exactly those."""

    def __init__(self) -> None:
        super().__init__()
        self.spans: Sequence[Drawn] = []
        self.selection = range(0)
        self._word_starts: Container[int] = ()
        self._rows: list[int] = []
        self._pressed: int | None = None
        self._dragging = False
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)

    def show_spans(
        self, graphemes: Sequence[str], word_starts: Container[int], spans: Sequence[Drawn], selection: range
    ) -> None:
        self.spans, self.selection, self._word_starts, self._rows = spans, selection, word_starts, _rows(spans)
        self._show(graphemes, max(selection.stop - 1, 0), max(self._rows, default=0) + 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._cells and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragging = self._nearest(event.position()), False
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.selection:
                self._pressed = self.selection[0 if self._pressed >= self.selection.start else -1]
                self._dragging = True
                self.mouseMoveEvent(event)
            else:
                self.clicked.emit(self._pressed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._pressed < len(self._cells):
            here = self._nearest(event.position())
            self._dragging |= here != self._pressed
            if self._dragging:
                exact = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
                self.dragged.emit(self._pressed, here, exact)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, colours = self._boxes_in_sight(), theme.colours()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_spans(painter, boxes)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(colours.text), 2) if self.hasFocus() else QPen(QColor(colours.faint), 1))
            for piece in self._pieces(self.selection, boxes):
                painter.drawRoundedRect(piece.adjusted(-2, -1, 2, 0), 4, 4)
            self._paint_text(painter, boxes)

    def _placed(self, metrics: QFontMetricsF, room: float) -> list[Cell]:
        return lay_out(self.graphemes, metrics, 0, room, self._word_starts)

    def _nearest(self, point: QPointF) -> int:
        line, x = self._line_at(point), point.x() - MARGIN

        def distance(cell: Cell) -> tuple[float, float]:
            return abs(cell.line - line), max(cell.left - x, x - cell.left - cell.width)

        return min(range(len(self._cells)), key=lambda at: distance(self._cells[at]))

    def _paint_spans(self, painter: QPainter, boxes: Mapping[int, QRectF]) -> None:
        captions: list[tuple[QRectF, Drawn]] = []
        for span, row in zip(self.spans, self._rows, strict=True):
            drop = 3 + row * self._row_height
            if pieces := [piece.adjusted(0.5, 0, -0.5, 0) for piece in self._pieces(span.graphemes, boxes)]:
                captions.append((max(pieces, key=QRectF.width).translated(0, self._text_height + drop + 2), span))
            for piece in pieces:
                paint_span(painter, piece, drop, span.colour, decided=span.decided)
        for box, span in captions:  # A caption may reach beyond a short span, as far as the next one.
            later = (each.left() for each, _span in captions if each.top() == box.top() and each.left() > box.left())
            box.setRight(min(later, default=self.viewport().width()) - 3)
            font = scaled(self.font(), 0.9, bold=span.decided and span.colour is not None)
            font.setItalic(not span.decided)
            painter.setFont(font)
            painter.setPen(QColor(theme.colours().text if font.bold() else theme.colours().faint))
            caption = painter.fontMetrics().elidedText(span.caption, Qt.TextElideMode.ElideRight, round(box.width()))
            painter.drawText(box, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop, caption)


class SpanLegend(QWidget):
    _ENTRIES = ((0, True, N_("confirmed")), (0, False, N_("suggested")), (None, True, N_("rejected")))

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(28)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        x = 4.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, decided, title in self._ENTRIES:
                paint_span(painter, QRectF(x, 6, 22, 12), 3, colour, decided=decided)
                painter.setPen(QColor(theme.colours().faint))
                painter.drawText(QRectF(x + 28, 0, 400, self.height()), Qt.AlignmentFlag.AlignVCenter, _(title))
                x += self.fontMetrics().horizontalAdvance(_(title)) + 48


def _rows(spans: Sequence[Drawn]) -> list[int]:
    """Give each span the first row that is free under it, the short ones first."""
    rows, taken = [0] * len(spans), [set[int]() for _row in range(_MOST_ROWS)]
    for number in sorted(range(len(spans)), key=lambda number: len(spans[number].graphemes)):
        own = spans[number].graphemes
        rows[number] = next((row for row, used in enumerate(taken) if used.isdisjoint(own)), _MOST_ROWS - 1)
        taken[rows[number]].update(own)
    return rows
