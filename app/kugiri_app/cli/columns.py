"""What the commands that learn from annotated files share."""

import argparse
from typing import TYPE_CHECKING

from kugiri.messages import _
from kugiri_app.cli.console import Console
from kugiri_app.cli.sources import open_sources

if TYPE_CHECKING:
    from kugiri.workspace.workspace import Workspace


def add_other_encoding(parser: argparse.ArgumentParser) -> None:
    help = _("The encoding of those files and of the reference, if it is not detected. --encoding is for SOURCE.")
    parser.add_argument("--other-encoding", default="", metavar="ENCODING", help=help)


def open_columns_or_text(options: argparse.Namespace, console: Console) -> "Workspace":
    """CoNLL's columns and CoNLL-U often come as `.txt`, and need not name their format."""
    from kugiri.formats.span_files import holds_columns

    if not options.format and all(holds_columns(path, options.encoding, console.monitor) for path in options.sources):
        options.format = "conll"
    return open_sources(options, console)
