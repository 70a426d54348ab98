"""Opens the manual that comes with an installer."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from kugiri.errors import InputError
from kugiri_resources import MANUAL


def open_manual() -> None:
    """Show the manual in the user's browser, or raise an `InputError` that says where to read it."""
    if not MANUAL.is_file():
        raise InputError("Only Kugiri's installers come with the manual. In its source, read the folder “docs”.")
    with _system_libraries():
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(MANUAL)):
            raise InputError("No browser could be started. The manual is {file}.", file=MANUAL)


@contextmanager
def _system_libraries() -> Iterator[None]:
    """PyInstaller points the loader at the bundle's libraries, and a browser that inherited them might not start."""
    ours = os.environ.get("LD_LIBRARY_PATH", "")
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield
    finally:
        os.environ["LD_LIBRARY_PATH"] = ours
