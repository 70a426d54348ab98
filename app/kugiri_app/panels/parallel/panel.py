"""A corpus beside its translations: its concordance and glossary, draft translations, and marks carried across."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget

from kugiri.messages import N_, _
from kugiri_app.panels.deferred import Deferred
from kugiri_app.panels.panel import Panel
from kugiri_app.widgets.fitting import remember_dividers
from kugiri_app.widgets.plain import column

if TYPE_CHECKING:
    from kugiri_app.panels.parallel.session import Session

CONCORDANCE, GLOSSARY, DRAFTS, RULES, CARRYING = range(5)
_TITLES = N_("Pairs"), N_("Glossary"), N_("Drafts"), N_("Rules"), N_("Marks")
_TAB = "parallel tab"


class ParallelPanel(Panel):
    """Nothing is imported or built until it comes into sight, so that the window opens no later for it."""

    title = N_("Parallel")

    @cached_property
    def session(self) -> "Session":
        from kugiri_app.panels.parallel.session import Session

        session = Session(self.state, self)
        session.changed.connect(self.invalidate)
        session.pairs_wanted.connect(lambda: self.tabs.setCurrentIndex(CONCORDANCE))
        return session

    @cached_property
    def tabs(self) -> QTabWidget:
        from kugiri_app.panels.parallel.bar import AlignBar

        tabs, self.bar = QTabWidget(documentMode=True), AlignBar(self.session)
        for number, title in enumerate(_TITLES):
            tabs.addTab(Deferred(partial(self._build, number)), _(title))
        tabs.setCurrentIndex(self._remembered_tab())
        tabs.currentChanged.connect(partial(self.state.remember, _TAB))
        self.bar.advanced_button.toggled.connect(self.room_wanted)
        self.bar.setContentsMargins(8, 8, 8, 0)
        self.setLayout(column(self.bar, tabs, grow=tabs))
        return tabs

    def page(self, number: int) -> Panel:
        deferred = self.tabs.widget(number)
        assert isinstance(deferred, Deferred)
        return deferred.page

    def reset(self) -> None:
        if self.layout():
            self.tabs.setCurrentIndex(self._remembered_tab())

    def refresh(self) -> None:
        self.tabs.show()
        self.bar.refresh()

    def _remembered_tab(self) -> int:
        number = self.state.recall(_TAB)
        return number if isinstance(number, int) and 0 <= number < len(_TITLES) else CONCORDANCE

    def _build(self, number: int) -> Panel:
        page = _kind(number)(self.session)
        remember_dividers(page, self.state.preferences)
        page.room_wanted.connect(self.room_wanted)
        return page


def _kind(number: int) -> Callable[["Session"], Panel]:
    from kugiri_app.panels.parallel import carrying, concordance, drafts, glossary, rules

    kinds = concordance.ConcordanceTab, glossary.GlossaryTab, drafts.DraftsTab, rules.RulesTab, carrying.CarryingTab
    return kinds[number]
