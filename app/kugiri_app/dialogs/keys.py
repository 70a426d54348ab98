"""The list of keys."""

from typing import cast

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QMenu, QMenuBar, QTreeWidget, QTreeWidgetItem, QWidget

from kugiri.messages import N_, _
from kugiri_app.widgets.plain import STRETCH, button, column, row

_KEYS = {
    N_("Anywhere"): {"Tab, Shift+Tab": N_("Go to the next or previous control")},
    N_("In a table"): {
        "Space, Return": N_("As a click, as a double click"),
        "Ctrl+Up, Ctrl+Down": N_("Sort by the current column"),
        "Ctrl+C": N_("Copy rows"),
        "Ctrl+Shift+C": N_("Copy cell"),
        "Ctrl+E": N_("Export all rows…"),
        "Ctrl+Shift+E": N_("Add to the report"),
        "Shift+F10": N_("List all that can be done with the row"),
    },
    N_("In a figure"): {"Left, Right, Up, Down": N_("Go from item to item"), "=, -": N_("Zoom")},
    N_("In the cut text"): {
        "Left, Right": N_("Go from word to word"),
        "Return": N_("Show the word's lines"),
        "Ctrl+R": N_("Open in Review"),
        "F8, Shift+F8": N_("Go to the next or previous error"),
    },
}


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, menus: QMenuBar) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Keys"))
        self.keys = QTreeWidget(columnCount=2)
        self.keys.setHeaderHidden(True)
        self.keys.setAccessibleName(_("Keys"))
        for menu in menus.actions():
            keyed = [action for action in cast(QMenu, menu.menu()).actions() if not action.shortcut().isEmpty()]
            title = menu.iconText().partition("(")[0]  # Japanese puts a menu's key in brackets.
            self._add(title, [(action.shortcut(), action.iconText()) for action in keyed])
        for place, keys in _KEYS.items():
            self._add(_(place), [(QKeySequence(key), _(title)) for key, title in keys.items()])
        self.keys.expandAll()
        self.keys.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.setLayout(column(self.keys, row(STRETCH, button(_("Close"), self.accept)), margin=10))
        self.finished.connect(self.deleteLater)
        self.resize(self.fontMetrics().height() * 44, self.screen().availableSize().height() * 3 // 4)

    def _add(self, place: str, keys: list[tuple[QKeySequence, str]]) -> None:
        group, font = QTreeWidgetItem(self.keys, [place]), self.font()
        font.setBold(True)
        group.setFont(0, font)
        for key, title in keys:
            QTreeWidgetItem(group, [key.toString(QKeySequence.SequenceFormat.NativeText), title])
