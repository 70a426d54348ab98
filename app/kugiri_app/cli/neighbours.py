"""`kugiri neighbours`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from kugiri.embeddings.settings import GEOMETRIES, MODEL_NAMES
from kugiri.errors import InputError
from kugiri.messages import N_, _
from kugiri_app.cli.console import Console
from kugiri_app.cli.embed import words_to_embed
from kugiri_app.cli.options import phrase
from kugiri_app.cli.results import add_out, add_top, emit
from kugiri_app.cli.sources import add_layer, add_match_case, add_sources, open_sources

if TYPE_CHECKING:
    from kugiri.embeddings.vectors import Vectors

NAME = "neighbours"
SUMMARY = N_("List the words nearest to a word, by a project's vectors, by a file of vectors, or by learning them.")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--word", type=phrase, required=True, help=_("The word whose neighbours are listed."))
    help = _("Use this saved model or word2vec file. It may also be given as the only SOURCE.")
    parser.add_argument("--model", type=Path, metavar="FILE", help=help)
    add_geometry(parser)
    add_layer(parser)
    add_match_case(parser)
    add_sources(parser, "*")
    add_top(parser)
    add_out(parser)


def add_geometry(parser: "argparse._ActionsContainer") -> None:
    help = _("The space of a word2vec file. By default it is poincare if all points lie inside the unit ball.")
    parser.add_argument("--geometry", choices=GEOMETRIES, default="", help=help)


def run(options: argparse.Namespace, console: Console) -> None:
    emit(_vectors(options, console).neighbours(options.word, options.top), options, console)


def _vectors(options: argparse.Namespace, console: Console) -> "Vectors":
    from kugiri.workspace import embeddings, vector_files

    only = options.sources[0] if len(options.sources) == 1 else None
    is_vectors = only and (only.name.lower().endswith((".vec", ".vec.gz")) or vector_files.is_model(only))
    if file := options.model or (is_vectors and only):
        reading = {"geometry": options.geometry, "encoding": options.encoding}
        return vector_files.read_vectors(file, monitor=console.monitor, **reading)
    if not options.sources:
        raise InputError("There are no vectors to search. Give a SOURCE, or a file with --model.")
    workspace, usual = open_sources(options, console), not (options.layer or options.where or options.match_case)
    if usual and (vectors := embeddings.kept_vectors(workspace)):
        if workspace.models.get(MODEL_NAMES["words"]).out_of_date:
            console.note(_("The vectors are out of date: they leave out the documents added or changed since."))
        return vectors
    return embeddings.embed(workspace, words_to_embed(workspace, options, console), keep=usual, monitor=console.monitor)
