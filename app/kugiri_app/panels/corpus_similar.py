"""The documents most like the chosen one, or like a typed text."""

from typing import TYPE_CHECKING

from kugiri.corpus.layer import Layer
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.similarity.settings import SimilaritySettings
from kugiri.table import Table
from kugiri.workspace.workspace import Workspace
from kugiri_app.jobs import Job, Latest
from kugiri_app.panels.corpus_comparing import ComparingTab, text_first
from kugiri_app.state import State
from kugiri_app.widgets.plain import ElidedLabel, column, row, search_box, split
from kugiri_app.widgets.side_by_side import Side, SideBySide
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.similarity.similar import Similar

_LISTED = 50
_LONGEST_TEXT = 1_000_000


class SimilarTab(ComparingTab[SimilaritySettings]):
    def __init__(self, state: State) -> None:
        super().__init__(state, "similar documents", SimilaritySettings())
        self._document: int | None = None
        self._found: tuple[int | str, Similar] | None = None
        self._finding = Latest(state.jobs, _("Finding similar documents"))
        self.text, self.summary = search_box(_("Or type or paste a text to match")), ElidedLabel(faint=True)
        self.text.setMaxLength(_LONGEST_TEXT)
        looks = {"shared": Look(grows=190), "text": Look(grows=150, blank=_("(empty)"))}
        self.table = TableView(state, "similar-documents", looks, filters_by_index=True)
        self.sides = SideBySide(state)
        asking = row(self.text, self.form.title("over"), self.form.editors["over"], self.summary, grow=self.text)
        asking.setStretchFactor(self.summary, 1)
        body = split((self.table, 46), (self.sides, 54))
        self.setLayout(column(asking, body, margin=8, grow=body))
        self.text.textChanged.connect(self.invalidate)
        self.table.filled.connect(lambda: self.table.select(0))
        self.table.chosen.connect(self._show_pair)
        self.table.activated.connect(self._open)

    def match(self, document: int | None) -> None:
        """Turn to a document, and away from any typed text."""
        self._document = document
        self.text.clear()
        self.invalidate()

    def reset(self) -> None:
        self._document = None
        self._show_nothing("")
        self.table.reset()
        self.text.clear()

    def refresh(self) -> None:
        source = self.text.text() if self.text.text().strip() else self._document
        if source is None:
            self._show_nothing(_("Choose a document in the Documents tab, or type a text above."))
            return

        def find(workspace: Workspace, layer: Layer | None, monitor: Monitor) -> "tuple[Similar, Table]":
            from kugiri.workspace.similarity import find_similar

            similar = find_similar(workspace, source, _LISTED, layer, monitor)
            return similar, similar.table(text_first(workspace))

        self._show_nothing(_("Finding similar documents…"))
        self._finding.start(self.comparing(find), lambda found: self._show(source, *found), self._show_stop)

    def _show(self, source: int | str, similar: "Similar", table: Table) -> None:
        self._found, ids = (source, similar), similar.vectors.corpus.ids
        like = _("Like your text.") if isinstance(source, str) else _("Like document {id}.").format(id=ids[source])
        self.summary.setText(f"{like} {similar.summary()}")
        self.table.basis = self.basis() | {_("Similar to"): source if isinstance(source, str) else int(ids[source])}
        self.table.show_table(table, _("No document that passes the filter has anything in common with it."))

    def _show_stop(self, job: Job) -> None:
        self._show_nothing(job.outcome)

    def _show_nothing(self, placeholder: str) -> None:
        self._finding.abandon()
        self._found = None
        self.summary.clear()
        self.sides.clear()
        self.table.clear(placeholder)

    def _show_pair(self, place: int) -> None:
        assert self._found
        source, similar = self._found

        def read(monitor: Monitor) -> tuple[Side, Side, str]:
            corpus, (mine, theirs) = similar.vectors.corpus, similar.stretches(place)
            sides = Side.of(corpus, source, *mine[:2]), Side.of(corpus, int(similar.documents[place]), *theirs[:2])
            return *sides, _("What the two share is marked.")

        self.sides.load(read)

    def _open(self, place: int) -> None:
        assert self._found
        self.sides.document_wanted.emit(int(self._found[1].documents[place]))
