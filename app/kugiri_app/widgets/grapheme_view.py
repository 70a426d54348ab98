"""One sentence, large, in which every grapheme has a box that a subclass draws around."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from kugiri_app import theme
from kugiri_app.text_size import text_scale
from kugiri_app.widgets.direction import is_right_to_left
from kugiri_app.widgets.gap_marks import ROOM_ABOVE
from kugiri_app.widgets.grapheme_layout import Cell
from kugiri_app.widgets.plain import scaled

MARGIN = 12


class GraphemeView(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.graphemes: Sequence[str] = []
        self.place = 0
        """The grapheme that is kept in sight."""
        self._chosen_font, self._text_height = scaled(self.font(), 2 / text_scale()), 0.0
        self._cells: list[Cell] = []
        self._rows_below = 1
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would move the text.
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)  # Keys come as pressed, never composed.
        self._lay_out()

    @property
    def right_to_left(self) -> bool:
        return is_right_to_left("".join(self.graphemes))

    def set_text_font(self, font: QFont) -> None:
        self._chosen_font = QFont(font)
        self._lay_out()
        self.updateGeometry()
        self.viewport().update()

    def box(self, grapheme: int) -> QRectF:
        """Return where a grapheme is in the viewport."""
        cell = self._cells[grapheme]
        top = ROOM_ABOVE + 2 + cell.line * self._line_height - self.verticalScrollBar().value()
        return QRectF(MARGIN + cell.left, top, cell.width, self._text_height)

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

    def _placed(self, metrics: QFontMetricsF, room: float) -> list[Cell]:
        """Return the cells of the graphemes, of which there is at least one."""
        raise NotImplementedError

    def _show(self, graphemes: Sequence[str], place: int, rows_below: int = 1) -> None:
        same = (self.graphemes, self._rows_below) == (graphemes, rows_below)
        self.graphemes, self.place, self._rows_below = graphemes, place, rows_below
        if not same:
            self._lay_out()
        self._reveal_cursor()
        self.viewport().update()

    def _lay_out(self) -> None:
        metrics = QFontMetricsF(self._text_font)
        self._text_height = max(metrics.height(), 1.5 * metrics.horizontalAdvance("M")) + 6
        self._cells = self._placed(metrics, self.viewport().width() - 2 * MARGIN) if self.graphemes else []
        needed = (self._cells[-1].line + 1) * self._line_height if self._cells else 0
        self.verticalScrollBar().setRange(0, max(round(needed) - self.viewport().height(), 0))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setSingleStep(20)

    @property
    def _text_font(self) -> QFont:
        return scaled(self._chosen_font, text_scale())

    @property
    def _row_height(self) -> float:
        return self.fontMetrics().height() + 6

    @property
    def _line_height(self) -> float:
        return ROOM_ABOVE + self._text_height + self._rows_below * self._row_height

    def _line_at(self, point: QPointF) -> float:
        return min((point.y() + self.verticalScrollBar().value()) // self._line_height, self._cells[-1].line)

    def _boxes_in_sight(self) -> dict[int, QRectF]:
        top, height = self.verticalScrollBar().value(), self._line_height
        lines = range(int(top // height), int((top + self.viewport().height()) // height) + 1)
        return {number: self.box(number) for number, cell in enumerate(self._cells) if cell.line in lines}

    def _pieces(self, graphemes: Iterable[int], boxes: Mapping[int, QRectF]) -> list[QRectF]:
        """Return a box for each line that some graphemes are on."""
        pieces: dict[int, QRectF] = {}
        for number in filter(boxes.__contains__, graphemes):
            line = self._cells[number].line
            pieces[line] = pieces.get(line, QRectF()).united(boxes[number])
        return list(pieces.values())

    def _reveal_cursor(self) -> None:
        if self._cells:
            bar, top = self.verticalScrollBar(), self._cells[self.place].line * self._line_height
            bar.setValue(round(min(max(bar.value(), top + self._line_height - self.viewport().height()), top)))

    def _paint_text(self, painter: QPainter, boxes: Mapping[int, QRectF]) -> None:
        painter.setFont(self._text_font)
        painter.setPen(QColor(theme.colours().text))
        metrics = QFontMetricsF(self._text_font)
        drop = (self._text_height + metrics.ascent() - metrics.descent()) / 2
        for number, box in boxes.items():
            glyphs = self._cells[number].glyphs
            left = box.center().x() - metrics.horizontalAdvance(glyphs) / 2
            painter.drawText(QPointF(left, box.top() + drop), glyphs)
