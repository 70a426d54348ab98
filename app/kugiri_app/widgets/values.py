"""Each column's values with their counts. Ticking them sets the filter."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kugiri.corpus.columns import label_column
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.table import Table, number_column
from kugiri.workspace.workspace import Workspace
from kugiri_app.state import State
from kugiri_app.widgets.plain import clipped, column, label, menu_box, row
from kugiri_app.widgets.table_grid import Look
from kugiri_app.widgets.table_view import Order, TableView

_MOST_GROUPS = 50


class Values(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._counted = state, object()
        self.columns = menu_box(_("Column"))
        looks = {"value": Look(grows=90, blank=_("(empty)"), ticked=self._is_allowed)}
        self.table = TableView(state, "values", looks, order=Order("value"), compact=True)
        self.setLayout(column(row(label(_("Filter by"), bold=True), self.columns, grow=self.columns), self.table))
        self.columns.currentIndexChanged.connect(self._count)
        self.table.clicked.connect(self._toggle)
        state.opened.connect(self._list_columns)
        state.changed.connect(self._count)

    def choose_column(self, name: str) -> None:
        self.columns.setCurrentIndex(self.columns.findData(name))

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    @property
    def _values(self) -> Sequence[str]:
        assert self._state.workspace
        return self._state.workspace.corpus.metadata[self.columns.currentData()].values

    def _list_columns(self) -> None:
        assert self._state.workspace
        metadata = self._state.workspace.corpus.metadata
        self._counted = object()
        self.table.clear(_("This corpus has no metadata to filter by."))
        with QSignalBlocker(self.columns):
            self.columns.clear()
            for name in metadata:
                self.columns.addItem(clipped(name, 60), name)
            groupings = (name for name, labels in metadata.items() if 1 < len(labels.values) <= _MOST_GROUPS)
            self.choose_column(next(groupings, next(iter(metadata), "")))

    def _count(self) -> None:
        workspace, name = self._state.workspace, self.columns.currentData()
        if not workspace or name is None or not self.isVisible():
            return
        others = {other: values for other, values in workspace.filter.items() if other != name}
        self.table.grid.viewport().update()
        if self._counted != (name, others):  # A tick changes none of its own column's counts.
            self._counted = name, others
            self.table.clear()
            self.table.load(lambda monitor: _value_counts(workspace.where(others), name))

    def _is_allowed(self, code: int) -> bool:
        return self._values[code] in self._state.conditions.get(self.columns.currentData(), ())

    def _toggle(self, code: int) -> None:
        name, value = self.columns.currentData(), self._values[code]
        allowed = self._state.conditions.get(name, ())
        self._state.allow(name, [each for each in allowed if each != value] if value in allowed else [*allowed, value])
        self.table.grid.viewport().update()


def _value_counts(workspace: Workspace, name: str) -> Table:
    labels = workspace.corpus.metadata[name]
    codes = np.arange(len(labels.values), dtype=np.int32)
    counts = np.bincount(labels.codes[workspace.selected], minlength=len(codes))
    help = _("Documents with this value, among those that pass the filter on the other columns.")
    columns = [
        label_column("value", _("Value"), Labels(labels.values, codes)),
        number_column("documents", _("Documents"), counts, help),
    ]
    return Table.of(columns, len(codes))
