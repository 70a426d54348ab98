"""Checks the keyword arguments of a function that takes the settings of several classes."""

from collections.abc import Iterable

from kugiri.errors import InputError
from kugiri.settings import Settings


def refuse_unknown(values: Iterable[str], *classes: type[Settings]) -> None:
    known = [option.name for each in classes for option in each.options()]
    for name in values:
        if name not in known:
            raise InputError("There is no setting {name}. There are: {names}.", name=name, names=", ".join(known))
