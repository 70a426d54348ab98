"""A monitor for a step that is repeated within a job, or that runs beside others."""

from kugiri.monitor import Monitor


class Relay(Monitor):
    """Stops when the job does, and passes on its progress if asked to, but never its curves."""

    def __init__(self, job: Monitor, *, progress: bool = True) -> None:
        super().__init__((lambda fraction, _step: job.progress(fraction)) if progress else None)
        self._job = job

    def check(self) -> None:
        self._job.check()
