"""A sentence above its translation, each with its marks."""

from collections.abc import Mapping

from PySide6.QtGui import QColor, QFont, QPaintEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from kugiri.figures.canvas import TINT_OPACITY
from kugiri.messages import _
from kugiri.parallel.carrying_tables import ShownSide
from kugiri_app import theme
from kugiri_app.widgets.plain import clipped, paint_placeholder, scaled
from kugiri_app.widgets.span_view import tint

_CONTEXT = 1000
"""Characters on either side of the chosen mark, if a pair is a whole document."""


class MarkedPair(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(_("The pair, with its marks"))
        self.setFont(scaled(self.font(), 1.1))
        self.document().setDocumentMargin(8)

    def show_pair(self, sides: tuple[ShownSide, ShownSide], colours: Mapping[str, int]) -> None:
        self.clear()
        cursor = QTextCursor(self.document())
        self._write(cursor, sides[0], colours)
        cursor.insertText("\n\n", QTextCharFormat())
        self._write(cursor, sides[1], colours)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.document().isEmpty():
            paint_placeholder(self, _("Choose a mark to see its pair."))

    def _write(self, cursor: QTextCursor, side: ShownSide, colours: Mapping[str, int]) -> None:
        middle = next((mark.start for mark in side.marks if mark.chosen), 0)
        at, stop, plain, caption = max(middle - _CONTEXT, 0), middle + _CONTEXT, QTextCharFormat(), QTextCharFormat()
        caption.setFont(scaled(self.font(), 0.75))
        caption.setForeground(QColor(theme.colours().faint))
        cursor.insertText("…" * (at > 0), plain)
        for mark in [mark for mark in side.marks if at <= mark.start < stop]:
            marked, fill = QTextCharFormat(), tint(colours[mark.label])
            fill.setAlphaF(TINT_OPACITY)
            marked.setBackground(fill)
            marked.setFontWeight(QFont.Weight.Bold if mark.chosen else QFont.Weight.Normal)
            cursor.insertText(side.text[at : mark.start], plain)
            cursor.insertText(side.text[mark.start : mark.end], marked)
            cursor.insertText(f"\N{NARROW NO-BREAK SPACE}{clipped(mark.label, 20)}\N{THIN SPACE}", caption)
            at = mark.end
        cursor.insertText(side.text[at:stop] + "…" * (len(side.text) > max(at, stop)), plain)
