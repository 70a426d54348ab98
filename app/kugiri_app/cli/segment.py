"""`kugiri segment`."""

import argparse
import dataclasses
import sys
from pathlib import Path

import kugiri
from kugiri.messages import N_, _
from kugiri.monitor import Monitor
from kugiri.segmentation.settings import SegmentationSettings
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings
from kugiri_app.cli.results import add_out, new_file
from kugiri_app.cli.sources import add_sources, open_sources

NAME = "segment"
SUMMARY = N_("Learn the words of a text, and print it with a space between them.")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="FILE", help=_("Cut with this saved model, and learn nothing."))
    parser.add_argument("--save-model", type=new_file, metavar="FILE", help=_("Save the learned model."))
    help = _("Score the result against this segmented text or CoNLL-U file, which is never learned from.")
    parser.add_argument("--score-against", type=Path, metavar="FILE", help=help)
    add_settings(parser, SegmentationSettings, _("learning"))
    add_sources(parser)
    add_out(parser, "layer")


def run(options: argparse.Namespace, console: Console) -> None:
    from kugiri.formats.export import print_layer

    settings = SegmentationSettings.from_mapping(vars(options))
    model = kugiri.load_model(options.model) if options.model else None
    workspace, reference = open_sources(options, console), None
    if options.score_against:
        reference, absent = kugiri.read_reference(workspace, options.score_against, monitor=console.monitor)
        if absent:
            template = _("{count} sentences of {file} are not in the corpus, and are not scored.")
            console.note(template.format(count=absent, file=options.score_against))

    learned = kugiri.segment(workspace, model=model, monitor=console.monitor, **dataclasses.asdict(settings))
    if options.save_model:
        kugiri.save_model(learned.model, options.save_model)
    if options.out:
        kugiri.export_words(workspace, learned.layer, options.out, console.monitor)
    else:
        console.clear()
        print_layer(workspace.corpus, learned.layer, sys.stdout, Monitor(), workspace.selected)
    if reference:
        words = kugiri.score(workspace, reference, learned.layer).words
        template = _("Word F1 {f1:.4f}, precision {precision:.4f}, recall {recall:.4f}.")
        console.note(template.format(f1=words.f1, precision=words.precision, recall=words.recall))
