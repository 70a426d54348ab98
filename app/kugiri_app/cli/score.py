"""`kugiri score`."""

import argparse
from pathlib import Path

import kugiri
from kugiri.messages import N_, _
from kugiri_app.cli.console import Console
from kugiri_app.cli.results import add_out, emit

NAME = "score"
SUMMARY = N_("Score a prediction against gold. Each file is segmented text or CoNLL-U.")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=["words", "tags"], help=_("What to score."))
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("predicted", type=Path, metavar="PREDICTED")
    parser.add_argument("--encoding", default="", help=_("The encoding of both files. By default it is detected."))
    tags = parser.add_argument_group(_("tags"))
    tags.add_argument(
        "--column", default="", help=_("The gold column: XPOS or UPOS. By default XPOS, if it is filled.")
    )
    tags.add_argument("--top-level", action="store_true", help=_("Cut each tag at its first hyphen."))
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    files, reading = (options.gold, options.predicted), {"encoding": options.encoding, "monitor": console.monitor}
    if options.kind == "words":
        scores = kugiri.score_files(*files, **reading)
    else:
        scores = kugiri.score_tag_files(*files, column=options.column, top_level=options.top_level, **reading)
    emit(scores.table(), options, console)
