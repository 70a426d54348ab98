"""A table of words, each with a box for yes and a box for no."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from kugiri.arrays import Ints
from kugiri.messages import N_, _
from kugiri.table import Column, Table
from kugiri_app.state import State
from kugiri_app.widgets.plain import add_action
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import TableView

_BOXES = {"yes": (True, N_("Yes"), N_("Belongs to the list"), "Y"), "no": (False, N_("No"), N_("Does not belong"), "N")}


class Verdicts(TableView):
    """Its tables have the column `word`."""

    judged = Signal(str, object)
    """A word, and True, False, or None for no verdict."""
    looked_up = Signal(str)

    def __init__(
        self, state: State, name: str, verdict: Callable[[str], bool | None], heading: QWidget, *, compact: bool = False
    ) -> None:
        looks = {box: Look(ticked=partial(self._has, answer)) for box, (answer, *_rest) in _BOXES.items()}
        looks |= {"word": Look(strong=not compact, grows=80 * compact)}
        looks |= {reason: Look(grows=120) for reason in ("like", "contexts", "classes")}
        super().__init__(state, name, looks, tools=[heading], compact=compact)
        self._verdict, self._words = verdict, list[str]()
        self.clicked.connect(self._click)
        self.chosen.connect(self._reach)
        for answer, _title, action, key in _BOXES.values():
            add_action(self.grid, _(action), key, partial(self._answer, answer))

    def show_words(self, words: Sequence[str], table: Table, if_empty: str = "") -> None:
        def box(name: str) -> Column:
            answer, title, help, key = _BOXES[name]

            def cells(rows: Ints) -> list[int]:
                return [int(self._verdict(words[row]) is answer) for row in rows.tolist()]

            keys = [lambda rows: np.array(cells(rows))]
            return Column(name, _(title), cells, keys, help=f"{_(help)} ({key})", preview=lambda rows: [""] * len(rows))

        self._words = list(words)
        columns = [each for each in table.columns if each.name != "list"]
        self.show_table(replace(table, columns=[*map(box, _BOXES), *columns]), if_empty)

    def _has(self, answer: bool, row: int) -> bool:
        return row < len(self._words) and self._verdict(self._words[row]) is answer

    def _click(self, row: int, column_name: str) -> None:
        if column_name in _BOXES:
            answer = _BOXES[column_name][0]
            self.judged.emit(self._words[row], None if self._has(answer, row) else answer)
        else:
            self._reach(row)

    def _reach(self, row: int) -> None:
        self.looked_up.emit(self._words[row])

    def _answer(self, answer: bool) -> None:
        """Judge the current row, and go on to the next."""
        if (place := self.grid.currentIndex().row()) >= 0:
            self.judged.emit(str(self.cell("word", int(self.table.rows[place]))), answer)
            self.select(min(place + 1, len(self.table) - 1))
