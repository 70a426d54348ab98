"""What every panel has in common."""

from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kugiri_app.state import State


class Panel(QWidget):
    """A panel computes only while it is in sight, and catches up when it is shown."""

    title: ClassVar[str]
    """An untranslated template, marked with `N_`. A project remembers its panel by it."""

    wanted = Signal()
    """The panel has something to show that the user asked for elsewhere."""
    room_wanted = Signal(bool)
    """Whether the docks should make way, until they are asked for."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self._stale = state, False
        state.opened.connect(self.reset)
        state.changed.connect(self.invalidate)

    @property
    def awaits_project(self) -> bool:
        """Whether it has asked for the project that is being saved, and keeps what is typed meanwhile."""
        return False

    def reset(self) -> None:
        """Forget the last corpus."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the workspace as it is now."""
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class LayerView(Panel):
    """A part of a panel that depends on the layers too, and likewise waits until it is in sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        state.layers_changed.connect(self.invalidate)
