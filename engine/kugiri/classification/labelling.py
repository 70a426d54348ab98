"""The labels of a corpus: a variable's values, with people's decisions standing over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.filters import loose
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
    spellings: Sequence[Sequence[str]] = ()
    """The groups of values in the column that count as one."""

    @classmethod
    def of(cls, source: Variable, filled: Mask, more: Sequence[str], decisions: Mapping[int, str]) -> Self:
        """`filled` says whose cell is not empty, `more` names added classes, and `decisions` go by document number."""
        typed = list(dict.fromkeys([*more, *decisions.values()]))
        names, known = list(source.values), {loose(name) for name in source.values} if typed else set()
        for label in typed:
            if loose(label) not in known:
                names.append(label)
                known.add(loose(label))
        classes, decided = source.groups.copy(), np.zeros(len(filled), bool)
        if decisions:
            place_of = dict(zip(typed, _places(typed, names), strict=True))
            classes[list(decisions)], decided[list(decisions)] = [place_of[each] for each in decisions.values()], True
        return cls(source.name, names, classes, decided, filled & (classes == MISSING))

    @classmethod
    def empty(cls, documents: int) -> Self:
        return cls.of(Variable("", [], np.full(documents, MISSING, np.int32)), np.zeros(documents, bool), [], {})

    def label(self, document: int) -> str:
        """Return a document's label, which is empty if it has none."""
        return "" if self.classes[document] == MISSING else self.names[self.classes[document]]

    def among(self, names: Sequence[str]) -> Ints:
        """Return each document's label as a place among other names, such as a classifier's, or `MISSING`."""
        return np.array([*_places(self.names, names), MISSING], np.int32)[self.classes]


def _places(labels: Sequence[str], names: Sequence[str]) -> list[int]:
    """Match a name exactly if that can be done, and else loosely."""
    exact = {name: place for place, name in enumerate(names)}
    alike = {loose(name): place for name, place in reversed(exact.items())}
    return [exact[label] if label in exact else alike.get(loose(label), MISSING) for label in labels]
