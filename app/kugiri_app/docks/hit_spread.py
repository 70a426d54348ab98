"""The pane that shows where the hits fall: along a strip, as a trend, and as the trend's table."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from kugiri.figures.canvas import Figure
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.workspace.workspace import Workspace
from kugiri_app.docks.hit_panes import Found, HitPane
from kugiri_app.state import State
from kugiri_app.widgets.figure_view import FigureView
from kugiri_app.widgets.plain import ElidedLabel, column, holding, menu_box, row, tool_tip
from kugiri_app.widgets.table_view import TableView
from kugiri_app.widgets.variable_menu import VariableMenu

if TYPE_CHECKING:
    from kugiri.searching.trend import Trend


class Spread(HitPane):
    hit_chosen = Signal(int)
    group_chosen = Signal(object, str)
    """The documents of a group, and its title."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._trend: Trend | None = None
        self.kind, self.variable = menu_box(_("View"), fits=True), VariableMenu(state, "spread by", _("Undivided"))
        for kind, title in ("strip", _("Strip")), ("trend", _("Trend")), ("table", _("Table")):
            self.kind.addItem(title, kind)
        self._choices = holding(row(self.kind, self.variable))
        self.figure, self.table = FigureView(state, "hits"), TableView(state, "trend", compact=True)
        self.table.filter_box.hide()
        self.figure.bar.insertWidget(0, self._choices)
        self.note, self._views = ElidedLabel(faint=True), QStackedWidget()
        for view in self.figure, self.table:
            self._views.addWidget(view)
        self.setLayout(column(self._views, self.note, grow=self._views))
        self.kind.activated.connect(self._change_kind)
        self.variable.changed.connect(self.invalidate)
        self.figure.chosen.connect(self._choose)
        self.table.clicked.connect(self._choose)

    def _change_kind(self) -> None:
        view = self.table if self.kind.currentData() == "table" else self.figure
        view.bar.insertWidget(0, self._choices)
        self._views.setCurrentWidget(view)
        self.kind.setFocus()
        self.invalidate()

    def _refresh(self, found: Found | None) -> None:
        by, is_strip = self.variable.name, self.kind.currentData() == "strip"
        if not found or not (by or is_strip):
            self._clear(
                _("Choose a variable to count by.") if found else _("Search first, to see where the hits fall.")
            )
            return

        def work(workspace: Workspace, monitor: Monitor) -> tuple[Figure, "Trend | None", str]:
            from kugiri.workspace.concordance import strip, trend

            counted = trend(workspace, {found.title: found.hits}, by) if by else None
            figure = (
                counted.chart() if counted and not is_strip else strip(workspace, found.hits, by, title=found.title)
            )
            return figure, counted, counted.notes()[0] if counted else ""

        self._clear("")
        self.figure.basis = self.table.basis = found.basis | ({_("By"): by} if by else {})
        work_on_index = self._state.with_index(work, "search")
        self._working.start(work_on_index, lambda result: self._show(*result), lambda job: self._clear(job.outcome))

    def _show(self, figure: Figure, counted: "Trend | None", note: str) -> None:
        self._trend = counted
        self.figure.show_figure(figure)
        if counted and self.table.isVisible():
            table = counted.table()
            self.table.show_table(replace(table, columns=table.columns[1:]))
        self._say(note)

    def _clear(self, placeholder: str) -> None:
        self.figure.clear(placeholder)
        self.table.clear(placeholder)
        self._say("")

    def _say(self, note: str) -> None:
        self.note.setText(note.replace("\n", "  ·  "))
        self.note.setToolTip(tool_tip(note))

    def _choose(self, item: int) -> None:
        if self.figure.figure:
            self._say(self.figure.figure.describe(item))
        if self.kind.currentData() == "strip":
            self.hit_chosen.emit(item)
        elif self._trend:
            variable = self._trend.variable
            self.group_chosen.emit(variable.groups == item, f"{variable.name} = {variable.values[item]}")
