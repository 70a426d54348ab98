"""A sentence on paper between its neighbours, with a heading above and its keys below."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QFrame, QWidget

from kugiri_app.panels.review.key_bar import KeyBar, KeyListener
from kugiri_app.widgets.grapheme_view import GraphemeView
from kugiri_app.widgets.plain import ElidedLabel, clipped, column, row


class Sheet(QWidget):
    def __init__(self, text: GraphemeView, legend: QWidget) -> None:
        super().__init__()
        self._text, self._listener = text, KeyListener(text)
        self.commands, self.tags = KeyBar(text), KeyBar(text)
        self.heading, self.status = ElidedLabel(), ElidedLabel(faint=True)
        self.before, self.after = ElidedLabel(faint=True, keeps_end=True), ElidedLabel(faint=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFocusProxy(text)
        paper, foot = QFrame(frameShape=QFrame.Shape.StyledPanel), row(legend, self.status)
        paper.setBackgroundRole(QPalette.ColorRole.Base)
        paper.setAutoFillBackground(True)
        for context in self.before, self.after:
            context.setContentsMargins(16, 2, 16, 2)
        paper.setLayout(column(self.before, text, self.after, margin=6, grow=text))
        foot.setStretch(0, 3)
        foot.setStretch(1, 2)
        whole = column(self.heading, paper, foot, self.commands, self.tags, grow=paper)
        whole.setSpacing(3)
        self.setLayout(whole)

    def _use_font(self, font: QFont) -> None:
        self._text.set_text_font(font)
        font.setPointSizeF(1.15 * self.font().pointSizeF())
        for context in self.before, self.after:
            context.setFont(font)

    def _show_around(self, before: str, after: str, about: list[str], status: str) -> None:
        for context, text in (self.before, before), (self.after, after):
            context.setText(clipped(text.strip(), 1000))
        self.heading.setText("  ·  ".join(about))
        self.status.setText(status)
        self._text.setAccessibleDescription(status)
