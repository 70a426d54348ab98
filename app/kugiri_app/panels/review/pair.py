"""Choosing two of the annotators."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri_app.state import State
from kugiri_app.widgets.plain import clipped, label, menu_box, row


class Pair(QWidget):
    """Agreement and adjudication share one choice, which the project remembers."""

    def __init__(self, state: State, changed: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._changed = state, changed
        self.first, self.second = menu_box(_("Annotator A"), fits=True), menu_box(_("Annotator B"), fits=True)
        self.setLayout(row(label(_("A")), self.first, label(_("B")), self.second))
        for menu in self.first, self.second:
            menu.activated.connect(self._choose)

    @property
    def chosen(self) -> tuple[str, str]:
        return self.first.currentData() or "", self.second.currentData() or ""

    def show_names(self, names: list[str], lead: str) -> None:
        """Choose the pair that was chosen before, or else the first two who are not the lead."""
        before = self._state.recall("review pair")
        if not (isinstance(before, list) and len(before) == 2 and all(name in names for name in before)):
            before = [*sorted(names, key=lead.__eq__), "", ""]
        self.setVisible(len(names) > 1)
        for menu, current in zip((self.first, self.second), before, strict=False):
            menu.clear()
            for name in names:
                menu.addItem(clipped(name, 24), name)
            menu.setCurrentIndex(menu.findData(current))

    def _choose(self) -> None:
        self._state.remember("review pair", self.chosen)
        self._changed()
