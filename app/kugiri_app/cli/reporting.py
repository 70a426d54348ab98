"""`--to-report`, which adds a command's table to its project's report."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from kugiri.errors import InputError
from kugiri.messages import _

if TYPE_CHECKING:
    from kugiri.table import Table
    from kugiri.workspace.workspace import Workspace

_NOT_SETTINGS = {"run", "defaults", "sources", "where", "out", "to_report", "workspace"}


def add_to_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to-report", metavar="TITLE", help=_("Also add the table to the project's report."))


def offer_workspace(workspace: "Workspace", options: argparse.Namespace) -> None:
    """Note where the table is to go, and refuse before the work what could not be kept after it."""
    if vars(options).get("to_report") is not None:
        if not workspace.journal.is_saved:
            raise InputError("--to-report needs a project that can be written. Make one with “kugiri import”.")
        options.workspace = workspace


def report_table(table: "Table", options: argparse.Namespace) -> None:
    if vars(options).get("to_report") is None:
        return
    from kugiri.workspace.reports import Report, layer_basis

    if not (workspace := vars(options).get("workspace")):
        raise InputError("--to-report needs a project that can be written. Make one with “kugiri import”.")
    given = {name: value for name, value in vars(options).items() if name not in _NOT_SETTINGS}
    flags = " ".join(word for name, value in given.items() for word in _flags(name, value))
    words = layer_basis(workspace, given["layer"] or "".join(list(workspace.runs)[-1:])) if "layer" in given else {}
    Report(workspace).add(table, options.to_report, basis=words | {_("Options"): flags})


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if isinstance(value, list):
        return [word for each in value for word in _flags(name, each)]
    if isinstance(value, bool):
        return [flag] * value
    return [] if value is None or value == "" else [flag, value.name if isinstance(value, Path) else str(value)]
