"""Columns of numbers that grow at their end, in memory or, where they would crowd it, in files with no name."""

import io
import mmap
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

import numpy as np

from kugiri.arrays import Ints
from kugiri.errors import InputError
from kugiri.kernel_cache import cache_folder


class Shelf:
    def __init__(self, files: list[IO[bytes]]) -> None:
        self._files = files

    def append(self, columns: Ints) -> None:
        for file, column in zip(self._files, columns, strict=True):
            file.write(np.ascontiguousarray(column).data)

    def columns(self) -> list[Ints]:
        """Return the columns, which outlive the shelf. Those on disk take memory only where they are read."""
        return [np.frombuffer(_contents(file), np.int32) for file in self._files]


@contextmanager
def shelf(column_count: int, *, on_disk: bool) -> Iterator[Shelf]:
    if not on_disk:
        yield Shelf([io.BytesIO() for _column in range(column_count)])
        return
    folder = cache_folder() or tempfile.gettempdir()  # The system's own may be held in memory.
    try:
        with ExitStack() as files:
            yield Shelf([files.enter_context(tempfile.TemporaryFile(dir=folder)) for _column in range(column_count)])
    except OSError as error:
        raise InputError(
            "A table this large is kept in {folder}, which cannot be written ({reason}). Free some space there.",
            folder=folder,
            reason=error.strerror,
        ) from error


def _contents(file: IO[bytes]) -> memoryview | mmap.mmap | bytearray:
    if isinstance(file, io.BytesIO):
        return file.getbuffer()
    file.flush()
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) if file.tell() else bytearray()
