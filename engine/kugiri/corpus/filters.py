"""The filter on metadata: a mask over documents, which changes counts and never re-indexes or relearns."""

import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np

from kugiri.arrays import Mask
from kugiri.corpus.corpus import Corpus
from kugiri.errors import InputError

Filter = Mapping[str, tuple[str, ...]]
"""The values allowed in each column. A document passes if it has one of them in every column named."""

_MOST_LISTED = 12


def resolve(corpus: Corpus, conditions: Mapping[str, Iterable[str]]) -> Filter:
    """Return the conditions in the corpus's own spelling. A column or value that it lacks is an error, not a zero."""
    resolved: dict[str, tuple[str, ...]] = {}
    for wanted, values in conditions.items():
        names = spellings(wanted, corpus.metadata)
        if not corpus.metadata:
            raise InputError("The corpus has no column {name}: it has no metadata.", name=wanted)
        if not names:
            columns = listed(corpus.metadata)
            raise InputError(
                "The corpus has no column {name}. Its columns are {columns}.", name=wanted, columns=columns
            )
        present, allowed = corpus.metadata[names[0]].values, list(resolved.get(names[0], ()))
        for value in values:
            if not (found := spellings(value, present)):
                raise InputError(
                    "No document has {name} = {value}. Its values are {values}.",
                    name=names[0],
                    value=value,
                    values=listed(present),
                )
            allowed += found
        resolved[names[0]] = tuple(dict.fromkeys(allowed))
    return resolved


def passing(corpus: Corpus, conditions: Filter) -> Mask:
    selected = np.ones(len(corpus), bool)
    for name, values in conditions.items():
        labels, allowed = corpus.metadata[name], set(values)
        selected &= np.array([value in allowed for value in labels.values], bool)[labels.codes]
    return selected


def spellings(wanted: str, known: Iterable[str]) -> list[str]:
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
