"""The words of argparse itself, which Python ships in English alone."""

import argparse

from kugiri.messages import N_, _

WORDS = [
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("not allowed with argument %s"),
    N_("the following arguments are required: %s"),
    N_("one of the arguments %s is required"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
]


def translate_argparse() -> None:
    """Have argparse look in Kugiri's catalogue. It would look in one of its own, which nobody ships."""
    vars(argparse)["_"] = lambda template: _(template) if template in WORDS else template
