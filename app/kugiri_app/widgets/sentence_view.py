"""One sentence, large, with its words, tags and gaps, and a cursor that moves by grapheme."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from kugiri_app import theme
from kugiri_app.text_size import text_scale
from kugiri_app.widgets.direction import is_right_to_left
from kugiri_app.widgets.gap_marks import ROOM_ABOVE, Gap, paint_gap
from kugiri_app.widgets.grapheme_layout import Cell, lay_out
from kugiri_app.widgets.plain import paint_placeholder, scaled

_MARGIN, _TILE_INSET = 12, 4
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


class SentenceView(QAbstractScrollArea):
    """The cursor stands after a grapheme: on the gap there, and in that grapheme's word."""

    pointed = Signal(int)
    """A click asks for the cursor to stand here."""
    toggled = Signal(int)
    """A double click asks for this gap to be the opposite."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: Marked | None = None
        self.place, self.placeholder, self.stretch = 0, "", range(0)
        self._chosen_font, self._text_height = scaled(self.font(), 2 / text_scale()), 0.0
        self._cells: list[Cell] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would move the text.
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)  # Keys come as pressed, never composed.
        self._lay_out()

    @property
    def right_to_left(self) -> bool:
        return bool(self.marked and is_right_to_left("".join(self.marked.graphemes)))

    def show_sentence(self, marked: Marked | None, place: int = 0, placeholder: str = "") -> None:
        same_text = self.marked and marked and self.marked.graphemes == marked.graphemes
        self.marked, self.place, self.placeholder, self.stretch = marked, place, placeholder, range(0)
        if not same_text:
            self._lay_out()
        self._reveal_cursor()
        self.viewport().update()

    def show_stretch(self, marked: Marked, stretch: range) -> None:
        """Show a sentence with some graphemes picked out, in place of a cursor."""
        self.show_sentence(marked, stretch.start)
        self.stretch = stretch

    def set_text_font(self, font: QFont) -> None:
        self._chosen_font = QFont(font)
        self._lay_out()
        self.updateGeometry()
        self.viewport().update()

    def box(self, grapheme: int) -> QRectF:
        """Return where a grapheme is in the viewport."""
        cell = self._cells[grapheme]
        top = ROOM_ABOVE + 2 + cell.line * self._line_height - self.verticalScrollBar().value()
        return QRectF(_MARGIN + cell.left, top, cell.width, self._text_height)

    def gap_point(self, grapheme: int) -> QPointF:
        return QPointF(_MARGIN + self._cells[grapheme].gap, self.box(grapheme).center().y())

    def minimumSizeHint(self) -> QSize:
        return QSize(200, round(self._line_height) + 2)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        self._reveal_cursor()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()
        super().changeEvent(event)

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
        top, height = self.verticalScrollBar().value(), self._line_height
        lines = range(int(top // height), int((top + self.viewport().height()) // height) + 1)
        boxes = {number: self.box(number) for number, cell in enumerate(self._cells) if cell.line in lines}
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
                    paint_gap(painter, marked.gaps[number], _MARGIN + self._cells[number].gap, box.top(), box.bottom())

    def _lay_out(self) -> None:
        metrics = QFontMetricsF(self._text_font)
        self._text_height = max(metrics.height(), 1.5 * metrics.horizontalAdvance("M")) + 6
        graphemes, room = self.marked.graphemes if self.marked else [], self.viewport().width() - 2 * _MARGIN
        self._cells = lay_out(graphemes, metrics, max(13, metrics.height() / 2.5), room)
        needed = (self._cells[-1].line + 1) * self._line_height if self._cells else 0
        self.verticalScrollBar().setRange(0, max(round(needed) - self.viewport().height(), 0))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setSingleStep(20)

    @property
    def _text_font(self) -> QFont:
        return scaled(self._chosen_font, text_scale())

    @property
    def _line_height(self) -> float:
        return ROOM_ABOVE + self._text_height + self.fontMetrics().height() + 6

    def _reveal_cursor(self) -> None:
        if self._cells:
            bar, top = self.verticalScrollBar(), self._cells[self.place].line * self._line_height
            bar.setValue(round(min(max(bar.value(), top + self._line_height - self.viewport().height()), top)))

    def _nearest_gap(self, point: QPointF) -> int:
        line = min((point.y() + self.verticalScrollBar().value()) // self._line_height, self._cells[-1].line)
        return min(
            range(len(self._cells)),
            key=lambda at: (abs(self._cells[at].line - line), abs(_MARGIN + self._cells[at].gap - point.x())),
        )

    def _paint_word(self, painter: QPainter, word: range, tag: Tag | None, boxes: Mapping[int, QRectF]) -> None:
        colours, pieces = theme.colours(), dict[int, QRectF]()
        for number in filter(boxes.__contains__, word):
            line = self._cells[number].line
            pieces[line] = pieces.get(line, QRectF()).united(boxes[number])
        painter.setPen(Qt.PenStyle.NoPen)
        current = (word.start < self.stretch.stop and self.stretch.start < word.stop) or self.place in word
        painter.setBrush(QColor((colours.hit if self.stretch else colours.selection) if current else colours.word))
        for piece in pieces.values():
            painter.drawRoundedRect(piece.adjusted(_TILE_INSET, 0, -_TILE_INSET, 0), 5, 5)
        if tag and pieces:
            font, widest = scaled(self.font(), 0.9, bold=tag.decided), max(pieces.values(), key=QRectF.width)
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

    def _paint_text(self, painter: QPainter, boxes: Mapping[int, QRectF]) -> None:
        painter.setFont(self._text_font)
        painter.setPen(QColor(theme.colours().text))
        metrics = QFontMetricsF(self._text_font)
        drop = (self._text_height + metrics.ascent() - metrics.descent()) / 2
        for number, box in boxes.items():
            glyphs = self._cells[number].glyphs
            left = box.center().x() - metrics.horizontalAdvance(glyphs) / 2
            painter.drawText(QPointF(left, box.top() + drop), glyphs)
