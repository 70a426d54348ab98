"""Fills a cold kernel cache in a child process, since compiling holds the GIL and would freeze the window."""

import importlib
import multiprocessing
import threading
import time
from multiprocessing.process import BaseProcess

from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.workspace import warm_up


class Kernels:
    def __init__(self) -> None:
        self._child: BaseProcess | None = None
        self._ready: set[str] = set()
        self._loading = threading.Lock()

    def start(self) -> None:
        """Begin to compile whatever is not in the cache."""
        if cold := [stage for stage in warm_up.STAGES if not warm_up.is_warm(stage)]:
            child = multiprocessing.get_context("spawn").Process(target=_compile, args=(cold,), daemon=True)
            child.start()
            self._child = child

    def wait_for(self, stage: str, monitor: Monitor) -> None:
        """Block a worker until a stage can run. If the child has failed, the worker compiles for itself."""
        if stage in self._ready:
            return
        while self._child and self._child.is_alive() and not warm_up.is_warm(stage):
            monitor.part(0, 0, _("Preparing Kugiri for this computer (first start only)"))
            time.sleep(0.05)
        with self._loading:  # numba's modules import one another in circles, which two threads cannot enter at once.
            importlib.import_module(f"kugiri.workspace.{stage}")
        self._ready.add(stage)

    def stop(self) -> None:
        if self._child:
            self._child.terminate()
            self._child.join()


def _compile(stages: list[str]) -> None:
    for stage in stages:
        warm_up.warm_up(stage)
