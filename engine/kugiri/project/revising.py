"""Renaming and deleting what a project has saved."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.project.bundle import to_json
from kugiri.project.cache import discard
from kugiri.project.database import transaction, utf8
from kugiri.project.results import layer_names, run_paths

_NAMED = "SELECT id FROM layers WHERE name = CAST(? AS TEXT)"


def rename_result(project: Path, name: str, new_name: str, monitor: Monitor) -> None:
    with transaction(project, monitor, write=True) as database:
        _check_present(database, name)
        if new_name in layer_names(database):
            raise InputError("There is already a layer {name}. Choose another name.", name=new_name)
        database.execute(
            f"UPDATE layers SET name = CAST(? AS TEXT) WHERE id IN ({_NAMED})", [utf8(new_name), utf8(name)]
        )


def delete_result(project: Path, name: str, monitor: Monitor) -> None:
    """Delete the rows, and only then the files: a kill in between leaves files that nothing reads."""
    with transaction(project, monitor, write=True) as database:
        runs = database.execute(f"SELECT files FROM runs WHERE layer IN ({_NAMED})", [utf8(name)]).fetchall()
        database.execute(f"DELETE FROM runs WHERE layer IN ({_NAMED})", [utf8(name)])
        database.execute(f"DELETE FROM layers WHERE id IN ({_NAMED})", [utf8(name)])
    for [files] in runs:
        for path in run_paths(project, files):
            with suppress(OSError):
                path.unlink()
            discard(project, path.name)


def delete_replaced(project: Path, name: str) -> None:
    """Delete all but the last of the added layers of a name."""
    with transaction(project, Monitor(), write=True) as database:
        database.execute(
            f"DELETE FROM layers WHERE tokens NOTNULL AND id IN ({_NAMED}) AND id < ({_NAMED} ORDER BY id DESC)",
            [utf8(name), utf8(name)],
        )


def add_to_settings(project: Path, name: str, values: Mapping[str, Any], monitor: Monitor) -> None:
    """Record more about a run, without writing its files again."""
    with transaction(project, monitor, write=True) as database:
        _check_present(database, name)
        runs = database.execute(f"SELECT layer, settings FROM runs WHERE layer IN ({_NAMED})", [utf8(name)])
        for layer, settings in runs.fetchall():
            merged = to_json({**json.loads(settings), **values})
            database.execute("UPDATE runs SET settings = CAST(? AS TEXT) WHERE layer = ?", [merged, layer])


def _check_present(database: Connection, name: str) -> None:
    if name not in layer_names(database):
        raise InputError("Another program has renamed or deleted the layer {name}. Open the project again.", name=name)
