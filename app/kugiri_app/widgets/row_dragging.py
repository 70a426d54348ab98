"""Lets the mouse drag a table's row to another place."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPalette
from PySide6.QtWidgets import QFrame, QTableView


class RowDragging(QObject):
    dropped = Signal(int, int)
    """The row's place in the order shown, and that of the row whose place it is to take."""

    def __init__(self, grid: QTableView) -> None:
        super().__init__(grid)
        self._grid, self._held, self._target = grid, -1, -1
        self._line = QFrame(grid.viewport())
        self._line.setAutoFillBackground(True)
        self._line.setBackgroundRole(QPalette.ColorRole.Link)
        self._line.hide()
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        y = int(event.position().y())
        if event.type() == QEvent.Type.MouseButtonPress:
            plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
            self._held = self._target = self._grid.rowAt(y) if plain else -1
        elif event.type() == QEvent.Type.MouseMove and self._held >= 0:
            self._aim(y)
            return True  # or the view would select the rows passed over
        elif event.type() == QEvent.Type.MouseButtonRelease:
            held, self._held = self._held, -1
            self._line.hide()
            if 0 <= held != self._target:
                self.dropped.emit(held, self._target)
        return False

    def _aim(self, y: int) -> None:
        grid, row = self._grid, self._grid.rowAt(y)
        self._target = row if row >= 0 else 0 if y < 0 else grid.model().rowCount() - 1
        bar = grid.verticalScrollBar()
        bar.setValue(bar.value() + (y > grid.viewport().height()) - (y < 0))
        edge = grid.rowViewportPosition(self._target) + grid.rowHeight(self._target) * (self._target > self._held)
        self._line.setGeometry(0, max(edge - 1, 0), grid.viewport().width(), 2)
        self._line.setVisible(self._target != self._held)
