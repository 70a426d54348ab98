"""`--cluster`, which runs a command shard by shard."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import kugiri
from kugiri.errors import InputError
from kugiri.formats.settings import ReadSettings
from kugiri.messages import _
from kugiri_app.cli.console import Console
from kugiri_app.cli.sources import conditions, refuse_overwriting, tell_of_opening

if TYPE_CHECKING:
    from kugiri.cluster.sharded import ShardedCorpus
    from kugiri.model import Model

SEARCHING = "phrase", "mode", "time_limit", "exclude", "match_case"

_ALWAYS = {"sources", "where", "cluster", "out", "run", "defaults"}


def add_cluster(parser: argparse.ArgumentParser) -> None:
    help = _("Work shard by shard on the Dask cluster with this scheduler or, with “local”, on this computer.")
    parser.add_argument("--cluster", metavar="ADDRESS", help=help)
    parser.set_defaults(defaults=parser.get_default)


@contextmanager
def sharded(
    options: argparse.Namespace, console: Console, *understood: str, variables: bool = False
) -> Iterator["ShardedCorpus"]:
    """Open the sources in shards. Beside those for reading, only the options that are `understood` may be given."""
    from kugiri.cluster.sharded import open_shards

    reading: dict[str, Any] = vars(ReadSettings.from_mapping(vars(options)))
    for name, value in vars(options).items():
        if name not in {*_ALWAYS, *reading, *understood} and value != options.defaults(name):
            raise InputError("--{option} cannot be used with --cluster. Leave one out.", option=name.replace("_", "-"))
    refuse_overwriting([options.out], [*options.sources, vars(options).get("model")])
    how: dict[str, Any] = reading | {"where": conditions(options), "fold_case": not vars(options).get("match_case")}
    with open_shards(
        *options.sources, cluster=options.cluster, variables=variables, monitor=console.monitor, **how
    ) as corpus:
        tell_of_opening(corpus.catalogue, console)
        if len(corpus.shards) == 1 and corpus.catalogue.reading:
            console.note(_("A file is never divided, so one worker does all. Give several files, or a project."))
        yield corpus


def search_of(options: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of `kugiri.search` that shards can take."""
    return {"mode": options.mode, "time_limit": options.time_limit, "exclude": options.exclude}


def saved_model(options: argparse.Namespace) -> "Model":
    if not options.model:
        raise InputError("A cluster learns nothing. Learn from a part with --save-model, and give that as --model.")
    return kugiri.load_model(options.model)


def emit_pieces(pieces: Iterable[str], options: argparse.Namespace, console: Console, *extensions: str) -> None:
    """Write the text of each shard as it comes."""
    from kugiri.formats.export import checked_extension, write_text

    if options.out:
        checked_extension(options.out, extensions)
        write_text(pieces, options.out)
        return
    for piece in pieces:
        console.clear()
        sys.stdout.write(piece)
