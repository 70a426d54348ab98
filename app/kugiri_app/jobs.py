"""Work on other threads. Each job has a thread of its own, so a search never queues behind training."""

import threading
import time
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from kugiri.errors import Cancelled, InputError
from kugiri.messages import N_, _
from kugiri.monitor import Monitor

_Result = TypeVar("_Result")
Work = Callable[[Monitor], _Result]
"""What a worker runs. It touches no widget."""


class Status(Enum):
    RUNNING = N_("Running")
    DONE = N_("Done")
    CANCELLED = N_("Cancelled")
    FAILED = N_("Failed")


class Job:
    """One piece of work. The window polls its progress, so no engine loop can flood the event queue."""

    def __init__(
        self, title: str, done: Callable[[Any], object], stopped: Callable[["Job"], object] | None, listed: bool
    ) -> None:
        self.title = title
        self.listed = listed
        """Whether the user asked for it by name. Others serve a view, and show only while they are slow."""
        self.monitor = Monitor(self._note_progress)
        self.status = Status.RUNNING
        self.fraction, self.step = 0.0, ""
        self.error: Exception | None = None
        self.returned = threading.Event()
        """Set by the worker as soon as the work is over, for other workers to wait on."""
        self._done, self._stopped = done, stopped
        self._began, self._ended = time.monotonic(), 0.0
        self._wanted = True

    @property
    def seconds(self) -> float:
        return (self._ended or time.monotonic()) - self._began

    @property
    def outcome(self) -> str:
        """Why there is no result, as a sentence."""
        return str(self.error) if self.status is Status.FAILED else _("The job was cancelled.")

    def cancel(self) -> None:
        self.monitor.cancel()

    def abandon(self) -> None:
        """Cancel, and drop whatever comes of the job."""
        self._wanted = False
        self.cancel()

    def land(self, result: object) -> bool:
        """Tell whoever started the job how it went. Return whether they asked to hear of a failure."""
        self._ended = time.monotonic()
        done, stopped = self._done, self._stopped
        self._done, self._stopped = _ignore, None  # The list of past jobs is not to keep a corpus alive.
        if not self._wanted or isinstance(self.error, Cancelled):
            self.status = Status.CANCELLED
        else:
            self.status = Status.FAILED if self.error else Status.DONE
        if self.status is Status.DONE:
            done(result)
        elif self._wanted and stopped:
            stopped(self)
        return stopped is not None

    def _note_progress(self, fraction: float, step: str) -> None:
        self.fraction, self.step = fraction, step


class Jobs(QObject):
    """Starts jobs, and hands each result back on the window's thread."""

    started = Signal(object)
    ended = Signal(object)
    failed = Signal(object)
    """An exception that the user must hear of."""
    _returned = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads: dict[Job, threading.Thread] = {}
        self._closed = False
        self._returned.connect(self._land, Qt.ConnectionType.QueuedConnection)

    @property
    def running(self) -> list[Job]:
        return list(self._threads)

    def start(
        self,
        title: str,
        work: Work[_Result],
        done: Callable[[_Result], object] | None = None,
        stopped: Callable[[Job], object] | None = None,
        *,
        listed: bool = False,
    ) -> Job:
        """Run `work`, then call `done` with its result, or `stopped` if it was cancelled or failed.

        Whoever gives `stopped` shows the cause of bad input there.
        """
        job = Job(title, done or _ignore, stopped, listed)
        if not self._closed:
            self._threads[job] = threading.Thread(target=self._run, args=(job, work), name="kugiri-job")
            self._threads[job].start()
            self.started.emit(job)
        return job

    def close(self) -> None:
        """Stop every job and wait for it, so that none is cut off while it writes."""
        self._closed = True
        for job in self._threads:
            job.abandon()
        for thread in self._threads.values():
            thread.join()

    def _run(self, job: Job, work: Work[Any]) -> None:
        result = None
        try:
            result = work(job.monitor)
        except MemoryError:
            job.error = InputError("There is not enough memory for this job. Close other programs or open fewer files.")
        except Exception as error:
            job.error = error
        job.returned.set()
        self._returned.emit(job, result)

    def _land(self, job: Job, result: object) -> None:
        self._threads.pop(job).join()
        try:
            heard = job.land(result)
        finally:
            self.ended.emit(job)
        if job.status is Status.FAILED and not (heard and isinstance(job.error, InputError)):
            self.failed.emit(job.error)


class Latest:
    """A series of jobs in which each supersedes the one before, so that a stale result never lands."""

    def __init__(self, jobs: Jobs, title: str) -> None:
        self._jobs, self._title = jobs, title
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None and self._job.status is Status.RUNNING

    def start(
        self, work: Work[_Result], done: Callable[[_Result], object], stopped: Callable[[Job], object] | None = None
    ) -> None:
        self.abandon()
        self._job = self._jobs.start(self._title, work, done, stopped)

    def abandon(self) -> None:
        if self._job:
            self._job.abandon()
        self._job = None


def _ignore(result: object) -> None:
    pass
