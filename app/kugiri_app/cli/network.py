"""`kugiri network`."""

import argparse
from dataclasses import asdict

from kugiri.collocations.settings import NetworkSettings, TopicFilter
from kugiri.messages import N_, _
from kugiri_app.cli.console import Console
from kugiri_app.cli.options import add_settings
from kugiri_app.cli.results import add_figure, add_out, emit, emit_figure
from kugiri_app.cli.sources import add_layer, add_match_case, add_sources, chosen_words, open_sources
from kugiri_app.cli.word_filters import add_node, add_word_filter, node, word_filter

NAME = "network"
SUMMARY = N_("Find the network of words that go together, with its communities.")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_node(parser, _("Take the words around this node, not the main words of the whole text."), required=False)
    parser.add_argument("--nodes", action="store_true", help=_("List the words and their communities, not the edges."))
    add_figure(parser, _("Also draw the network."))
    add_layer(parser)
    add_match_case(parser)
    add_settings(parser, NetworkSettings, _("network"))
    add_word_filter(parser, TopicFilter)
    add_sources(parser)
    add_out(parser)


def run(options: argparse.Namespace, console: Console) -> None:
    from kugiri.workspace.collocations import network

    asked = node(options) | asdict(NetworkSettings.from_mapping(vars(options))) | word_filter(options, TopicFilter)
    workspace = open_sources(options, console)
    found = network(workspace, layer=chosen_words(workspace, options, console), monitor=console.monitor, **asked)
    emit(found.nodes() if options.nodes else found.edges(), options, console)
    console.note(found.summary())
    if options.figure:
        emit_figure(found.figure(), options.figure)
