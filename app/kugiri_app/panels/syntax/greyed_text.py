"""Sentences with their dropped words greyed and struck out."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QPaintEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from kugiri.messages import _
from kugiri_app import theme
from kugiri_app.widgets.direction import is_right_to_left
from kugiri_app.widgets.plain import paint_placeholder

if TYPE_CHECKING:
    from kugiri.syntax.shortened import Shortened

Runs = Sequence[tuple[str, bool]]
"""A sentence as stretches of text, each with whether it is kept."""

_MOST_WORDS = 300


def runs_of(shortened: "Shortened") -> list[Runs]:
    sentences: list[Runs] = []
    for pieces in map(shortened.pieces, range(len(shortened))):
        runs: list[tuple[str, bool]] = []
        for kept, alike in groupby(pieces[:_MOST_WORDS], lambda piece: piece[2]):
            (before, first, _kept), *rest = alike
            runs += [(before, True), (first + "".join(space + word for space, word, _kept in rest), kept)]
        sentences.append(runs + [(" …", True)] * (len(pieces) > _MOST_WORDS))
    return sentences


class GreyedText(QTextEdit):
    sentences: Sequence[Runs] = ()

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.placeholder = ""
        self.setAccessibleName(_("Shortened sentences"))
        self.document().setDocumentMargin(10)

    def show_sentences(self, sentences: Sequence[Runs], placeholder: str = "") -> None:
        self.sentences, self.placeholder, place = sentences, placeholder, self.verticalScrollBar().value()
        self.clear()
        looks = {True: QTextCharFormat(), False: QTextCharFormat()}
        grey = QColor(theme.colours().faint)
        grey.setAlphaF(0.75)
        looks[False].setForeground(grey)
        looks[False].setFontStrikeOut(True)
        cursor, block = QTextCursor(self.document()), QTextBlockFormat()
        block.setBottomMargin(9)
        cursor.beginEditBlock()
        for number, runs in enumerate(sentences):
            backwards = is_right_to_left("".join(text for text, _kept in runs))
            block.setLayoutDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
            cursor.insertBlock(block) if number else cursor.setBlockFormat(block)
            for text, kept in runs:
                cursor.insertText(text, looks[kept])
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.sentences:
            paint_placeholder(self, self.placeholder)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.sentences:
            self.show_sentences(self.sentences)
