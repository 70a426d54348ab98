"""Command options, generated from the settings classes that the window's forms come from too."""

import argparse
from typing import Any

from kugiri.messages import _
from kugiri.settings import Settings

_METAVARS = {int: "N", float: "X"}


def add_settings(parser: argparse.ArgumentParser, settings: type[Settings], title: str) -> None:
    """Add an option for each field. `settings.from_mapping(vars(options))` reads them back."""
    group = parser.add_argument_group(title)
    for option in settings.options():
        help, kind = _(option.help), dict[str, Any]()
        if option.type is bool:
            kind["action"] = argparse.BooleanOptionalAction
        else:
            choices = "|".join(filter(None, option.choices or ()))
            kind = {"type": option.type, "metavar": choices or _METAVARS.get(option.type, option.name.upper())}
        if option.default != "":
            help = _("{help} (default: {value})").format(help=help, value=option.default)
        flag = "--" + option.name.replace("_", "-")
        group.add_argument(flag, default=option.default, help=help.replace("%", "%%"), **kind)


def natural_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(_("{value} is not a whole number of 0 or more").format(value=text))
    return int(text)


def phrase(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError(_("the phrase is empty"))
    return text
