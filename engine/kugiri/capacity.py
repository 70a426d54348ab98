"""Refuses a job that the computer's memory would not hold, before any of it is done."""

from kugiri.errors import InputError

_TRIFLE = 1 << 28


def available_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def require_memory(needed: float, job: str) -> None:
    """`needed` is in bytes, beyond what the process holds already. `job` is a translated title, such as "Indexing"."""
    if needed > _TRIFLE and needed > (available := available_memory()):
        raise InputError(
            "{job}: this needs about {needed} GB of memory, and {available} GB is free. "
            "Close other programs, or use fewer documents.",
            job=job,
            needed=f"{needed / 1e9:.1f}",
            available=f"{available / 1e9:.1f}",
        )
