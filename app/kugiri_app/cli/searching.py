"""What the commands that search share."""

import argparse
from typing import TYPE_CHECKING, Any

from kugiri.messages import _
from kugiri.searching.settings import SearchSettings
from kugiri_app.cli.options import add_settings, phrase
from kugiri_app.cli.sources import add_layer, add_match_case, named_layer

if TYPE_CHECKING:
    from kugiri.workspace.workspace import Workspace


def add_search(parser: argparse.ArgumentParser) -> None:
    help = _("Leave out the hits that lie inside this string. Repeat it for more.")
    parser.add_argument("--exclude", action="append", default=[], type=phrase, metavar="P", help=help)
    add_match_case(parser)
    add_layer(parser)
    add_settings(parser, SearchSettings, _("search"))


def search_options(workspace: "Workspace", options: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of `kugiri.search`."""
    layer = named_layer(workspace, options.layer) if options.layer else None
    return {"mode": options.mode, "time_limit": options.time_limit, "exclude": options.exclude, "layer": layer}
