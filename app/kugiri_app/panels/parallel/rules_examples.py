"""The training pairs that have a rule, and the links of the chosen one."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Table
from kugiri_app.jobs import Latest
from kugiri_app.panels.parallel.link_view import LinkView
from kugiri_app.state import State
from kugiri_app.widgets.plain import column, label, split
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

if TYPE_CHECKING:
    from kugiri.figures.canvas import Figure
    from kugiri.translation.translator import Translator

SIDE_LOOKS = dict.fromkeys(["source", "target"], Look(grows=120))


class ExamplesView(QWidget):
    def __init__(self, state: State, *, with_links: bool) -> None:
        super().__init__()
        self._drawing, self._rule = Latest(state.jobs, _("Drawing")), 0
        self._translator: Translator | None = None
        self.table = TableView(state, "examples", SIDE_LOOKS, tools=[label(_("Examples"), bold=True)])
        self.links = LinkView(state)
        self.setLayout(column(split((self.table, 4), (self.links, 3))))
        if with_links:
            self.table.chosen.connect(self._draw)
            self.table.filled.connect(lambda: self.table.select(0))
        else:
            self.links.hide()

    def clear(self, placeholder: str = "") -> None:
        self._drawing.abandon()
        self._translator = None
        self.table.clear(placeholder)
        self.links.clear()

    def show_rule(self, translator: "Translator", rule: int) -> None:
        def examples(monitor: Monitor) -> Table:
            from kugiri.translation.browsing import example_table

            return example_table(translator, rule)

        self._translator, self._rule = translator, rule
        self._drawing.abandon()
        self.table.load(examples)

    def _draw(self, pair: int) -> None:
        translator, rule = self._translator, self._rule

        def diagram(monitor: Monitor) -> "Figure":
            from kugiri.translation.browsing import example_diagram

            assert translator
            return example_diagram(translator, rule, pair)

        self._drawing.start(diagram, self.links.show_figure)
