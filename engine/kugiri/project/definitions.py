"""What analysts define in a project: variables, word groups, codes, labels and so on. Rows are only ever added."""

import json
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from kugiri.monitor import Monitor
from kugiri.project.bundle import require, to_json
from kugiri.project.database import transaction, utf8
from kugiri.project.sources import check_descent

_TABLE = """
CREATE TABLE IF NOT EXISTS definitions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    who TEXT NOT NULL,
    time TEXT NOT NULL,
    value TEXT NOT NULL
)
"""
"""A project has it from its first definition on."""


class Definition(NamedTuple):
    kind: str
    name: str
    who: str
    when: str
    value: Any
    """JSON. None deletes the name."""


def read_definitions(database: Connection) -> list[Definition]:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'definitions'").fetchone():
        return []
    rows = database.execute("SELECT kind, name, who, time, value FROM definitions ORDER BY id").fetchall()
    require(all(isinstance(field, str) for row in rows for field in row))
    return [Definition(kind, name, who, when, json.loads(value)) for kind, name, who, when, value in rows]


def append_definitions(project: Path, revision: str, definitions: Sequence[Definition], monitor: Monitor) -> None:
    """Add definitions in one transaction. `revision` is the state of the documents that they were made on."""
    with transaction(project, monitor, write=True) as database:
        check_descent(database, project, revision)
        database.execute(_TABLE)
        database.executemany(
            f"INSERT INTO definitions VALUES (NULL{', CAST(? AS TEXT)' * 5})",
            ((*map(utf8, fields), to_json(value)) for *fields, value in definitions),
        )
