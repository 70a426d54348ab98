"""The options of every command that hides some words."""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

import kugiri
from kugiri.lexicon.list_settings import WordFilter
from kugiri.messages import _
from kugiri_app.cli.options import add_settings
from kugiri_app.cli.sources import refuse_overwriting


def add_word_filter(parser: argparse.ArgumentParser, kind: type[WordFilter]) -> None:
    add_settings(parser, kind, _("which words"))
    help = _("Hide the words in this file, one a line. Repeat it for more files.")
    parser.add_argument("--stop-file", action="append", default=[], type=Path, metavar="FILE", help=help)


def word_filter(options: argparse.Namespace, kind: type[WordFilter]) -> dict[str, Any]:
    """Return the filter as arguments of the Python function."""
    refuse_overwriting([options.out], options.stop_file)
    stop_words = [word for path in options.stop_file for word in kugiri.read_word_list(path)]
    return dataclasses.asdict(kind.from_mapping(vars(options))) | {"stop_words": stop_words}
