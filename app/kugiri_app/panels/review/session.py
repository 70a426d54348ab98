"""The open review and the cursor in it. Every part of the panel acts through this, and listens to it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

import kugiri
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.review.shown import Place, SentenceView
from kugiri.workspace.review import Review
from kugiri.workspace.workspace import Workspace
from kugiri_app.jobs import Job, Status
from kugiri_app.panels.review.route import Route, Waiting
from kugiri_app.panels.review.turns import Action, Turns
from kugiri_app.state import State

_Result = TypeVar("_Result")
ReviewWork = Callable[[Review, Monitor], _Result]


class Session(QObject):
    opened = Signal()
    """A review is being opened, has been, or is gone."""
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
        self.view: SentenceView | None = None
        self.offset = 0
        """Of the gap under the cursor, or else the sentence's length."""
        self.awaits_project = False
        self.opening: Job | None = None
        self._review: Review | None = None
        self._job: Job | None = None
        self._base = ""
        """The layer to go on from in the project that is awaited."""

    @property
    def is_open(self) -> bool:
        return self._review is not None

    @property
    def review(self) -> Review:
        assert self._review
        return self._review

    @property
    def workspace(self) -> Workspace:
        """As it is filtered now."""
        assert self.state.workspace
        return self.state.workspace

    def open(self, base: str = "") -> None:
        """Begin where the annotator left off, over words that are first learned if there are none."""
        state, annotator = self.state, str(self.state.preferences.recall("annotator") or "")
        base = self._base if self.awaits_project else base

        def begin(workspace: Workspace, monitor: Monitor) -> tuple[Review, Waiting]:
            if not workspace.layers:
                kugiri.segment(workspace, monitor=monitor)
            review = Review(workspace, annotator, base)
            if not len(review.sentences):
                raise InputError("The documents hold no text to review.")
            if not len(review.sample) and not review.in_packet:
                review.set_aside()
            return review, Waiting.of(review, workspace.selected)

        self._forget()
        self._turns.pause()
        work = state.with_kernels("words", begin)
        self.opening = state.jobs.start(_("Preparing the review"), work, self._begin, self._stop, listed=True)
        self.opened.emit()

    def close(self) -> None:
        """Forget the last workspace. Keys that wait for it to be saved as a project stay."""
        self._forget()
        self.route.forget()
        if not self.awaits_project:
            self._turns.drop()
        self.opened.emit()

    def do(self, action: Action) -> None:
        """Act when the keys before have acted."""
        if self._review or self.opening or self.awaits_project:
            self._turns.take(action)

    def decide(self, action: Action) -> None:
        """Act likewise, and only in a project, where what is decided can be saved."""
        self.do(partial(self._in_project, action))

    def wait_for(
        self, title: str, work: ReviewWork[_Result], done: Callable[[_Result], object], *, listed: bool = False
    ) -> None:
        """From within an action, do on a worker what may be long. Later keys wait for it."""

        def land(result: _Result) -> None:
            self._turns.pause(then=partial(done, result))
            self._turns.resume()

        self._turns.pause()
        self._job = self.state.jobs.start(title, partial(work, self.review), land, self._stop, listed=listed)

    def revise(self, title: str, work: ReviewWork[_Result], done: Callable[[_Result], object]) -> None:
        """Take a step that may touch any number of sentences."""

        def take_step(review: Review, monitor: Monitor) -> _Result:
            result = work(review, monitor)
            review.reviewed()  # Counting them anew reads the whole log.
            return result

        def land(result: _Result) -> None:
            self.note_step()
            done(result)

        self.wait_for(title, take_step, land)

    def turn(self, then: Callable[[Place | None], object], *, back: bool) -> None:
        """Undo or redo, and tell `then` where the step was."""

        def turn() -> None:
            if self.review.can_undo if back else self.review.can_redo:
                title = _("Undoing") if back else _("Redoing")
                self.revise(title, lambda review, monitor: review.undo() if back else review.redo(), then)

        self.do(turn)

    def note_step(self) -> None:
        """Tell of a step that was taken somewhere other than at the cursor."""
        if self.view:
            self.view = self.review.view(self.view.sentence)
        for signal in self.moved, self.decided, self.taught:
            signal.emit()

    def go_to(self, sentence: int, offset: int = 0) -> None:
        """Put the cursor on the first gap from an offset on."""
        self.view = self.review.hold(sentence)
        self.route.visit(sentence)
        self.state.remember("review sentence", sentence)
        self.move(offset)

    def move(self, offset: int) -> None:
        assert self.view
        self.offset = next((gap.offset for gap in self.view.gaps if gap.offset >= offset), len(self.view.text))
        self.moved.emit()

    def show_edit(self, view: SentenceView) -> None:
        self.view = view
        self.moved.emit()
        self.decided.emit()

    def _begin(self, begun: tuple[Review, Waiting]) -> None:
        self._review, self.route.waiting = begun
        self.opening, last = None, self.state.recall("review sentence")
        if isinstance(last, int) and 0 <= last < len(self.review.sentences):
            self.go_to(last, self.offset if self.awaits_project else 0)
        else:
            self.go_to(next(iter(self.route.waiting.queue), 0))
        self.awaits_project = False
        self.state.remember("reviewing", True)
        self.state.layers_changed.emit()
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
        self._review = self.view = self.opening = self._job = None

    @property
    def _can_save(self) -> bool:
        return self.workspace.journal.is_saved

    def _in_project(self, action: Action) -> None:
        if self._can_save:
            action()
        else:
            self.awaits_project, self._base = True, self.review.base
            self._turns.pause(then=action)
            self.state.project_needed.emit(self._after_saving)

    def _after_saving(self) -> None:
        if not self._can_save:
            self.awaits_project = False
            self._turns.drop()
            self.state.announced.emit(_("Nothing was saved or decided: that takes a project."))
        elif not self.opening:
            self.open()
