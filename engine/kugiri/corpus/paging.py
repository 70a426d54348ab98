"""Gives the system back memory that a finished step has left resident."""

import ctypes
import mmap
import sys

from kugiri.arrays import Array


def release(array: Array) -> None:
    """Drop the pages of the mapped file that an unchanged array lies in, if any. They return when they are read."""
    owner: object = array
    while owner is not None and not isinstance(owner, mmap.mmap):
        owner = getattr(owner, "base", None)
    if owner is not None and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def trim_heap() -> None:
    """The GNU C library keeps the memory of a million freed strings until it is asked for it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
