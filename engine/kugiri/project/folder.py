"""The folder of a project: telling one, making one, and writing only inside it."""

import errno
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kugiri.errors import InputError
from kugiri.formats.atomic import sync_folder

SUFFIX = ".kugiri"
DATABASE = "project.sqlite"

_ABANDONED_SECONDS = 3600


def is_project(path: str | os.PathLike[str]) -> bool:
    """Tell whether a path is a project's folder, whether or not the project is sound."""
    named = Path(path).suffix.lower() == SUFFIX and os.path.isdir(path)  # noqa: PTH112 (which never raises)
    return os.path.lexists(Path(path, DATABASE)) or (named and not _is_empty(Path(path)))


def absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolving would rename a link)


def own(folder: Path, *names: str) -> Path:
    """Return a path inside a project. Projects are exchanged, so a link, which could lead anywhere, is refused."""
    for name in names:
        folder /= name
        if folder.is_symlink():
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(folder))
    return folder


def check_vacant(folder: Path) -> None:
    """Refuse a place where no new project can be."""
    if folder.suffix.lower() != SUFFIX:
        raise InputError("The name of a project ends in .kugiri, as in {name}.", name=folder.stem + SUFFIX)
    if not os.path.isdir(folder.parent):  # noqa: PTH112
        raise InputError("There is no folder {folder}. Make it, or choose another place.", folder=folder.parent)
    if os.path.lexists(folder) and not _is_empty(folder):
        raise InputError("{file} exists already. Choose another name for the new project.", file=folder)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder that becomes `folder` once the block has ended well."""
    check_vacant(folder)
    sweep(folder.parent, f".*{SUFFIX}-partial")
    draft = folder.parent / f".{os.urandom(6).hex()}{SUFFIX}-partial" / folder.name
    try:
        draft.mkdir(parents=True)
        yield draft
        with suppress(FileNotFoundError):
            folder.rmdir()
        draft.rename(folder)
        sync_folder(folder.parent)
    except OSError as error:
        raise unwritable(folder, error.strerror) from error
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def write_expendable(folder: Path, names: Iterable[str], pieces: Iterable[bytes | memoryview]) -> Path | None:
    """Replace a file that the project can do without, and return it if that worked. This never waits for the disk."""
    *parents, name = names
    with suppress(OSError):
        parent = own(folder, *parents)
        if parents:
            parent.mkdir(exist_ok=True)
        sweep(parent)
        temporary = parent / f".{os.urandom(6).hex()}.partial"
        try:
            with temporary.open("xb") as stream:
                stream.writelines(pieces)
            return temporary.replace(parent / name)
        finally:
            temporary.unlink(missing_ok=True)
    return None


def sweep(folder: Path, pattern: str = ".*.partial") -> None:
    """Remove what killed processes left half written. Anything recent may belong to a live one."""
    with suppress(OSError):
        for path in folder.glob(pattern):
            if all(time.time() - part.lstat().st_mtime > _ABANDONED_SECONDS for part in [path, *path.rglob("*")]):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def unwritable(folder: Path, reason: object) -> InputError:
    return InputError(
        "The project {project} cannot be written ({reason}), and is as it was. "
        "Free some space, or save it in another place.",
        project=folder.name,
        reason=reason,
    )


def _is_empty(folder: Path) -> bool:
    try:
        return not any(folder.iterdir())
    except OSError:
        return False
