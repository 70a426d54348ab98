"""`kugiri count`."""

import argparse

import kugiri
from kugiri.messages import N_, _
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import phrase
from kugiri_app.cli.results import add_out, emit
from kugiri_app.cli.sources import add_match_case, add_sources, open_sources

NAME = "count"
SUMMARY = N_("Count any strings, and the documents that hold them.")


def add_options(parser: argparse.ArgumentParser) -> None:
    help = _("The string to count. Repeat it for more.")
    parser.add_argument("--phrase", action="append", required=True, type=phrase, metavar="P", help=help)
    add_match_case(parser)
    add_sources(parser)
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    emit(kugiri.count(open_sources(options, console), options.phrase, console.monitor), options, console)
