"""Two lines above the tabs: the verdict, whether it is out of date, and what became of every document."""

from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri_app import theme
from kugiri_app.jobs import Latest
from kugiri_app.panels.classify.session import Session
from kugiri_app.widgets.banner import Banner
from kugiri_app.widgets.plain import column, label


class Summary(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._checking = session, Latest(session.state.jobs, _("Checking the labels"))
        self.verdict, self.account = label(bold=True, wrap=True), label(faint=True, wrap=True)
        self.problem = Banner()
        layout = column(self.problem, self.verdict, self.account)
        layout.setSpacing(2)
        self.setLayout(layout)
        session.result_changed.connect(self._show)
        session.labels_read.connect(self.check)

    def say(self, problem: str) -> None:
        self.problem.say(problem)

    def check(self) -> None:
        """Find out whether the result is out of date."""
        result, workspace = self._session.result, self._session.workspace
        self.problem.hide()
        if result:
            self._checking.start(lambda monitor: result.out_of_date(workspace), self._mark)

    def _show(self) -> None:
        self._checking.abandon()
        self._mark("")
        self.check()

    def _mark(self, change: str) -> None:
        result = self._session.result
        for line in self.verdict, self.account:
            line.setVisible(result is not None)
        if result:
            tested = result.evaluation
            stale = _("Out of date. {change} Press “Test classifier” again.").format(change=change)
            self.verdict.setText(stale if change else tested.verdict)
            self.account.setText(tested.verdict if change else " ".join([str(tested.account), *tested.notes]))
            self.verdict.setStyleSheet(f"color: {theme.colours().extra}" if change else "")
