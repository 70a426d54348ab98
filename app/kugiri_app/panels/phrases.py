"""Every repeated phrase of the corpus."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QLineEdit, QRadioButton, QSpinBox

from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.workspace.workspace import Workspace
from kugiri_app.jobs import Job, Latest
from kugiri_app.lookup import Lookup
from kugiri_app.panels.panel import Panel
from kugiri_app.panels.phrase_details import PhraseDetails
from kugiri_app.state import State
from kugiri_app.widgets.plain import button, column, label, row, split
from kugiri_app.widgets.script_titles import script_title
from kugiri_app.widgets.settings_form import SettingsForm
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import Order, TableView

if TYPE_CHECKING:
    from kugiri.substrings.phrases import Phrases

_BY_SCORE, _BY_COUNT = Order("score", descending=True), Order("count", descending=True)


class PhrasesPanel(Panel):
    title = N_("Phrases")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._finding = Latest(state.jobs, _("Finding phrases"))
        self._phrases: Phrases | None = None
        self.where = SettingsForm(self, PhraseFilter(), menus=["script"])
        self.counting = SettingsForm(self, SubstringSettings())
        self.by_score, self.by_count = QRadioButton(_("Worth reading")), QRadioButton(_("Most frequent"))
        self._rankings = QButtonGroup(self)
        self._rankings.addButton(self.by_score)
        self._rankings.addButton(self.by_count)
        self.by_score.setChecked(True)
        self.retry_button = button(_("Find phrases"), self.refresh, look="primary")
        tools = [self.by_score, self.by_count, self.retry_button]
        looks = {"substring": Look(grows=140, shows_spaces=True)}
        self.table = TableView(state, "phrases", looks, order=_BY_SCORE, tools=tools)
        self.table.filter_box.hide()  # "Contains" is the same filter.
        self.details = PhraseDetails(state)
        body = split((self.table, 11), (self.details, 10))
        self.setLayout(column(self._filter_row(), body, margin=8, grow=body))

        self.by_score.clicked.connect(lambda: self.table.sort(_BY_SCORE))
        self.by_count.clicked.connect(lambda: self.table.sort(_BY_COUNT))
        self.where.changed.connect(self._list)
        self.counting.changed.connect(self.invalidate)
        state.refreshing_began.connect(self._show_waiting)
        self.table.filled.connect(self._follow_order)
        self.table.chosen.connect(self._choose)
        self.table.clicked.connect(self._choose)

    def reset(self) -> None:
        self._finding.abandon()
        self._phrases = None
        self.where.reset()
        self.table.reset()

    def refresh(self) -> None:
        settings = self.counting.settings()

        def find(workspace: Workspace, monitor: Monitor) -> tuple["Phrases", list[str]]:
            from kugiri.workspace.phrases import all_phrases

            phrases = all_phrases(workspace, settings, monitor)
            return phrases, phrases.scripts()

        self._phrases = None
        self.retry_button.hide()
        self._finding.start(self.state.with_index(find), lambda found: self._show(*found), self._show_stop)
        self._show_waiting()
        self.details.refresh()

    def _show_waiting(self) -> None:
        if self._finding.busy:
            refreshing = _("The documents have changed. Refreshing the phrases… Searches are up to date already.")
            self.table.clear(refreshing if self.state.is_refreshing else _("Finding phrases…"))

    def _filter_row(self) -> QBoxLayout:
        editors = self.where.editors | self.counting.editors
        for name, editor in editors.items():
            if isinstance(editor, QLineEdit):
                editor.setPlaceholderText(editor.accessibleName())
                editor.setClearButtonEnabled(True)
            elif isinstance(editor, QSpinBox):
                editor.setFixedWidth(editor.fontMetrics().horizontalAdvance("00000") + 26)
                editor.setSpecialValueText("∞" if name.startswith("max_") else "")
        return row(
            *(editors[name] for name in ("contains", "starts_with", "ends_with", "script")),
            *(label(_("Length")), editors["min_length"], label("–"), editors["max_length"]),
            *(label(_("Count")), editors["min_count"], label("–"), editors["max_count"]),
            *(self.counting.title("repeats"), editors["repeats"]),
        )

    def _show(self, phrases: "Phrases", scripts: list[str]) -> None:
        self._phrases = phrases
        self.where.offer("script", {"": _("Any script")} | {script: script_title(script) for script in scripts})
        self._list()

    def _show_stop(self, job: Job) -> None:
        self.table.clear(job.outcome)
        self.retry_button.show()

    def _list(self) -> None:
        phrases, where = self._phrases, self.where.settings()
        if phrases is not None:
            none = _("No phrase meets the conditions above.") if len(phrases) else _("Nothing in this text repeats.")
            self.table.load(lambda monitor: phrases.table(where), none)

    def _follow_order(self) -> None:
        self._rankings.setExclusive(False)
        self.by_score.setChecked(self.table.order == _BY_SCORE)
        self.by_count.setChecked(self.table.order == _BY_COUNT)
        self._rankings.setExclusive(True)

    def _choose(self, phrase: int, column_name: str) -> None:
        if self._phrases is None:
            return
        lookup, repeats = Lookup.of_string(self._phrases.text(phrase)), self._phrases.settings.repeats
        self.details.show_phrase(lookup.text)
        self.state.lines_requested.emit(lookup.repeated(repeats) if column_name.endswith("_or_more") else lookup)
