"""`kugiri kwic`."""

import argparse

import kugiri
from kugiri.messages import N_, _
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import natural_number, phrase
from kugiri_app.cli.results import add_out, emit
from kugiri_app.cli.sources import add_match_case, add_sources, open_sources

NAME = "kwic"
SUMMARY = N_("Show every occurrence of a string in its context.")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--phrase", required=True, type=phrase, metavar="P", help=_("The string to find."))
    parser.add_argument(
        "--sort",
        choices=["document", "left", "right"],
        default="document",
        help=_("Keep the text's order, or sort by the context on one side, read outwards from the match."),
    )
    help = _("Characters to show on each side. (default: 40)")
    parser.add_argument("--context", type=natural_number, default=40, metavar="N", help=help)
    add_match_case(parser)
    add_sources(parser)
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    hits = kugiri.search(open_sources(options, console), options.phrase, console.monitor)
    emit(hits.concordance(options.context).sorted_by(options.sort), options, console)
