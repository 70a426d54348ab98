"""The lines behind any number, and the search for any string."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from kugiri.corpus.layer import Layer
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.table import Table
from kugiri.workspace.workspace import Workspace
from kugiri_app.jobs import Job, Latest
from kugiri_app.lookup import Lookup
from kugiri_app.state import State
from kugiri_app.widgets.document_pane import DocumentPane
from kugiri_app.widgets.plain import add_action, button, caption, clipped, column, label, menu_box, search_box, tool_tip
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import Order, TableView

if TYPE_CHECKING:
    from kugiri.corpus.hits import Hits

_LOOKS = {
    "left": Look(grows=120, align=Qt.AlignmentFlag.AlignRight, keeps_end=True),
    "match": Look(strong=True, align=Qt.AlignmentFlag.AlignHCenter),
    "right": Look(grows=120),
}
_CONTEXT = 80


class Concordance(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._finding = state, Latest(state.jobs, _("Searching"))
        self._lookup: Lookup | None = None
        self._hits: Hits | None = None
        self._basis: tuple[str, Layer | None] = ("", None)
        """The layer that the lines were read from, by name and as it was then."""
        self.search = search_box(_("Search for any string"))
        self.search.setMinimumWidth(170)
        self.scope = button("", self._search_as_typed, look="chip", help=_("Click to show every occurrence instead."))
        self.match_case, self.show_metadata = QCheckBox(_("Match case")), QCheckBox(_("Metadata"))
        self.match_case.setToolTip(tool_tip(_("Tell capital and small letters apart, here and in every count.")))
        self.show_metadata.setToolTip(tool_tip(_("Show the metadata of each line's document.")))
        self.sorting, self.summary = menu_box(_("Order"), fits=True), label()
        for name, title in ("", _("Text order")), ("left", _("By left context")), ("right", _("By right context")):
            self.sorting.addItem(title, name)
        self.summary.setIndent(16)
        self.sorting.setPlaceholderText(_("By a column"))
        tools = [self.search, self.scope, self.match_case, self.sorting, self.show_metadata, self.summary]
        self.table = TableView(state, "concordance", _LOOKS, tools=tools, compact=True)
        self.document = DocumentPane(state)
        self.table.place_beside(self.document)
        self.setLayout(column(self.table, margin=6))

        self.search.textChanged.connect(self._search_as_typed)
        self.search.returnPressed.connect(self._enter_lines)
        self.match_case.toggled.connect(state.set_match_case)
        self.show_metadata.toggled.connect(self._find)
        self.sorting.activated.connect(lambda: self.table.sort(Order(self.sorting.currentData())))
        self.table.filled.connect(self._follow_order)
        self.table.chosen.connect(self._preview)
        self.table.activated.connect(self._open_document)
        state.lines_requested.connect(self.look_up)
        add_action(self.table.grid, _("Open in Review"), "Ctrl+R", self._review_line)
        state.layers_changed.connect(self._follow_layer)
        state.lagging_changed.connect(self._show_scope)
        state.opened.connect(self._forget)
        state.changed.connect(self._find)
        self._forget()

    def look_up(self, lookup: Lookup | None) -> None:
        self._lookup = lookup
        self._basis = (self._state.layer_name, self._state.layer) if lookup and lookup.of_layer else ("", None)
        text = lookup.text if lookup else ""
        if self.search.text() != text:
            with QSignalBlocker(self.search):
                self.search.setText(text)
        self._show_scope()
        self._find()

    @property
    def _layer_now(self) -> Layer | None:
        return self._state.workspace.layers.get(self._basis[0]) if self._state.workspace else None

    def _follow_layer(self) -> None:
        (name, before), now = self._basis, self._layer_now
        if self._lookup and self._lookup.anew and now is not None and now is not before:
            self._lookup, self._basis = self._lookup.anew(now), (name, now)
            self._find()
        self._show_scope()

    def _show_scope(self) -> None:
        (name, layer), scope = self._basis, clipped(self._lookup.scope, 40) if self._lookup else ""
        if name and (name == self._state.lagging or layer is not self._layer_now):
            scope = _("{name} (out of date)").format(name=scope)
        self.scope.setText(caption(scope) + "  ×")
        self.scope.setVisible(bool(scope))

    def _review_line(self) -> None:
        if self._hits and (index := self.table.grid.currentIndex()).isValid():
            place = self._hits.place(int(self.table.table.rows[index.row()]))
            self._state.review_requested.emit(place.document, place.start)

    def _forget(self) -> None:
        with QSignalBlocker(self.match_case):
            self.match_case.setChecked(bool(self._state.workspace and not self._state.workspace.fold_case))
        self.look_up(None)

    def _search_as_typed(self) -> None:
        self.look_up(Lookup.of_string(self.search.text()) if self.search.text() else None)

    def _find(self) -> None:
        lookup, with_metadata = self._lookup, self.show_metadata.isChecked()
        if not lookup or not self._state.workspace:
            self._finding.abandon()
            self._show_nothing(_("Type any string above, or click a phrase, a word or a count to read its lines."))
            return

        def find(workspace: Workspace, monitor: Monitor) -> tuple["Hits", Table]:
            hits = lookup.find(workspace, monitor)
            lines = hits.concordance(_CONTEXT)
            return hits, replace(lines, columns=[*lines.columns, *hits.metadata_columns() * with_metadata])

        if self._hits is None:
            self.table.clear(_("Searching…"))
        self._finding.start(self._state.with_index(find), lambda found: self._show(*found), self._show_stop)

    def _show(self, hits: "Hits", lines: Table) -> None:
        self._hits, documents = hits, hits.document_count()
        in_documents = ngettext("{count:,} document", "{count:,} documents", documents).format(count=documents)
        summary = ngettext("{count:,} hit in {documents}", "{count:,} hits in {documents}", len(hits))
        self.summary.setText(summary.format(count=len(hits), documents=in_documents))
        self.document.hide()
        self.table.show_table(lines, self._why_none())

    def _why_none(self) -> str:
        if self._state.conditions:
            return _("It occurs in none of the documents that pass the filter.")
        return _("It does not occur in this letter case.") if self.match_case.isChecked() else _("It does not occur.")

    def _show_stop(self, job: Job) -> None:
        self._show_nothing(job.outcome)

    def _show_nothing(self, placeholder: str) -> None:
        self._hits = None
        self.summary.clear()
        self.document.hide()
        self.table.clear(placeholder)

    def _follow_order(self) -> None:
        self.sorting.setCurrentIndex(self.sorting.findData(self.table.order.column))
        self.table.count.setVisible(bool(self.table.filter_box.text()))

    def _enter_lines(self) -> None:
        self.table.grid.setFocus()
        self.table.select(0)

    def _preview(self, hit: int) -> None:
        if self._hits:
            self.document.show()
            self.document.show_document(*self._hits.place(hit), self._hits)

    def _open_document(self, hit: int) -> None:
        if self._hits:
            self._state.document_requested.emit(self._hits.place(hit), self._hits)
