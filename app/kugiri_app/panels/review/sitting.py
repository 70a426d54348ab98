"""Work on one sentence after another, whatever is decided there: keys take turns, and decisions need a project."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.review.shown import Place
from kugiri.workspace.workspace import Workspace
from kugiri_app.jobs import Job, Status, Work
from kugiri_app.panels.review.route import Route, Task, Waiting
from kugiri_app.panels.review.turns import Action, Turns
from kugiri_app.state import State

_Result = TypeVar("_Result")
_Task = TypeVar("_Task", bound=Task)


class Sitting(QObject, Generic[_Task]):
    opened = Signal()
    """A task is being opened, has been, or is gone."""
    moved = Signal()
    """The sentence on show, or the cursor, is another."""
    decided = Signal()
    """A decision has been saved or taken back."""
    taught = Signal()
    """It is worth learning again."""
    set_up = Signal()
    """The keys, tags, font or guidelines have changed."""

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.state, self.route, self._turns = state, Route(), Turns(state.warned.emit)
        self.awaits_project = False
        self.opening: Job | None = None
        self._task: _Task | None = None
        self._job: Job | None = None

    @property
    def is_open(self) -> bool:
        return self._task is not None

    @property
    def task(self) -> _Task:
        assert self._task
        return self._task

    @property
    def workspace(self) -> Workspace:
        """As it is filtered now."""
        assert self.state.workspace
        return self.state.workspace

    @property
    def sentence(self) -> int:
        """The one on show."""
        raise NotImplementedError

    def open(self) -> None:
        raise NotImplementedError

    def go_to(self, sentence: int, offset: int = 0) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Forget the last workspace. Keys that wait for it to be saved as a project stay."""
        self._forget()
        self.route.forget()
        if not self.awaits_project:
            self._turns.drop()
        self.opened.emit()

    def do(self, action: Action) -> None:
        """Act when the keys before have acted."""
        if self._task or self.opening or self.awaits_project:
            self._turns.take(action)

    def decide(self, action: Action) -> None:
        """Act likewise, and only in a project, where what is decided can be saved."""
        self.do(partial(self._in_project, action))

    def wait_for(
        self,
        title: str,
        work: Callable[[_Task, Monitor], _Result],
        done: Callable[[_Result], object],
        *,
        listed: bool = False,
    ) -> None:
        """From within an action, do on a worker what may be long. Later keys wait for it."""

        def land(result: _Result) -> None:
            self._turns.pause(then=partial(done, result))
            self._turns.resume()

        self._turns.pause()
        self._job = self.state.jobs.start(title, partial(work, self.task), land, self._stop, listed=listed)

    def revise(self, title: str, work: Callable[[_Task, Monitor], _Result], done: Callable[[_Result], object]) -> None:
        """Take a step that may touch any number of sentences."""

        def take_step(task: _Task, monitor: Monitor) -> _Result:
            result = work(task, monitor)
            task.reviewed()  # Counting them anew reads the whole log.
            return result

        def land(result: _Result) -> None:
            self.note_step()
            done(result)

        self.wait_for(title, take_step, land)

    def turn(self, then: Callable[[Place | None], object], *, back: bool) -> None:
        """Undo or redo, and tell `then` where the step was."""

        def turn() -> None:
            if self.task.can_undo if back else self.task.can_redo:
                title = _("Undoing") if back else _("Redoing")
                self.revise(title, lambda task, monitor: task.undo() if back else task.redo(), then)

        self.do(turn)

    def follow(self, place: Place | None) -> None:
        if place:
            self.go_to(*place)

    def note_step(self) -> None:
        """Tell of a step that was taken somewhere other than at the cursor."""
        for signal in self.moved, self.decided, self.taught:
            signal.emit()

    def go_back(self) -> None:
        if (sentence := self.route.back(self.sentence)) is not None:
            self.go_to(sentence)

    def go_on(self, refilled: Waiting | None = None) -> None:
        route = self.route
        route.waiting = refilled or route.waiting
        if (sentence := route.onward(self.sentence, self.task.reviewed())) is not None:
            self.go_to(sentence)
        elif route.in_text_order or refilled:
            self.state.announced.emit(_("No other sentence is waiting."))
        else:
            selected, skipped = self.workspace.selected, len(route.skipped)
            self.wait_for(_("Ranking"), lambda task, monitor: Waiting.of(task, selected, skipped), self.go_on)

    def _prepare(self, title: str, work: Work[tuple[_Task, Waiting]], *, listed: bool = True) -> None:
        self._forget()
        self._turns.pause()
        self.opening = self.state.jobs.start(title, work, self._begin, self._stop, listed=listed)
        self.opened.emit()

    def _take_up(self) -> None:
        """Go to where the work was left."""
        raise NotImplementedError

    def _begin(self, begun: tuple[_Task, Waiting]) -> None:
        self._task, self.route.waiting = begun
        self.opening = None
        self._take_up()
        self.awaits_project = False
        for signal in self.opened, self.set_up, self.moved, self.decided, self.taught:
            signal.emit()
        self._turns.resume()

    def _stop(self, job: Job) -> None:
        self._turns.drop()
        if job.status is Status.FAILED:
            self.state.warned.emit(job.outcome)
        if job is self.opening:
            self.opening, self.awaits_project = None, False
            self.opened.emit()

    def _forget(self) -> None:
        for job in filter(None, [self.opening, self._job]):
            job.abandon()
        self._task = self.opening = self._job = None

    def _in_project(self, action: Action) -> None:
        if self.workspace.journal.is_saved:
            action()
        else:
            self.awaits_project = True
            self._turns.pause(then=action)
            self.state.project_needed.emit(self._after_saving)

    def _after_saving(self) -> None:
        if not self.workspace.journal.is_saved:
            self.awaits_project = False
            self._turns.drop()
            self.state.announced.emit(_("Nothing was saved or decided: that takes a project."))
        elif not self.opening:
            self.open()
