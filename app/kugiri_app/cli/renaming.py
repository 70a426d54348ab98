"""The argument of an option that gives something a new name."""

import argparse

from kugiri.messages import _


def renaming(text: str) -> tuple[str, str]:
    old, equals, new = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(_("write {text} as OLD=NEW").format(text=text))
    return old, new
