"""Pages that are built when they first come into sight, so that the window opens no later for them."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from kugiri_app.panels.panel import Panel
from kugiri_app.widgets.fitting import remember_dividers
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


class DeferredTabs(Panel):
    """A panel whose tabs, too, are made only when it comes into sight."""

    @cached_property
    def tabs(self) -> QTabWidget:
        raise NotImplementedError

    def page(self, number: int) -> Panel:
        deferred = self.tabs.widget(number)
        assert isinstance(deferred, Deferred)
        return deferred.page

    def reset(self) -> None:
        if self.layout():
            self.tabs.setCurrentIndex(self._remembered_tab())

    def _remembered_tab(self) -> int:
        raise NotImplementedError

    def _deferred_tabs(self, titles: Iterable[str], make: Callable[[int], Panel]) -> QTabWidget:
        def build(number: int) -> Panel:
            page = make(number)
            remember_dividers(page, self.state.preferences)
            page.room_wanted.connect(self.room_wanted)
            return page

        tabs = QTabWidget(documentMode=True)
        for number, title in enumerate(titles):
            tabs.addTab(Deferred(partial(build, number)), title)
        return tabs
