"""What stands beside a comparison's table: its two figures, its groups, and lines from another corpus."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from kugiri.messages import _
from kugiri.table import Table
from kugiri_app.jobs import Latest, Work
from kugiri_app.state import State
from kugiri_app.widgets.figure_view import FigureView
from kugiri_app.widgets.table_grid import LINE_LOOKS, Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.comparison.comparison import Comparison
    from kugiri.comparison.figures import RowScatter


class Pictures(QTabWidget):
    row_chosen = Signal(int)
    group_chosen = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.effect, self.map = FigureView(state, "frequency and effect"), FigureView(state, "correspondence map")
        self.groups = TableView(state, "groups", {"group": Look(grows=80)})
        self.other_lines = TableView(state, "lines", LINE_LOOKS)
        self._drawing = {view: Latest(state.jobs, _("Drawing")) for view in (self.effect, self.map)}
        self._figures: dict[FigureView, RowScatter] = {}
        self.setDocumentMode(True)
        self.addTab(self.effect, _("Effect"))
        self.addTab(self.map, _("Correspondence"))
        self.addTab(self.groups, _("Sizes"))
        self.addTab(self.other_lines, _("Other corpus"))
        self.effect.chosen.connect(lambda item: self._choose(self.effect, item))
        self.map.chosen.connect(lambda item: self._choose(self.map, item))
        self.groups.clicked.connect(lambda group: self.group_chosen.emit(group))

    def clear(self) -> None:
        self._figures.clear()
        for view, drawing in self._drawing.items():
            drawing.abandon()
            view.clear()
        self.groups.clear()
        self.other_lines.clear()
        self.setTabVisible(self.indexOf(self.other_lines), False)

    def show_comparison(self, comparison: "Comparison", group: int | None, basis: Mapping[str, object]) -> None:
        from kugiri.comparison.figures import correspondence_map, effect_plot

        self.effect.basis = self.map.basis = self.groups.basis = basis
        self._draw(self.effect, lambda monitor: effect_plot(comparison, group))
        if self.map not in self._figures:
            self._draw(self.map, lambda monitor: correspondence_map(comparison))
            self.groups.show_table(comparison.group_table())

    def show_other_lines(self, lines: Work[Table]) -> None:
        self.other_lines.load(lines, _("It does not occur in the other corpus."))
        self.setTabVisible(self.indexOf(self.other_lines), True)
        self.setCurrentWidget(self.other_lines)

    def point_at(self, row: int) -> None:
        for view, figure in self._figures.items():
            items = np.flatnonzero(figure.rows == row)
            view.point_at(figure.landmarks + int(items[0]) if len(items) else None)

    def _draw(self, view: FigureView, draw: "Work[RowScatter]") -> None:
        def show(figure: "RowScatter") -> None:
            self._figures[view] = figure
            view.show_figure(figure)

        self._drawing[view].start(draw, show, lambda job: view.clear(job.outcome))

    def _choose(self, view: FigureView, item: int) -> None:
        figure = self._figures[view]
        if item >= figure.landmarks:
            self.row_chosen.emit(int(figure.rows[item - figure.landmarks]))
        elif figure.hues is not None:
            self.group_chosen.emit(int(figure.hues[item]))
