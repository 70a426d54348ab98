"""One sentence, large, with its words, tags and gaps, and a cursor that moves by grapheme."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen

from kugiri_app import theme
from kugiri_app.widgets.gap_marks import Gap, paint_gap
from kugiri_app.widgets.grapheme_layout import Cell, lay_out
from kugiri_app.widgets.grapheme_view import MARGIN, GraphemeView
from kugiri_app.widgets.plain import paint_placeholder, scaled

_TILE_INSET = 4
_CENTRED = Qt.AlignmentFlag.AlignHCenter


class Tag(NamedTuple):
    name: str
    decided: bool


class Marked(NamedTuple):
    """A sentence as somebody reads it. Gap `n` follows grapheme `n`; the sentence's end is no gap."""

    graphemes: Sequence[str]
    gaps: Sequence[Gap]
    tags: Mapping[int, Tag]
    """By the last grapheme of their words."""

    def words(self) -> Iterator[range]:
        ends = [number + 1 for number, gap in enumerate(self.gaps) if gap.cut] + [len(self.graphemes)]
        return map(range, [0, *ends], ends)

    def word_at(self, grapheme: int) -> range:
        return next(word for word in self.words() if grapheme in word)


class SentenceView(GraphemeView):
    """The cursor stands after a grapheme: on the gap there, and in that grapheme's word."""

    pointed = Signal(int)
    """A click asks for the cursor to stand here."""
    toggled = Signal(int)
    """A double click asks for this gap to be the opposite."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: Marked | None = None
        self.placeholder, self.stretch = "", range(0)

    def show_sentence(self, marked: Marked | None, place: int = 0, placeholder: str = "") -> None:
        self.marked, self.placeholder, self.stretch = marked, placeholder, range(0)
        self._show(marked.graphemes if marked else [], place)

    def show_stretch(self, marked: Marked, stretch: range) -> None:
        """Show a sentence with some graphemes picked out, in place of a cursor."""
        self.show_sentence(marked, stretch.start)
        self.stretch = stretch

    def gap_point(self, grapheme: int) -> QPointF:
        return QPointF(MARGIN + self._cells[grapheme].gap, self.box(grapheme).center().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._cells:
            self.pointed.emit(self._nearest_gap(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._cells and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(self._nearest_gap(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (marked := self.marked):
            paint_placeholder(self, self.placeholder)
            return
        boxes = self._boxes_in_sight()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for word in marked.words():
                if "".join(marked.graphemes[word.start : word.stop]).strip():
                    self._paint_word(painter, word, marked.tags.get(word[-1]), boxes)
            if not self.stretch:
                self._paint_cursor(painter)
            self._paint_text(painter, boxes)
            painter.setFont(scaled(self.font(), 1, bold=True))
            for number, box in boxes.items():
                if number < len(marked.gaps):
                    paint_gap(painter, marked.gaps[number], MARGIN + self._cells[number].gap, box.top(), box.bottom())

    def _placed(self, metrics: QFontMetricsF, room: float) -> list[Cell]:
        return lay_out(self.graphemes, metrics, max(13, metrics.height() / 2.5), room)

    def _nearest_gap(self, point: QPointF) -> int:
        line = self._line_at(point)
        return min(
            range(len(self._cells)),
            key=lambda at: (abs(self._cells[at].line - line), abs(MARGIN + self._cells[at].gap - point.x())),
        )

    def _paint_word(self, painter: QPainter, word: range, tag: Tag | None, boxes: Mapping[int, QRectF]) -> None:
        colours, pieces = theme.colours(), self._pieces(word, boxes)
        painter.setPen(Qt.PenStyle.NoPen)
        current = (word.start < self.stretch.stop and self.stretch.start < word.stop) or self.place in word
        painter.setBrush(QColor((colours.hit if self.stretch else colours.selection) if current else colours.word))
        for piece in pieces:
            painter.drawRoundedRect(piece.adjusted(_TILE_INSET, 0, -_TILE_INSET, 0), 5, 5)
        if tag and pieces:
            font, widest = scaled(self.font(), 0.9, bold=tag.decided), max(pieces, key=QRectF.width)
            font.setItalic(not tag.decided)
            painter.setFont(font)
            painter.setPen(QColor(colours.accent if tag.decided else colours.faint))
            name = painter.fontMetrics().elidedText(tag.name, Qt.TextElideMode.ElideRight, round(widest.width()) + 4)
            painter.drawText(widest.translated(0, widest.height() + 4).adjusted(-4, 0, 4, 0), _CENTRED, name)

    def _paint_cursor(self, painter: QPainter) -> None:
        """Draw it filled while keys go to the sentence, and hollow while they go elsewhere."""
        colours, centre, height = theme.colours(), self.gap_point(self.place), self._text_height + 8
        painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.faint), 1.2))
        painter.setBrush(QColor(colours.current_hit) if self.hasFocus() else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(centre.x() - 5.5, centre.y() - height / 2 + 1, 11, height), 4, 4)
