"""A document's text exactly as stored, with hits marked and a selection to copy or look up."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QTextLayout,
    QTextOption,
)

from kugiri.arrays import Array
from kugiri.messages import _
from kugiri_app import theme
from kugiri_app.widgets.direction import is_right_to_left
from kugiri_app.widgets.lazy_text import MARGIN, LazyText
from kugiri_app.widgets.passages import Passages
from kugiri_app.widgets.plain import add_action, scaled
from kugiri_app.widgets.utf16 import Utf16

_LEADING = 1.6
_NOWHERE = np.empty(0, np.int32)


class Paragraph(NamedTuple):
    layout: QTextLayout
    offsets: Utf16
    line_height: float
    height: float


class DocumentText(LazyText[Paragraph]):
    """All positions are the corpus's own."""

    search_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.current = 0, 0
        self._hits: tuple[Array, Array] = _NOWHERE, _NOWHERE
        self._anchor = self._cursor = 0
        self.setAccessibleName(_("Document"))
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        add_action(self, _("Copy"), QKeySequence.StandardKey.Copy, self._copy)
        add_action(self, _("Select all"), QKeySequence.StandardKey.SelectAll, self._select_all)
        add_action(self, _("Search for the selection"), "Return", self._search)

    def show_document(self, passages: Passages, hits: tuple[Array, Array] | None, current: tuple[int, int]) -> None:
        self._hits, self.current = hits or (_NOWHERE, _NOWHERE), current
        self._anchor = self._cursor = 0
        self.show_passages(passages)
        if current[0] < current[1]:
            passage = passages.at(current[0])
            laid = self.laid(passage)
            line = laid.layout.lineForTextPosition(laid.offsets.units(current[0] - passages.span(passage)[0]))
            self.scroll_to(passage, line.y() - self.viewport().height() / 3)

    def selected_text(self) -> str:
        return self.passages.corpus.extract(*sorted((self._anchor, self._cursor))) if self.passages else ""

    def lay_out(self, passage: int, width: int) -> Paragraph:
        assert self.passages is not None
        start, end = self.passages.span(passage)
        text = self.passages.corpus.extract(start, end)
        layout, option = QTextLayout(text, scaled(self.font(), 1.15)), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        backwards = is_right_to_left(text)
        option.setTextDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
        option.setAlignment(Qt.AlignmentFlag.AlignRight if backwards else Qt.AlignmentFlag.AlignLeft)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        line_height, top = round(self.fontMetrics().height() * _LEADING), 0.0
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, top + 0.7 * line_height - line.ascent()))
            top += line_height
        layout.endLayout()
        goes_on = passage + 1 < len(self.passages) and self.passages.starts[passage + 1] == end
        return Paragraph(layout, Utf16(text), line_height, top + (0 if goes_on else line_height / 4))

    def paint_passage(self, painter: QPainter, passage: int, laid: Paragraph) -> None:
        assert self.passages is not None
        colours, (start, end) = theme.colours(), self.passages.span(passage)
        spans = [(*span, colours.hit) for span in self._hits_between(start, end)]
        spans.append((*self.current, colours.current_hit))
        spans.append((min(self._anchor, self._cursor), max(self._anchor, self._cursor), colours.selection))
        marks = [
            _mark(laid.offsets, max(first, start) - start, min(last, end) - start, colour)
            for first, last, colour in spans
            if max(first, start) < min(last, end)
        ]
        painter.setPen(QColor(colours.text))
        laid.layout.draw(painter, QPointF(), marks)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.passages and event.button() == Qt.MouseButton.LeftButton:
            self._cursor = self._position_at(event.position())
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not self._anchor:
                self._anchor = self._cursor
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.passages and event.buttons() & Qt.MouseButton.LeftButton:
            y = event.position().y()
            self.scroll_by(min(y, 0) + max(y - self.viewport().height(), 0))
            self._cursor = self._position_at(event.position())

    def _hits_between(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the marked stretches that touch a span, with overlapping hits merged."""
        starts, ends = self._hits
        inside = slice(ends.searchsorted(np.int32(start), "right"), starts.searchsorted(np.int32(end)))
        starts, ends = starts[inside], ends[inside]
        if not len(starts):
            return []
        apart = starts[1:] > ends[:-1]
        return list(zip(starts[np.append(True, apart)].tolist(), ends[np.append(apart, True)].tolist(), strict=True))

    def _position_at(self, point: QPointF) -> int:
        assert self.passages is not None
        passage, top = self.passage_at(point.y())
        laid = self.laid(passage)
        line = laid.layout.lineAt(min(max(int((point.y() - top) / laid.line_height), 0), laid.layout.lineCount() - 1))
        return self.passages.span(passage)[0] + laid.offsets.code_points(line.xToCursor(point.x() - MARGIN))

    def _copy(self) -> None:
        if text := self.selected_text():
            QGuiApplication.clipboard().setText(text)

    def _select_all(self) -> None:
        if self.passages:
            self._anchor, self._cursor = int(self.passages.starts[0]), int(self.passages.ends[-1])
            self.viewport().update()

    def _search(self) -> None:
        if text := self.selected_text():
            self.search_requested.emit(text)


def _mark(offsets: Utf16, start: int, end: int, colour: str) -> QTextLayout.FormatRange:
    mark = QTextLayout.FormatRange()
    mark.start, mark.length = offsets.units(start), offsets.units(end) - offsets.units(start)
    mark.format.setBackground(QColor(colour))
    return mark
