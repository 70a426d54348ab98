"""`project.sqlite`: its tables, its version, and transactions on it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.project.bundle import DAMAGE, Newer
from kugiri.project.folder import DATABASE, unwritable

VERSION = 1
APPLICATION_ID = int.from_bytes(b"KGRI")

_PATIENCE_SECONDS = 120
_SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE documents (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    revision TEXT NOT NULL,
    place INTEGER NOT NULL,
    current INTEGER NOT NULL,
    path TEXT NOT NULL,
    relative_path TEXT NOT NULL,
    member TEXT NOT NULL,
    origin TEXT NOT NULL,
    digest TEXT NOT NULL,
    reading TEXT NOT NULL,
    positions INTEGER NOT NULL,
    documents BLOB NOT NULL,
    words BLOB
);
CREATE INDEX sources_by_place ON sources (place);
CREATE INDEX sources_by_revision ON sources (revision);
CREATE TABLE layers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, saved TEXT NOT NULL, tokens BLOB);
CREATE TABLE runs (
    layer INTEGER PRIMARY KEY REFERENCES layers,
    files INTEGER NOT NULL,
    settings TEXT NOT NULL,
    curves TEXT NOT NULL,
    documents TEXT NOT NULL
);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    who TEXT NOT NULL,
    time TEXT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    shown TEXT NOT NULL,
    merge TEXT NOT NULL
);
CREATE TABLE decisions (
    step INTEGER NOT NULL REFERENCES steps,
    who TEXT NOT NULL,
    role TEXT NOT NULL,
    document INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE TABLE review_settings (id INTEGER PRIMARY KEY, key TEXT NOT NULL, value TEXT NOT NULL);
COMMIT;
"""


def create_database(folder: Path) -> None:
    with _connection(folder, "rwc") as database:
        database.executescript(_SCHEMA)


@contextmanager
def transaction(folder: Path, monitor: Monitor, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """Yield a connection that sees one state of the project. What it writes is saved whole, or not at all.

    A connection lasts one transaction, so any thread may have one, and an idle window holds no lock.
    """
    with _connection(folder, "rw") as database:
        _begin(database, write, monitor)
        _check_version(database, folder)
        yield database
        monitor.check()
        database.commit()


def copy_database(database: sqlite3.Connection, folder: Path, monitor: Monitor) -> None:
    with _connection(folder, "rwc") as copy:
        database.backup(
            copy, pages=1000, progress=lambda _status, left, total: monitor.progress(1 - left / max(total, 1))
        )


def utf8(text: str) -> bytearray:
    """Return what to bind to `CAST(? AS TEXT)`. `sqlite3` itself refuses a string with a lone surrogate."""
    return bytearray(text, "utf-8", "surrogatepass")


def sqlite_uri(file: PurePath) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes in the path."""
    uri = file.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


@contextmanager
def _connection(folder: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        file = folder / DATABASE
        if mode == "rw" and folder.exists() and (file.is_symlink() or not file.is_file()):
            raise damaged(folder)
        address = f"{sqlite_uri(file)}?mode={mode}"
        with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=0.05)) as database:
            database.text_factory = lambda data: data.decode("utf-8", "surrogatepass")
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except sqlite3.Error as error:
        raise _explained(error, folder) from error
    except OSError as error:
        raise _inaccessible(folder) from error
    except Newer:
        raise InputError("{file} was saved by a newer Kugiri. Update Kugiri to open it.", file=folder.name) from None
    except DAMAGE as error:
        raise damaged(folder) from error


def _begin(database: sqlite3.Connection, write: bool, monitor: Monitor) -> None:
    """Take the only lock that the transaction needs. SQLite's own waiting could not be cancelled."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        monitor.check()
        try:
            database.executescript(
                "PRAGMA synchronous = EXTRA; BEGIN EXCLUSIVE" if write else "BEGIN; PRAGMA schema_version"
            )
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            database.rollback()


def _check_version(database: sqlite3.Connection, folder: Path) -> None:
    """A later format's migrations belong here: after the refusal of newer ones, and before any table is read."""
    [version] = database.execute("PRAGMA user_version").fetchone()
    [application] = database.execute("PRAGMA application_id").fetchone()
    if version > VERSION:
        raise Newer
    if (application, version) != (APPLICATION_ID, VERSION):
        raise damaged(folder)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(error: sqlite3.Error, folder: Path) -> InputError:
    match _code(error):
        case sqlite3.SQLITE_BUSY:
            return InputError(
                "Another program is busy with the project {project}. Try again when it has finished.",
                project=folder.name,
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY:
            return unwritable(folder, error)
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return _inaccessible(folder)
        case sqlite3.SQLITE_TOOBIG:
            return InputError(
                "A document or layer is larger than the 1,000 MB that {project} can hold in one piece. Split it.",
                project=folder.name,
            )
    return damaged(folder)


def _inaccessible(folder: Path) -> InputError:
    return InputError(
        "The project {project} cannot be opened. Check that it is still there and that you may use it.",
        project=folder.name,
    )


def damaged(folder: Path) -> InputError:
    return InputError(
        "{project} is damaged, or is not a Kugiri project. Restore it from a copy, or import its files into a new one.",
        project=folder.name,
    )
