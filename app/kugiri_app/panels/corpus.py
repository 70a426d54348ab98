"""The documents, and the variables that their metadata gives."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget

from kugiri.messages import N_, _
from kugiri.table import Table
from kugiri.workspace.documents import documents
from kugiri.workspace.workspace import Workspace
from kugiri_app.panels.panel import Panel
from kugiri_app.panels.variables import Variables
from kugiri_app.state import State
from kugiri_app.widgets.document_pane import DocumentPane
from kugiri_app.widgets.plain import column, holding, split
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView
from kugiri_app.widgets.values import Values

if TYPE_CHECKING:
    from kugiri.corpus.hits import Hits, Place


class CorpusPanel(Panel):
    title = N_("Corpus")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.values, self.document = Values(state), DocumentPane(state)
        looks = {"text": Look(grows=240, blank=_("(empty)"))}
        self.table = TableView(state, "documents", looks, filters_by_index=True)
        self.documents = holding(column(split((self.values, 20), (self.table, 51), (self.document, 29)), margin=8))
        self.variables, self.tabs = Variables(state), QTabWidget(documentMode=True)
        self.tabs.addTab(self.documents, _("Documents"))
        self.tabs.addTab(self.variables, _("Variables"))
        self.setLayout(column(self.tabs))
        self.table.chosen.connect(lambda document: self.document.show_document(document))
        self.table.filled.connect(self._show_first)
        self.variables.wanted.connect(lambda: self.tabs.setCurrentWidget(self.documents))
        state.document_requested.connect(self._open_at)

    def reset(self) -> None:
        assert self.state.workspace
        self.table.reset()
        self.values.setVisible(bool(self.state.workspace.corpus.metadata))

    def refresh(self) -> None:
        workspace = self.state.workspace
        assert workspace
        if self.document.document is not None and not workspace.selected[self.document.document]:
            self.document.clear()
        self.table.load(lambda monitor: _text_first(workspace), _("No document passes the filter."))

    def _show_first(self) -> None:
        if self.document.document is None:
            self.table.select(0)
        else:
            self.table.point_at(self.document.document)

    def _open_at(self, place: "Place", hits: "Hits") -> None:
        self.document.show_document(*place, hits)
        self.table.point_at(place.document)
        self.tabs.setCurrentWidget(self.documents)
        self.wanted.emit()


def _text_first(workspace: Workspace) -> Table:
    """Return the documents with their text ahead of the metadata, of which there may be a hundred columns."""
    table = documents(workspace)
    document, *metadata, text = table.columns
    return replace(table, columns=[document, text, *metadata])
