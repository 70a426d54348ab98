"""Tags and dependency trees: training, reading, correcting and searching them, and shortening sentences."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget

from kugiri.messages import N_, _
from kugiri_app.panels.deferred import DeferredTabs
from kugiri_app.panels.panel import Panel
from kugiri_app.widgets.plain import column

if TYPE_CHECKING:
    from kugiri_app.panels.syntax.session import Session

PARSER, TREES, RELATIONS, SCORES, COMPRESSION = range(5)


class SyntaxPanel(DeferredTabs):
    title = N_("Syntax")

    @cached_property
    def session(self) -> "Session":
        from kugiri_app.panels.syntax.session import Session

        session = Session(self.state, self)
        session.trees_wanted.connect(lambda: self.tabs.setCurrentIndex(TREES))
        return session

    @cached_property
    def tabs(self) -> QTabWidget:
        from kugiri_app.panels.syntax.layer_menus import LayerMenus

        titles = _("Parser"), _("Trees"), _("Relations"), _("Scores"), _("Compression")
        tabs = self._deferred_tabs(titles, lambda number: _kind(number)(self.session))
        self.menus = LayerMenus(self.session)
        tabs.setCornerWidget(self.menus)
        tabs.setCurrentIndex(self._remembered_tab())
        tabs.currentChanged.connect(self._note_tab)
        self.setLayout(column(tabs))
        return tabs

    def refresh(self) -> None:
        self._note_tab(self.tabs.currentIndex())

    def _note_tab(self, number: int) -> None:
        self.state.remember("syntax tab", number)
        self.menus.show_for(trees=number in (TREES, RELATIONS, SCORES), gold=number in (TREES, SCORES))

    def _remembered_tab(self) -> int:
        number = self.state.recall("syntax tab")
        return (
            number
            if isinstance(number, int) and PARSER <= number <= COMPRESSION
            else TREES * bool(self.session.layer_name)
        )


def _kind(number: int) -> Callable[["Session"], Panel]:
    from kugiri_app.panels.syntax import compression, relations, scores, training, trees

    return (training.ParserTab, trees.TreesTab, relations.RelationsTab, scores.ScoresTab, compression.CompressionTab)[
        number
    ]
