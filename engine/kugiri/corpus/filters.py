"""The filter on metadata: a mask over documents, which changes counts and never re-indexes or relearns."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from kugiri.arrays import Mask
from kugiri.errors import InputError
from kugiri.labels import Labels

Filter = Mapping[str, tuple[str, ...]]
"""The values allowed in each variable. A document passes if it has one of them in every variable named."""

_MOST_LISTED = 12


def column_named(wanted: str, names: Collection[str]) -> str:
    """Return a column's name in the corpus's own spelling."""
    if not names:
        raise InputError("The corpus has no column {name}: it has no metadata.", name=wanted)
    if not (found := spellings(wanted, names)):
        raise InputError(
            "The corpus has no column {name}. Its columns are {columns}.", name=wanted, columns=listed(names)
        )
    return found[0]


def having(name: str, wanted: Iterable[str], readings: Sequence[Labels]) -> tuple[list[str], Mask]:
    """Return some values in the corpus's own spelling, and which documents have one. A value that none has is an error.

    Each is sought in the readings in turn: a variable's groups, and then the values that went into them.
    """
    known = [{value: code for code, value in enumerate(labels.values)} for labels in readings]
    allowed, values = [np.zeros(len(codes), bool) for codes in known], []
    for value in wanted:
        found = ((reading, spellings(value, codes)) for reading, codes in enumerate(known))
        reading, spelt = next((each for each in found if each[1]), (0, []))
        if not spelt:
            raise InputError(
                "No document has {name} = {value}. Its values are {values}.",
                name=name,
                value=value,
                values=listed(known[0]),
            )
        allowed[reading][[known[reading][each] for each in spelt]] = True
        values += spelt
    return values, np.logical_or.reduce([mask[labels.codes] for mask, labels in zip(allowed, readings, strict=True)])


def spellings(wanted: str, known: Collection[str]) -> list[str]:
    """Return `wanted` if it is known, and otherwise whatever differs from it only in case or width."""
    if wanted in known:
        return [wanted]
    key = loose(wanted)
    return [name for name in known if loose(name) == key]


def loose(name: str) -> str:
    """Return what a name has in common with those that differ from it only in case, width or surrounding space."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def listed(names: Iterable[str]) -> str:
    names = [name[:40] for name in names if name]
    return ", ".join(names[:_MOST_LISTED] + ["…"] * (len(names) > _MOST_LISTED))
