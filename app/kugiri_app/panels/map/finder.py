"""Beside the map: a search, and the list of what is nearest to the chosen item."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Table
from kugiri_app.jobs import Latest
from kugiri_app.state import State
from kugiri_app.widgets.completing import Completer
from kugiri_app.widgets.plain import ElidedLabel, button, column, row, scaled, search_box
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.embeddings.maps import Map

_LISTED = 50


class Finder(QWidget):
    found = Signal(int)
    """An item to go to."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._map: Map | None = None
        self._searching = Latest(state.jobs, _("Searching the map"))
        self.search, self.heading, self.note = search_box(_("Find on the map")), ElidedLabel(), ElidedLabel(faint=True)
        self.completer = Completer(state, self.search, lambda: bool(self._map and self._map.vectors.kind == "words"))
        self.heading.setFont(scaled(self.font(), 1.25, bold=True))
        self.lines_button = button(_("Lines"), look="link", help=_("Open it in the concordance."))
        self.table = TableView(state, "nearest", {"word": Look(grows=70), "document": Look(grows=70)}, compact=True)
        self.table.hide_tools()
        named = row(self.heading, self.lines_button, grow=self.heading)
        self.setLayout(column(self.search, named, self.note, self.table, grow=self.table))
        self.setMinimumWidth(200)
        self.search.textChanged.connect(lambda: self._search(go=False))
        self.search.returnPressed.connect(lambda: self._search(go=True))
        self.table.clicked.connect(self.found)
        self.table.activated.connect(self.found)

    def show_map(self, map: "Map | None") -> None:
        """What is being typed stays when a map takes the place of its stand-in."""
        self._map = map
        self.setEnabled(map is not None)
        if map is None:
            self.search.clear()
        self._search(go=False)

    def show_item(self, item: int | None) -> None:
        self._searching.abandon()
        if self._map is None or item is None:
            self._head("", "")
            self.table.clear(_("Click anything on the map to list what is nearest to it.") * bool(self._map))
            return
        map, count = self._map, int(self._map.vectors.counts[item])
        notes = {"words": _("Count {count:,}"), "documents": _("Words {count:,}"), "pairs": _("At and below {count:,}")}
        self._head(map.labels[item], notes[map.vectors.kind].format(count=count) * bool(count))
        self.lines_button.show()
        self.table.title = _("Nearest to {word}").format(word=map.labels[item])
        self.table.load(lambda monitor: map.nearest(item, _LISTED))

    def _head(self, heading: str, note: str) -> None:
        self.heading.setText(heading)
        self.heading.setVisible(bool(heading))
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.lines_button.hide()

    def _search(self, *, go: bool) -> None:
        map, text = self._map, self.search.text().strip()
        if map is None or not text:
            self.show_item(None)
            return

        def find(monitor: Monitor) -> tuple[bool, Table]:
            return text in map.vectors, map.matches(text, _LISTED)

        def show(found: tuple[bool, Table]) -> None:
            exact, matches = found
            if go and (exact or len(matches) == 1):
                self.found.emit(int(matches.rows[0]))
                return
            self._head(
                text, "" if exact else _("Not on the map. Did you mean:") if len(matches) else _("Not on the map.")
            )
            self.table.show_table(matches, _("Nothing is spelt like it. Rare words have no vector."))

        self._searching.start(find, show)
