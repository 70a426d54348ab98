"""A metadata column as analyses see it: ordered groups of documents, and documents that are in none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Ints, Mask, distinct

MISSING = -1
SMALL_GROUP = 20
"""Below this size, one member moves a share by more than five points."""


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Sequence[str]
    """The groups' names, in the order in which they are shown."""
    groups: Ints
    """For each document, its place among the values, or `MISSING`."""

    @property
    def sizes(self) -> Ints:
        """The documents in each group."""
        return np.bincount(self.groups + 1, minlength=len(self.values) + 1)[1:].astype(np.int32)

    def within(self, selected: Mask) -> Self:
        """Return the variable with the other documents missing, and without the groups that this empties."""
        groups = np.where(selected, self.groups, MISSING)
        used = distinct(groups[groups != MISSING])
        places = np.full(len(self.values) + 1, MISSING, np.int32)
        places[used] = np.arange(len(used))
        return type(self)(self.name, [self.values[group] for group in used.tolist()], places[groups])
