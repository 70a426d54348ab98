"""The last result of each name, which every view of a workspace shares."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from kugiri import capacity
from kugiri.corpus.waiting import holding
from kugiri.monitor import Monitor

INDEX = "index"
"""The one result that stays when memory is short, since others are tied to it."""

_Result = TypeVar("_Result")


class Cached:
    def __init__(self) -> None:
        self._results: dict[str, tuple[Hashable, Any]] = {}
        self._locks: dict[str, threading.Lock] = {}
        capacity.spares.add(self)

    def once(self, name: str, key: Hashable, compute: Callable[[], _Result], monitor: Monitor) -> _Result:
        """Return the result if it has this key, and else compute it. Another thread that asks meanwhile waits."""
        with holding(self._locks.setdefault(name, threading.Lock()), monitor):
            if not (kept := self._results.get(name)) or kept[0] != key:
                kept = None  # The old one's memory is free before the new one takes any.
                self._results.pop(name, None)
                kept = self._results[name] = key, compute()
            return kept[1]

    def shed(self) -> None:
        for name in list(self._results):
            if name != INDEX:
                self._results.pop(name, None)
