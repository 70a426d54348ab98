"""Refuses a job that the computer's memory would not hold, before any of it is done."""

import weakref
from typing import Protocol

from kugiri.errors import InputError

_TRIFLE = 1 << 28


class Spare(Protocol):
    def shed(self) -> None:
        """Let go of what can be computed again."""


spares = weakref.WeakSet[Spare]()


def available_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def require_memory(needed: float, job: str) -> None:
    """`needed` is in bytes, beyond what the process holds already. `job` is a translated title, such as "Indexing"."""
    if needed <= _TRIFLE or needed <= available_memory():
        return
    for spare in list(spares):
        spare.shed()
    if needed > (available := available_memory()):
        raise InputError(
            "{job}: this needs about {needed} GB of memory, and {available} GB is free. "
            "Close other programs, or use fewer documents.",
            job=job,
            needed=f"{needed / 1e9:.1f}",
            available=f"{available / 1e9:.1f}",
        )
