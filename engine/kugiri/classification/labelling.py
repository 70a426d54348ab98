"""The labels of a corpus: a variable's values, with people's decisions standing over them."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.variables import MISSING, Variable

CLASSIFIER = "calibrated classifier"
"""The kind of model that gives labels."""


@dataclass(frozen=True, eq=False)
class Labelling:
    column: str
    names: Sequence[str]
    """The classes, some of which may have no document yet."""
    classes: Ints
    """For each document of the corpus, its place among the names, or `MISSING`."""
    decided: Mask
    """Whose label a person gave in Kugiri."""
    withheld: Mask
    """Whose cell holds a value that counts as missing, such as NA."""
    spellings: Sequence[Sequence[str]]
    """The groups of values that count as one class."""

    @classmethod
    def of(cls, source: Variable, filled: Mask, more: Sequence[str], decisions: Mapping[int, str]) -> Self:
        """`filled` says whose cell is not empty, `more` names added classes, and `decisions` go by document number."""
        written = [*source.values, *more, *dict.fromkeys(decisions.values())]
        counts = dict(zip(source.values, source.sizes.tolist(), strict=True))
        groups: dict[str, list[str]] = {}
        for value in dict.fromkeys(written):
            groups.setdefault(loosely(value), []).append(value)
        place_of = {value: place for place, values in enumerate(groups.values()) for value in values}
        classes = np.array([*map(place_of.get, source.values), MISSING], np.int32)[source.groups]
        decided = np.zeros(len(classes), bool)
        classes[list(decisions)], decided[list(decisions)] = [place_of[label] for label in decisions.values()], True
        names = [" ".join(max(values, key=lambda value: counts.get(value, 0)).split()) for values in groups.values()]
        spellings = [used for values in groups.values() if len(used := [*filter(counts.get, values)]) > 1]
        return cls(source.name, names, classes, decided, filled & (classes == MISSING), spellings)

    def label(self, document: int) -> str:
        """Return a document's label, which is empty if it has none."""
        return "" if self.classes[document] == MISSING else self.names[self.classes[document]]

    def among(self, names: Sequence[str]) -> Ints:
        """Return each document's label as a place among other names, such as a classifier's, or `MISSING`."""
        place_of = {loosely(name): place for place, name in enumerate(names)}
        return np.array([*(place_of.get(loosely(name), MISSING) for name in self.names), MISSING], np.int32)[
            self.classes
        ]


def loosely(label: str) -> str:
    """Return what is left of a label without its letter case, width and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())
