"""Lines of a parallel concordance, or whole pairs, above the links of the chosen one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri.table import Table
from kugiri_app.panels.parallel.link_view import LinkView
from kugiri_app.panels.parallel.session import Session
from kugiri_app.widgets.direction import is_right_to_left
from kugiri_app.widgets.plain import column, split
from kugiri_app.widgets.table_grid import LINE_LOOKS, Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.parallel.concordance import ParallelLines
    from kugiri.parallel.links import Alignment

_BEFORE, _AFTER = (replace(LINE_LOOKS[name], grows=90) for name in ("left", "right"))
_LOOKS = {
    "left": _BEFORE,
    "match": LINE_LOOKS["match"],
    "right": _AFTER,
    "other_left": _BEFORE,
    "counterpart": replace(LINE_LOOKS["match"], blank="–"),
    "other_right": _AFTER,
    **dict.fromkeys(["source", "target"], Look(grows=200)),
}
_MIRRORED = _LOOKS | {
    "other_left": replace(_BEFORE, align=_AFTER.align),
    "other_right": replace(_AFTER, align=_BEFORE.align),
}
"""For counterparts in a script that runs from right to left. The grid sees to the hits' own side."""


class LinesView(QWidget):
    def __init__(self, session: Session, tools: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self._session = session
        self._alignment: Alignment | None = None
        self._lines: ParallelLines | None = None
        self.table, self.links = (
            TableView(session.state, "parallel-lines", _LOOKS, tools=tools),
            LinkView(session.state),
        )
        self.setLayout(column(split((self.table, 3), (self.links, 1), direction=Qt.Orientation.Vertical)))
        self.table.chosen.connect(self._draw)
        self.table.activated.connect(self._open)
        self.table.filled.connect(self._choose_first)

    def clear(self, placeholder: str = "") -> None:
        self._alignment = self._lines = None
        self.table.clear(placeholder)
        self.links.hide()

    def show_pairs(self, alignment: "Alignment", table: Table) -> None:
        self._alignment, self._lines = alignment, None
        self._show(replace(table, columns=table.columns[:-1]), _("No pair passes the filter."))

    def show_lines(self, lines: "ParallelLines", table: Table, if_empty: str = "") -> None:
        self._alignment, self._lines = lines.alignment, lines
        backwards = len(lines) > 0 and is_right_to_left(" ".join(lines.sides[1].sentence(lines.pairs[0])[:50]))
        self.table.grid.looks = _MIRRORED if backwards else _LOOKS
        self._show(
            replace(table, columns=[*table.columns[:-3], *table.columns[:-4:-1]]) if backwards else table, if_empty
        )

    def _show(self, table: Table, if_empty: str) -> None:
        self.table.basis = self.links.basis = self._session.basis
        self.table.show_table(table, if_empty)

    def _choose_first(self) -> None:
        self.links.setVisible(len(self.table.table) > 0)
        self.table.select(0)

    def _meaning(self, row: int) -> tuple[int, tuple[range, range]]:
        return (int(self._lines.pairs[row]), self._lines.marked(row)) if self._lines else (row, (range(0), range(0)))

    def _draw(self, row: int) -> None:
        from kugiri.parallel.diagram import LinkDiagram

        if self._alignment:
            self.links.show_diagram(LinkDiagram.of(self._alignment, *self._meaning(row)))

    def _open(self, row: int) -> None:
        from kugiri.corpus.hits import Place

        if self._alignment:
            (pair, (marked, _other)), bitext = self._meaning(row), self._alignment.bitext
            words, document = bitext.source.words, int(bitext.documents[pair])
            tokens, start = marked or range(*words.sentences[pair : pair + 2]), bitext.source.corpus.starts[document]
            place = Place(document, int(words.starts[tokens[0]] - start), int(words.ends[tokens[-1]] - start))
            self._session.state.document_requested.emit(place, None)
