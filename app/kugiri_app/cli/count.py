"""`kugiri count`."""

import argparse

import kugiri
from kugiri.errors import InputError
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
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--by-document", action="store_true", help=_("List its count in each document."))
    instead.add_argument("--extend", choices=["left", "right"], help=_("List the ways it goes on to one side."))
    add_match_case(parser)
    add_sources(parser)
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    in_detail = options.by_document or options.extend
    if in_detail and len(options.phrase) > 1:
        raise InputError("--by-document and --extend describe one phrase. Give --phrase once.")
    workspace = open_sources(options, console)
    if in_detail:
        hits = kugiri.search(workspace, options.phrase[0], console.monitor)
        table = hits.extensions(options.extend) if options.extend else hits.by_document()
    else:
        table = kugiri.count(workspace, options.phrase, console.monitor)
    emit(table, options, console)
