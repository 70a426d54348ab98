"""A button with a menu of names to tick."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from kugiri_app.widgets.plain import caption, clipped, tool_tip


class TickedMenu(QPushButton):
    changed = Signal()
    """By the user."""

    def __init__(self, title: str, none_title: str, help: str, more: Sequence[QAction] = ()) -> None:
        """`none_title` stands for no tick, and `more` are actions for the end of the menu."""
        super().__init__()
        self._title, self._none_title, self._more = title, none_title, more
        self.offered: Sequence[str] = ()
        self.titled: Callable[[str], str] = str
        """What a name is shown as."""
        self.ticked: list[str] = []
        self._menu = QMenu(self)
        self._menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._menu.aboutToShow.connect(self._list)
        self.setMenu(self._menu)
        self.setAutoDefault(False)
        self.setAccessibleName(title)
        self.setToolTip(tool_tip(help))
        self.show_ticks([])

    def show_ticks(self, names: Sequence[str]) -> None:
        self.ticked = list(names)
        shown = ", ".join(map(self.titled, names))
        self.setText(caption(f"{self._title}: {clipped(shown, 9)}" if names else self._none_title))
        self.setAccessibleDescription(shown or self._none_title)

    def _list(self) -> None:
        """A ticked name that is no longer on offer is listed too, or it could not be unticked."""
        self._menu.clear()
        self._menu.addAction(caption(self._none_title), partial(self._choose, []))
        self._menu.addSeparator()
        for name in dict.fromkeys([*self.offered, *self.ticked]):
            others = [each for each in self.ticked if each != name]
            then = others if name in self.ticked else [*others, name]
            action = self._menu.addAction(caption(clipped(self.titled(name), 60)), partial(self._choose, then))
            action.setCheckable(True)
            action.setChecked(name in self.ticked)
        self._menu.addSeparator()
        self._menu.addActions(self._more)

    def _choose(self, names: list[str]) -> None:
        self.show_ticks(names)
        self.changed.emit()
