"""The options of every command that reads a corpus."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from kugiri.formats.settings import ReadSettings
from kugiri.messages import _
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings

if TYPE_CHECKING:
    from kugiri.workspace.workspace import Workspace


def add_sources(parser: argparse.ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("sources", nargs=nargs, type=Path, metavar="SOURCE", help=_("A project, or files and folders."))
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        type=_condition,
        metavar="COLUMN=VALUE",
        help=_("Use only the documents with this value. Repeat it for more values or more columns."),
    )
    add_settings(parser, ReadSettings, _("reading"))


def add_match_case(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--match-case", action="store_true", help=_("Tell capital and small letters apart."))


def conditions(options: argparse.Namespace) -> dict[str, list[str]]:
    """Return the values that `--where` allows in each column."""
    allowed: dict[str, list[str]] = {}
    for column, value in options.where:
        allowed.setdefault(column, []).append(value)
    return allowed


def open_sources(options: argparse.Namespace, console: Console) -> "Workspace":
    """Open the sources under the filter. Files that fail are named, and the command goes on with the rest."""
    from kugiri.workspace.workspace import Workspace

    workspace = Workspace.open(options.sources, ReadSettings.from_mapping(vars(options)), console.monitor)
    if workspace.reading:
        for note in workspace.reading.notes:
            console.note(note)
        for failure in workspace.reading.failures:
            console.fail(failure)
    for problem in workspace.project.problems if workspace.project else []:
        console.note(str(problem))
    return workspace.where(conditions(options)).folding_case(not vars(options).get("match_case"))


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(_("write {text} as COLUMN=VALUE").format(text=text))
    return column, value
