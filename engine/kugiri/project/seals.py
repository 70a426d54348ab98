"""Remembers that a large cache file has been checked, so that opening a project need not read gigabytes.

A seal names this computer and the file as its file system knows it. Any write, copy or unpacking makes another file
of it, which is checked whole before a kernel sees it. So is a file that a crash may have kept from the disk.
"""

import json
import os
import platform
import time
from contextlib import suppress
from pathlib import Path

from kugiri.project.bundle import DAMAGE, to_json
from kugiri.project.folder import own, write_expendable

SMALLEST = 1 << 22
"""A smaller file is checked each time."""


def stamp(file: Path) -> list[object] | None:
    status = file.stat()
    if status.st_size < SMALLEST:
        return None
    return [platform.node(), status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def is_sealed(file: Path) -> bool:
    with suppress(OSError, *DAMAGE):
        if (now := stamp(file)) and (path := own(file.parent, f"{file.name}.seal")).is_file():
            seal = json.loads(path.read_bytes())
            up_since = time.time() - time.monotonic()
            return seal["stamp"] == now and (seal["flushed"] or up_since < file.stat().st_mtime)
    return False


def seal(file: Path, checked: list[object] | None, *, flush: bool) -> None:
    """`checked` is the file's stamp from before it was read. Flushing one that was just written would take seconds."""
    if not checked:
        return
    with suppress(OSError):
        if flush:
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
        content = to_json({"stamp": checked, "flushed": flush})
        write_expendable(file.parent.parent, [file.parent.name, f"{file.name}.seal"], [content])
