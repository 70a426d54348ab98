"""Standard error: progress, notes and failures. Standard output is left to results."""

import sys
from typing import TYPE_CHECKING, Self

from kugiri.errors import InputError
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from rich.progress import Progress

BAD_INPUT = 2


class Console:
    """Draws a progress bar if standard error is a terminal, and clears it before anything else is printed."""

    def __init__(self) -> None:
        self.failed = False
        self.monitor = Monitor(self._draw if sys.stderr and sys.stderr.isatty() else None)
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def note(self, message: str) -> None:
        self.clear()
        print(message, file=sys.stderr)

    def fail(self, error: InputError) -> None:
        """Report bad input. The command may go on, and will exit with status 2."""
        self.failed = True
        self.note(f"kugiri: {error}")

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _draw(self, fraction: float, step: str) -> None:
        if not self._bar:
            from rich import console, progress

            self._bar = progress.Progress(
                *progress.Progress.get_default_columns()[:-1],
                progress.TimeElapsedColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(step, total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=fraction, description=step)
