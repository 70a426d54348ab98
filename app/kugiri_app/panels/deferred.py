"""A page that is built when it first comes into sight, so that the window opens no later for it."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kugiri_app.panels.panel import Panel
from kugiri_app.widgets.plain import column


class Deferred(QWidget):
    def __init__(self, build: Callable[[], Panel]) -> None:
        super().__init__()
        self._build = build

    @cached_property
    def page(self) -> Panel:
        page = self._build()
        page.reset()
        page.invalidate()
        self.setLayout(layout := column(page))
        layout.activate()  # Qt does not, for a layout that comes while its widget is being shown.
        return page

    def showEvent(self, event: QShowEvent) -> None:
        self.page.show()
