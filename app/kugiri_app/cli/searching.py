"""What the commands that search share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.searching.settings import ALL, PolaritySettings, SearchSettings
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings, phrase
from kugiri_app.cli.sources import add_layer, add_match_case, named_layer, refuse_overwriting

if TYPE_CHECKING:
    from kugiri.workspace.workspace import Workspace


def add_search(parser: argparse.ArgumentParser) -> None:
    help = _("Leave out the hits that lie inside this string. Repeat it for more.")
    parser.add_argument("--exclude", action="append", default=[], type=phrase, metavar="P", help=help)
    add_match_case(parser)
    add_layer(parser)
    add_settings(parser, SearchSettings, _("search"))
    add_negation(parser)


def add_negation(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, PolaritySettings, _("negation"))
    help = _("Find negation with this model, which “kugiri negation” saved. By default a project's own is used.")
    parser.add_argument("--negation-model", type=Path, metavar="FILE", help=help)


def negation_options(options: argparse.Namespace) -> dict[str, Any]:
    from kugiri.project.models import load_model

    refuse_overwriting([options.out], [options.negation_model])
    negation = PolaritySettings(negation=options.negation).negation
    return {"negation": negation, "negation_model": options.negation_model and load_model(options.negation_model)}


def search_options(workspace: "Workspace", options: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of `kugiri.search`."""
    layer = named_layer(workspace, options.layer) if options.layer else None
    if options.negation_model and options.negation == ALL:
        raise InputError("--negation-model alone changes nothing. Add --negation affirmed or --negation negated.")
    how = {"mode": options.mode, "time_limit": options.time_limit, "exclude": options.exclude, "layer": layer}
    return how | negation_options(options) | {"tell": Console().note}
