"""`kugiri words`."""

import argparse
import dataclasses
from pathlib import Path

import kugiri
from kugiri.messages import N_, _
from kugiri.workspace.word_settings import WordSettings
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings
from kugiri_app.cli.results import add_out, add_top, emit_ranked, new_file
from kugiri_app.cli.sources import add_match_case, add_sources, named_layer, open_sources

NAME = "words"
SUMMARY = N_("List the vocabulary, with each word's count as a word and as a substring.")


def add_options(parser: argparse.ArgumentParser) -> None:
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("--layer", metavar="NAME", help=_("List this layer's words. By default they are learned."))
    origin.add_argument("--model", type=Path, metavar="FILE", help=_("Cut with this saved model, and learn nothing."))
    origin.add_argument("--save-model", type=new_file, metavar="FILE", help=_("Save the learned model."))
    add_top(parser)
    add_match_case(parser)
    add_settings(parser, WordSettings, _("learning"))
    add_sources(parser)
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    settings = dataclasses.asdict(WordSettings.from_mapping(vars(options)))
    model = kugiri.load_model(options.model) if options.model else None
    workspace = open_sources(options, console)
    if options.layer:
        layer = named_layer(workspace, options.layer)
    else:
        learned = kugiri.segment(workspace, model=model, monitor=console.monitor, **settings)
        if options.save_model:
            kugiri.save_model(learned.model, options.save_model)
        layer = learned.layer
    emit_ranked(kugiri.vocabulary(workspace, layer, console.monitor).table(), "count", options, console)
