"""What the tabs that read a tested classifier have in common."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri_app.panels.classify.session import Session

if TYPE_CHECKING:
    from kugiri.workspace.classification import Classification


class ResultTab(QWidget):
    """It computes only while it is in sight."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._stale = session, False
        self.waiting = _("Press “Test classifier” first.")
        session.result_changed.connect(self._begin_anew)
        session.state.changed.connect(self.invalidate)

    def forget(self) -> None:
        """Forget the last result."""
        raise NotImplementedError

    def show_result(self, result: "Classification") -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale and self.session.result:
            self.show_result(self.session.result)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def _begin_anew(self) -> None:
        self.forget()
        self.invalidate()
