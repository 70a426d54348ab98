"""How one phrase goes on to the left and to the right, and which documents hold it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

import kugiri
from kugiri.messages import _
from kugiri_app.jobs import Latest
from kugiri_app.lookup import Lookup
from kugiri_app.state import State
from kugiri_app.widgets.plain import button, clipped, column, holding, label, row, split
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.corpus.hits import Hits


class PhraseDetails(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._finding = state, Latest(state.jobs, _("Searching"))
        self._trail: list[str] = []
        """The phrase chosen in the table, then each extension followed from it."""
        self.heading = label(bold=True, scale=1.3)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back_button = button(_("Back"), self._go_back, look="link", help=_("Return to the shorter phrase."))
        self.left = self._extension_table("left-extensions", _("Left"), keeps_end=True)
        self.right = self._extension_table("right-extensions", _("Right"), keeps_end=False)
        self.documents = TableView(state, "phrase-by-document")
        self.tabs = QTabWidget()
        self.tabs.addTab(holding(column(split((self.left, 1), (self.right, 1)), margin=6)), _("Extensions"))
        self.tabs.addTab(holding(column(self.documents, margin=6)), _("By document"))
        self.setLayout(column(row(self.heading, self.back_button, grow=self.heading), self.tabs))
        self.documents.chosen.connect(self._show_lines_in)
        self.documents.clicked.connect(self._show_lines_in)
        state.opened.connect(lambda: self._follow([]))
        self._follow([])

    def show_phrase(self, text: str) -> None:
        if self._trail != [text]:
            self._follow([text])

    def refresh(self) -> None:
        self._finding.abandon()
        for table in self.left, self.right, self.documents:
            table.clear()
        if self._trail:
            text = self._trail[-1]
            search = self._state.with_index(lambda workspace, monitor: kugiri.search(workspace, text, monitor))
            self._finding.start(search, self._show)
        else:
            self.left.clear(_("What comes before the chosen phrase"))
            self.right.clear(_("What comes after it"))
            self.documents.clear(_("Its count in each document"))

    def _extension_table(self, name: str, title: str, *, keeps_end: bool) -> TableView:
        looks = {"substring": Look(grows=90, keeps_end=keeps_end, shows_spaces=True)}
        table = TableView(self._state, name, looks, tools=[label(title, bold=True)], compact=True)
        table.clicked.connect(partial(self._extend, table))
        table.activated.connect(partial(self._extend, table))
        return table

    def _follow(self, trail: list[str]) -> None:
        self._trail = trail
        self.heading.setText(clipped(trail[-1], 80) if trail else _("Choose a phrase"))
        self.heading.setEnabled(bool(trail))
        self.back_button.setVisible(len(trail) > 1)
        self.refresh()

    def _show(self, hits: "Hits") -> None:
        self.left.load(lambda monitor: hits.extensions("left"), _("Nothing comes before it."))
        self.right.load(lambda monitor: hits.extensions("right"), _("Nothing comes after it."))
        self.documents.load(lambda monitor: hits.by_document(), _("No document holds it."))

    def _extend(self, table: TableView, extension: int, column_name: str) -> None:
        """A click on an extension follows it, and one on its numbers only shows its lines."""
        text = str(table.cell("substring", extension))
        self._state.lines_requested.emit(Lookup.of_string(text))
        if column_name == "substring":
            self._follow([*self._trail, text])

    def _go_back(self) -> None:
        self._follow(self._trail[:-1])
        self._state.lines_requested.emit(Lookup.of_string(self._trail[-1]))

    def _show_lines_in(self, document: int) -> None:
        assert self._state.workspace
        document_id = int(self._state.workspace.corpus.ids[document])
        self._state.lines_requested.emit(Lookup.of_string(self._trail[-1]).in_document(document, document_id))
