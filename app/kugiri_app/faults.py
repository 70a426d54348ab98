"""The account of an unexpected error, which tells where in the code it arose and nothing of the user's data."""

import contextlib
import platform
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from PySide6.QtCore import qVersion

LONGEST_LOG = 200_000
"""In bytes. The oldest entries make way."""
_MOST_FRAMES = 60


def log_file() -> Path:
    return platformdirs.user_log_path("kugiri", appauthor=False) / "errors.log"


def versions() -> str:
    from importlib.metadata import version

    system = f"{platform.system()} {platform.machine()}"
    return f"Kugiri {version('kugiri')} (Python {platform.python_version()}, Qt {qVersion()}, {system})"


def account(error: BaseException) -> str:
    """Return the kinds of an error and its causes, with their modules and lines.

    Messages and notes are left out, since they quote values, and so are paths, since they name the user.
    """
    return "\n".join([versions(), *(line for each in _with_causes(error, []) for line in _lines(each))])


def log(details: str) -> None:
    file, entry = log_file(), f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} {details}\n".encode()
    with contextlib.suppress(OSError):  # A full disk may be the very cause, and the dialog has the details.
        file.parent.mkdir(parents=True, exist_ok=True)
        whole = (file.read_bytes() if file.exists() else b"") + entry
        file.write_bytes(whole[-LONGEST_LOG:].partition(b"\n\n")[2] if len(whole) > LONGEST_LOG else whole)


def _with_causes(error: BaseException | None, found: list[BaseException]) -> list[BaseException]:
    if error is not None and error not in found:
        found.append(error)
        for cause in error.__cause__, error.__context__, *getattr(error, "exceptions", ()):
            _with_causes(cause, found)
    return found


def _lines(error: BaseException) -> Iterator[str]:
    number = f" {error.errno}" if isinstance(error, OSError) and isinstance(error.errno, int) else ""
    yield f"{type(error).__module__}.{type(error).__qualname__}{number}".removeprefix("builtins.")
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_MOST_FRAMES:]:
        yield f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
