"""The other places with the same text, to tick and to correct in one step."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from kugiri.arrays import Mask
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.review.shown import Fix, Occurrence, SentenceView
from kugiri.table import Table, text_column
from kugiri.workspace.review import Review
from kugiri_app.jobs import Latest
from kugiri_app.panels.review.session import Session
from kugiri_app.widgets.plain import STRETCH, ElidedLabel, button, clipped, column, label, menu_box, row
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView


class EverywhereDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, view: SentenceView, spans: Sequence[tuple[int, int]]) -> None:
        """`spans` are the stretches of the sentence to choose from, the likeliest first."""
        super().__init__(parent)
        self._session, self._sentence, self._spans = session, view.sentence, spans
        self._finding = Latest(session.state.jobs, _("Searching"))
        self._fix: Fix | None = None
        self._ticked: Mask = np.zeros(0, bool)
        self.stretch, self.wanted = menu_box(_("Text to fix"), fits=True), ElidedLabel()
        for number, (start, end) in enumerate(spans):
            self.stretch.addItem(clipped(view.text[start:end], 30), number)
        looks = {
            "fix": Look(ticked=lambda place: bool(self._ticked[place])),
            "left": Look(grows=120, align=Qt.AlignmentFlag.AlignRight, keeps_end=True),
            "now": Look(strong=True, align=Qt.AlignmentFlag.AlignHCenter),
            "right": Look(grows=120),
        }
        self.all_button = button(_("Tick all"), lambda: self._tick_shown(True), look="link")
        self.none_button = button(_("Tick none"), lambda: self._tick_shown(False), look="link")
        self.table = TableView(session.state, "occurrences", looks, tools=[self.all_button, self.none_button])
        self.fix_button = button("", self._apply, look="primary")
        self.fix_button.setDefault(True)
        top = row(label(_("Fix")), self.stretch, self.wanted, grow=self.wanted)
        hint = label(
            _("Space ticks a line, and Enter fixes the ticked ones. One undo takes them all back."), faint=True
        )
        foot = row(hint, STRETCH, button(_("Cancel"), self.reject), self.fix_button)
        self.setLayout(column(top, self.table, foot, margin=10, grow=self.table))
        self.setWindowTitle(_("Fix everywhere"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 520)
        self.stretch.activated.connect(self._find)
        self.table.clicked.connect(self._toggle)
        self.table.filled.connect(lambda: self.table.select(0))
        self.finished.connect(self._stop)
        self.table.grid.setFocus()
        self._find()

    def _find(self) -> None:
        review, (start, end) = self._session.review, self._spans[self.stretch.currentIndex()]
        self._stop()
        self._fix, self._ticked = None, np.zeros(0, bool)
        self._count()

        def find(monitor: Monitor) -> tuple[Fix, Table, Mask]:
            fix = review.occurrences(self._sentence, start, end, monitor)
            return fix, _table(fix.occurrences), np.array([not each.contested for each in fix.occurrences], bool)

        self._finding.start(find, lambda found: self._show(*found), lambda job: self.table.clear(job.outcome))

    def _stop(self) -> None:
        self._finding.abandon()
        self.table.clear(_("Searching…"))

    def _show(self, fix: Fix, table: Table, ticked: Mask) -> None:
        self._fix, self._ticked = fix, ticked
        wanted = _("as {words}, tagged {tag}") if fix.tag else _("as {words}")
        self.wanted.setText(wanted.format(words=fix.wanted, tag=fix.tag))
        self.table.show_table(table, _("It occurs nowhere else that is not already decided so."))
        self._count()

    def _toggle(self, place: int) -> None:
        self._ticked[place] ^= True
        self._count()

    def _tick_shown(self, ticked: bool) -> None:
        self._ticked[self.table.table.rows] = ticked
        self._count()

    def _count(self) -> None:
        count = int(np.count_nonzero(self._ticked))
        self.fix_button.setText(ngettext("Fix {count:,} place", "Fix {count:,} places", count).format(count=count))
        self.fix_button.setEnabled(count > 0)
        self.table.grid.viewport().update()

    def _apply(self) -> None:
        session, fix, places = self._session, self._fix, np.flatnonzero(self._ticked)
        assert fix
        news = ngettext("Fixed {count:,} place", "Fixed {count:,} places", len(places)).format(count=len(places))
        self.accept()

        def apply(review: Review, monitor: Monitor) -> None:
            review.fix_everywhere(fix, (fix.occurrences[place] for place in places))

        session.do(
            lambda: session.revise(_("Fixing everywhere"), apply, lambda result: session.state.announced.emit(news))
        )


def _table(places: Sequence[Occurrence]) -> Table:
    overrules, changes, confirms = _("Overrules a decision"), _("Changes"), _("Confirms")
    effects = [overrules if each.contested else changes if each.changes else confirms for each in places]
    columns = [
        text_column("fix", _("Fix"), effects),
        text_column("left", _("Left"), [each.left for each in places]),
        text_column("now", _("As it is now"), [each.now for each in places]),
        text_column("right", _("Right"), [each.right for each in places]),
    ]
    return Table.of(columns, len(places))
