"""Parses the command line and runs one command. Nothing here imports numba or Qt."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from kugiri.errors import InputError
from kugiri.messages import _
from kugiri_app.cli import (
    agreement,
    align,
    carry,
    classes,
    classify,
    codes,
    collocations,
    compress,
    count,
    differences,
    documents,
    draw_map,
    embed,
    groups,
    grow,
    import_files,
    kwic,
    layers,
    mark,
    merge,
    negation,
    neighbours,
    network,
    open_window,
    packets,
    parse,
    relations,
    remove,
    report,
    review,
    score,
    segment,
    self_test,
    similar,
    storage,
    substrings,
    summarize,
    translate,
    variables,
    words,
)
from kugiri_app.cli.console import BAD_INPUT, Console
from kugiri_app.cli.parser_words import translate_argparse

_COMMANDS = [
    open_window,
    import_files,
    remove,
    storage,
    documents,
    similar,
    variables,
    count,
    kwic,
    substrings,
    segment,
    words,
    classes,
    differences,
    layers,
    groups,
    collocations,
    network,
    codes,
    report,
    classify,
    embed,
    neighbours,
    draw_map,
    grow,
    parse,
    relations,
    compress,
    mark,
    negation,
    summarize,
    align,
    translate,
    carry,
    review,
    packets,
    merge,
    agreement,
    score,
    self_test,
]
_INTERRUPTED = 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
"""At Python's 700, looking for cycles takes a good part of importing numba and of reading a table."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{problem}; see “{command} --help”.", problem=message, command=self.prog)


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *ignored: object) -> NoReturn:
        from importlib.metadata import version

        print("kugiri", version("kugiri"))
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `kugiri` and return its exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    console = Console()
    try:
        with console:
            options = _parser().parse_args((sys.argv[1:] if arguments is None else arguments) or ["open"])
            options.run(options, console)
            sys.stdout.flush()
    except InputError as error:
        console.fail(error)
    except MemoryError:
        console.fail(InputError("There is not enough memory for this job. Close other programs or open fewer files."))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return BAD_INPUT if console.failed else 0


def _parser() -> argparse.ArgumentParser:
    translate_argparse()
    parser = _Parser(
        prog="kugiri",
        description=_("A workbench for text that no dictionary covers. With no command, it opens the window."),
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help=_("Print the version."))
    commands = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)
    for command in _COMMANDS:
        summary = _(command.SUMMARY)
        subparser = commands.add_parser(command.NAME, help=summary, description=summary)
        subparser.set_defaults(run=command.run)
        command.add_options(subparser)
    return parser
