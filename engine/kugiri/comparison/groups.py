"""The groups that are compared, as units of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.comparison.settings import MOST_GROUPS
from kugiri.corpus.text_units import TextUnits
from kugiri.corpus.variables import MISSING, Variable
from kugiri.errors import InputError
from kugiri.structures.bit_vector import BitVector, bits_at


@dataclass(frozen=True, eq=False)
class Groups:
    variable: Variable
    """Missing for each document that is not used."""
    unit: str
    unit_starts: BitVector
    """The rank of the position after any other is its unit's number, counted from 1."""
    of_units: Array
    """The group of each unit so numbered, or `MISSING`."""
    sizes: Ints
    """The units in each group."""
    mean_lengths: Array
    """Of each group's units, in characters."""

    @classmethod
    def of(cls, variable: Variable, units: TextUnits, unit: str) -> Self:
        copy = units.index.copy
        variable = variable.within(np.bincount(units.documents, minlength=len(variable.groups)) > 0)
        _check(variable)
        opens_document = np.diff(units.documents, prepend=-1) > 0
        starts = np.where(opens_document, copy.starts[units.documents], units.starts).astype(np.int32)
        groups = variable.groups[units.documents]
        sizes, lengths = (np.bincount(groups + 1, weights)[1:] for weights in (None, units.ends - units.starts))
        of_units = np.append(MISSING, groups).astype(np.int16)
        return cls(
            variable, unit, bits_at(starts, len(copy.symbols) + 1), of_units, sizes.astype(np.int32), lengths / sizes
        )

    @property
    def names(self) -> Sequence[str]:
        return self.variable.values

    @property
    def used(self) -> Mask:
        """Which documents are in a group."""
        return self.variable.groups != MISSING

    @property
    def total(self) -> int:
        return int(self.sizes.sum())


def _check(variable: Variable) -> None:
    count = len(variable.values)
    if count < 2:
        raise InputError(
            "There is nothing to compare: the documents that pass the filter have fewer than two values of {name}.",
            name=variable.name,
        )
    if count > MOST_GROUPS:
        raise InputError(
            "{name} has {count} values, and at most {limit} groups can be compared. Bin or merge its values.",
            name=variable.name,
            count=f"{count:,}",
            limit=f"{MOST_GROUPS:,}",
        )
