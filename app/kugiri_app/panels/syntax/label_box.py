"""A box for a tag or a relation. The start of a known one is enough."""

from collections.abc import Iterable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from kugiri.syntax.corrections import LONGEST_LABEL
from kugiri_app.widgets.plain import tool_tip


class LabelBox(QLineEdit):
    chosen = Signal(str)
    left = Signal()

    def __init__(self, name: str, help: str) -> None:
        super().__init__(maxLength=LONGEST_LABEL)
        self._known = QStringListModel(self)
        self._menu = QCompleter(self._known, self, maxVisibleItems=18)
        self._menu.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._menu.setWidget(self)
        self._menu.activated[str].connect(self.chosen)  # type: ignore[index]
        self.textEdited.connect(self._offer)
        self.setAccessibleName(name)
        self.setToolTip(tool_tip(help))
        self.setMinimumWidth(50)
        self.setMaximumWidth(130)

    def know(self, labels: Iterable[str]) -> None:
        self._known.setStringList(sorted(set(filter(None, labels)), key=str.casefold))

    def show_label(self, label: str) -> None:
        self.setText(label)
        self.setCursorPosition(0)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()
        self._offer("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.isModified():
            super().mousePressEvent(event)
        else:
            self.begin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._menu.popup()
        assert popup
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            pointed = popup.currentIndex().data() if popup.isVisible() else None
            popup.hide()
            self.chosen.emit(pointed or self._completed())
        elif event.key() == Qt.Key.Key_Escape:
            popup.hide()
            self.left.emit()
        elif event.key() == Qt.Key.Key_Down:
            self._offer(self.text() if self.isModified() else "")
        else:
            super().keyPressEvent(event)

    def _offer(self, start: str) -> None:
        self._menu.setCompletionPrefix(start)
        self._menu.complete()

    def _completed(self) -> str:
        typed, known = self.text().strip(), self._known.stringList()
        begun = (label for label in known if label.casefold().startswith(typed.casefold()))
        return typed if typed in known or not typed else next(begun, typed)
