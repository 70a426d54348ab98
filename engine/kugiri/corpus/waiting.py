"""Waiting for another thread's work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kugiri.monitor import Monitor


@contextmanager
def holding(lock: threading.Lock, monitor: Monitor) -> Iterator[None]:
    while not lock.acquire(timeout=0.05):  # waiting for another thread can be cancelled too
        monitor.check()
    try:
        yield
    finally:
        lock.release()
