"""People's decisions and the set-up of their review, in `project.sqlite`. Rows are only ever added."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from kugiri.corpus.decisions import Step
from kugiri.monitor import Monitor
from kugiri.project.bundle import to_json
from kugiri.project.database import transaction, utf8
from kugiri.project.review_settings import check_setting
from kugiri.project.sources import check_descent

_TEXT = "CAST(? AS TEXT)"


class Log(NamedTuple):
    steps: Sequence[Step] = ()
    settings: Sequence[tuple[str, Any]] = ()
    """Keys with JSON values, oldest first."""


def read_log(database: Connection) -> Log:
    decisions = defaultdict(list)
    for step, *values in database.execute(
        "SELECT step, who, role, document, start, end, kind, value FROM decisions ORDER BY rowid"
    ):
        decisions[step].append(values)
    steps = database.execute("SELECT id, name, who, time, action, target, shown, merge FROM steps ORDER BY id")
    settings = database.execute("SELECT key, value FROM review_settings ORDER BY id")
    return Log(
        [Step.checked(fields, decisions[step]) for step, *fields in steps],
        [(key, check_setting(key, json.loads(value))) for key, value in settings],
    )


def append_log(project: Path, revision: str, log: Log, monitor: Monitor) -> None:
    """Add to the log in one transaction. `revision` is the state of the documents whose ids it names."""
    with transaction(project, monitor, write=True) as database:
        check_descent(database, project, revision)
        for step in log.steps:
            row = database.execute(f"INSERT INTO steps VALUES (NULL{f', {_TEXT}' * 7})", list(map(utf8, step.fields)))
            database.executemany(
                f"INSERT INTO decisions VALUES (?, {_TEXT}, ?, ?, ?, ?, ?, {_TEXT})",
                ((row.lastrowid, utf8(who), *middle, utf8(value)) for who, *middle, value in step.decisions),
            )
        database.executemany(
            f"INSERT INTO review_settings VALUES (NULL, ?, {_TEXT})",
            ((key, to_json(value)) for key, value in log.settings),
        )
