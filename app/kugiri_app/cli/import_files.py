"""`kugiri import`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import kugiri
from kugiri.formats.settings import ReadSettings
from kugiri.messages import N_, _, ngettext
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings
from kugiri_app.cli.results import new_file

if TYPE_CHECKING:
    from kugiri.workspace.workspace import Workspace

NAME = "import"
SUMMARY = N_("Make a project of files and folders, or add them to one.")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE", help=_("Files, folders and archives."))
    help = _("The project, which is made if it does not exist.")
    parser.add_argument("--into", required=True, type=Path, metavar="NAME.kugiri", help=help)
    help = _("Write a table that accounts for every file and row.")
    parser.add_argument("--report", type=new_file, metavar="FILE", help=help)
    add_extending(parser)
    add_settings(parser, ReadSettings, _("reading"))


def add_extending(parser: argparse.ArgumentParser) -> None:
    help = _("Cut the new documents with each layer's saved model, so that the layers stay up to date.")
    parser.add_argument("--extend-layers", action="store_true", help=help)


def run(options: argparse.Namespace, console: Console) -> None:
    from kugiri.workspace.projects import store_files

    imported = store_files(options.into, options.sources, ReadSettings.from_mapping(vars(options)), console.monitor)
    for note in imported.notes:
        console.note(note)
    for failure in imported.failures:
        console.fail(failure)
    template = ngettext(
        "{count} document was added to {project}.", "{count} documents were added to {project}.", imported.added
    )
    console.note(template.format(count=imported.added, project=options.into))
    if options.report:
        kugiri.export(imported.report(), options.report)
    if options.extend_layers:
        extend(kugiri.open(options.into), console)


def extend(workspace: "Workspace", console: Console) -> None:
    if names := kugiri.extend_layers(workspace, console.monitor):
        console.note(_("Now up to date: {names}.").format(names=", ".join(names)))
