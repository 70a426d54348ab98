"""The cross-table, as a table, a heat map and lines. Each is drawn only when it is in sight."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from kugiri.messages import _
from kugiri_app.panels.codes.question import Answer
from kugiri_app.state import State
from kugiri_app.widgets.figure_view import FigureView
from kugiri_app.widgets.plain import button, caption, clipped, column, label, menu_box, tool_tip
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.codes.cross_table import CrossTable
    from kugiri.codes.figures import Part
    from kugiri.figures.canvas import Figure

_MOST_ACROSS = 150
_MOST_DRAWN = 6_000


class CrossView(QWidget):
    def __init__(self, state: State, view: TableView | FigureView) -> None:
        super().__init__()
        self._state, self._view, self.summary = state, view, label(faint=True, wrap=True)
        self._answer: Answer | None = None
        self.setLayout(column(view, self.summary, grow=view))

    @property
    def _cross(self) -> "CrossTable | None":
        return self._answer.cross if self._answer and not isinstance(self._answer.cross, str) else None

    def clear(self, placeholder: str) -> None:
        self._answer = None
        self._view.clear(placeholder)
        self.summary.clear()

    def show_answer(self, answer: Answer) -> None:
        if isinstance(answer.cross, str):
            self.clear(answer.cross)
        elif all(code.units is None for code in answer.coding.codes):
            self.clear(_("No code runs yet. Write one under Rules, or put spellings together under Word groups."))
        else:
            self._answer, self._view.basis = answer, {_("Variable"): answer.cross.variable, **answer.basis}
            self.summary.setText(answer.cross_summary)
            self._draw(answer.cross)

    def _redraw(self) -> None:
        if self._cross:
            self._draw(self._cross)

    def _draw(self, cross: "CrossTable") -> None:
        raise NotImplementedError

    def _show_lines(self, code: str, value: str | None) -> None:
        if self._answer:
            self._state.lines_requested.emit(self._answer.question.cell_lines(code, value))


class CrossGrid(CrossView):
    def __init__(self, state: State) -> None:
        self.by_cell = QCheckBox(_("A row for each cell"))
        self.by_cell.setToolTip(tool_tip(_("With the expected counts and the residuals.")))
        self.table = TableView(state, "cross-table", {"code": Look(strong=True)}, tools=[self.by_cell], compact=True)
        super().__init__(state, self.table)
        self.by_cell.clicked.connect(self._redraw)
        self.table.chosen.connect(self._choose)
        self.table.clicked.connect(self._choose)

    def _draw(self, cross: "CrossTable") -> None:
        too_wide = len(cross.values) > _MOST_ACROSS
        by_cell = too_wide or self.by_cell.isChecked()
        self.by_cell.setVisible(not too_wide)
        self.table.load(lambda monitor: cross.cells() if by_cell else cross.table())

    def _choose(self, row: int, column_name: str) -> None:
        if not (cross := self._cross):
            return
        value = cross.value_in(column_name)
        if "residual" in self.table.table.header:
            row, place = divmod(row, len(cross.values))
            value = cross.values[place]
        if row < len(cross.coding.codes):
            self._show_lines(cross.coding.codes[row].name, value)


class _CrossFigure(CrossView):
    def __init__(self, state: State, name: str, tool: QWidget) -> None:
        self.view = FigureView(state, name, [tool])
        super().__init__(state, self.view)
        self._part: Part | None = None
        self.view.chosen.connect(lambda item: self._part and self._show_lines(*self._part.cell(item)))

    def _show(self, part: "Part", figure: Callable[[], "Figure"]) -> None:
        self._part = part
        if len(part.rows) * len(part.columns) > _MOST_DRAWN:
            self.view.clear(_("There are too many cells to draw. Choose a variable with fewer values, or merge some."))
        elif not len(part.columns):
            self.view.clear(_("No unit has one value of this variable. Choose another, or a smaller unit."))
        else:
            self.view.show_figure(figure())


class CrossHeatMap(_CrossFigure):
    def __init__(self, state: State) -> None:
        self.shade = menu_box(_("Shading"), fits=True)
        self.shade.addItem(_("Shade by residual"), "residual")
        self.shade.addItem(_("Shade by percent"), "percent")
        super().__init__(state, "codes-heat-map", self.shade)
        self.shade.activated.connect(lambda: state.remember("code shading", self.shade.currentData()))
        self.shade.activated.connect(self._redraw)
        state.opened.connect(lambda: self.shade.setCurrentIndex(state.recall("code shading") == "percent"))

    def _draw(self, cross: "CrossTable") -> None:
        from kugiri.codes.figures import whole

        part = whole(cross)
        self._show(part, partial(part.heat_map, self.shade.currentData()))


class CrossLines(_CrossFigure):
    def __init__(self, state: State) -> None:
        self.choose_button = button(_("Codes"), help=_("Choose the codes to draw."))
        super().__init__(state, "codes-lines", self.choose_button)
        self.menu = QMenu(self)
        self.choose_button.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._list_codes)

    def _draw(self, cross: "CrossTable") -> None:
        from kugiri.codes.figures import in_reading_order

        chosen = self._state.recall("charted codes")
        running = [code.name for code in cross.coding.codes if code.units is not None]
        part = in_reading_order(cross, [name for name in running if isinstance(chosen, list) and name in chosen])
        self._show(part, part.chart)

    def _list_codes(self) -> None:
        self.menu.clear()
        drawn, codes = self._part.codes if self._part else [], self._cross.coding.codes if self._cross else []
        alone = self.menu.addMenu(_("Only"))
        self.menu.addSeparator()
        for name in (code.name for code in codes if code.units is not None):
            title = caption(clipped(name, 40))
            alone.addAction(title, partial(self._chart, [name]))
            toggled = [each for each in drawn if each != name] if name in drawn else [*drawn, name]
            action = self.menu.addAction(title, partial(self._chart, toggled))
            action.setCheckable(True)
            action.setChecked(name in drawn)

    def _chart(self, names: list[str]) -> None:
        self._state.remember("charted codes", names)
        self._redraw()
