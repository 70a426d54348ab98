"""Collects garbage on the window's thread only.

Python collects on whichever thread happens to allocate, and a widget that a worker deletes crashes Qt.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 500
_YOUNG_GENERATIONS = 1


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(lambda: gc.collect(_YOUNG_GENERATIONS))
        self._timer.start()

    def collect_all(self) -> None:
        """This takes too long to do often, so it waits for a corpus to be let go of."""
        gc.collect()

    def stop(self) -> None:
        """Call this once no worker is running."""
        self._timer.stop()
        gc.enable()
