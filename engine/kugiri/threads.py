"""Runs kernels over pieces of a job on every core.

numba's own `parallel=True` aborts the process when two threads enter it, as the window's jobs would.
"""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from kugiri.monitor import Monitor

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")

_spared = ContextVar("spared", default=0)


def thread_count() -> int:
    """Return how many threads a job uses: `KUGIRI_THREADS`, or else every core that the process may use."""
    chosen = os.environ.get("KUGIRI_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def sparing_a_core() -> Iterator[None]:
    """Leave a core to other threads, for work that runs while somebody types."""
    token = _spared.set(1)
    try:
        yield
    finally:
        _spared.reset(token)


def in_parallel(
    work: Callable[[_Piece], _Result], pieces: Sequence[_Piece], monitor: Monitor, threads: int | None = None
) -> list[_Result]:
    """Return `work(piece)` for each piece, in order. Cancelling takes effect between pieces."""
    monitor.check()
    if len(pieces) == 1:
        return [work(pieces[0])]
    threads = threads or max(thread_count() - _spared.get(), 1)
    pool = ThreadPoolExecutor(threads)  # one for each call, so that a search never queues behind training
    try:
        results = []
        for result in pool.map(work, pieces) if threads > 1 else map(work, pieces):
            results.append(result)
            monitor.progress(len(results) / len(pieces))
        return results
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(length: int, size: int = 1 << 20) -> list[tuple[int, int]]:
    """Cut `range(length)` into half-open blocks. They never depend on the number of threads, so no result does."""
    return list(itertools.pairwise([*range(0, length, size), length]))


def over_blocks(
    work: Callable[[int, int], _Result], length: int, monitor: Monitor, size: int = 1 << 20
) -> list[_Result]:
    """Return `work(start, stop)` for each block of `range(length)`, computed in parallel."""
    return in_parallel(lambda block: work(*block), blocks(length, size), monitor)
