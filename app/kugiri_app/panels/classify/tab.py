"""What the panel's tabs have in common."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri_app.panels.classify.session import Session

if TYPE_CHECKING:
    from kugiri.workspace.classification import Classification


class Tab(QWidget):
    """Its widgets are made when it is first shown, so that the window need not wait for them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def build(self) -> None:
        """Make and lay out the widgets, and take up the session as it stands."""
        raise NotImplementedError

    def catch_up(self) -> None:
        """Do what was put off while the tab was out of sight."""

    def showEvent(self, event: QShowEvent) -> None:
        if not self.layout():
            self.build()
        self.catch_up()


class ResultTab(Tab):
    """It reads the tested classifier, and computes only while it is in sight."""

    _stale = False

    @property
    def waiting(self) -> str:
        return _("Press “Test classifier” first.")

    def forget(self) -> None:
        """Forget the last result."""
        raise NotImplementedError

    def show_result(self, result: "Classification") -> None:
        raise NotImplementedError

    def follow_results(self) -> None:
        self.session.result_changed.connect(self._begin_anew)
        self.session.state.changed.connect(self.invalidate)
        self._begin_anew()

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale and self.session.result:
            self.show_result(self.session.result)

    def catch_up(self) -> None:
        if self._stale:
            self.invalidate()

    def _begin_anew(self) -> None:
        self.forget()
        self.invalidate()
