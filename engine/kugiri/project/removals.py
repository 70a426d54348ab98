"""Which documents have been taken out of a project's corpus. Their texts stay, and restoring them adds a row too."""

from sqlite3 import Connection

import numpy as np

from kugiri.arrays import Ints, distinct
from kugiri.project.bundle import Bundle, from_bytes, to_bytes
from kugiri.project.labels import ints

_TABLE = """
CREATE TABLE IF NOT EXISTS removals (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    time TEXT NOT NULL,
    restores INTEGER NOT NULL,
    documents BLOB NOT NULL
)
"""
"""A project has it from its first removal on."""


def last_removal(database: Connection) -> str:
    """Return a random name for the present state of the removals."""
    if not _has_table(database):
        return ""
    return str(*database.execute("SELECT name FROM removals ORDER BY id DESC LIMIT 1").fetchone() or [""])


def removed_ids(database: Connection) -> Ints:
    """Return the ids in ascending order."""
    removed = np.empty(0, np.int32)
    rows = database.execute("SELECT restores, documents FROM removals ORDER BY id") if _has_table(database) else ()
    for restores, stored in rows:
        ids = ints(from_bytes(stored, "removal").arrays["ids"])
        removed = removed[~np.isin(removed, ids)] if restores else distinct(np.append(removed, ids))
    return removed


def append_removal(database: Connection, ids: Ints, *, restores: bool) -> None:
    database.execute(_TABLE)
    database.execute(
        "INSERT INTO removals VALUES (NULL, hex(randomblob(16)), strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?)",
        [restores, to_bytes(Bundle("removal", {}, {"ids": ids}))],
    )


def _has_table(database: Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = 'removals'").fetchone())
