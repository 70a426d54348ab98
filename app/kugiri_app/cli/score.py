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
    parser.add_argument("kind", choices=["words"], help=_("What to score."))
    parser.add_argument("gold", type=Path, metavar="GOLD")
    parser.add_argument("predicted", type=Path, metavar="PREDICTED")
    parser.add_argument("--encoding", default="", help=_("The encoding of both files. By default it is detected."))
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    scores = kugiri.score_files(options.gold, options.predicted, encoding=options.encoding, monitor=console.monitor)
    emit(scores.table(), options, console)
