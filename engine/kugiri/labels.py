"""A column of strings held as integer codes: metadata, tags, lemmas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
class Labels:
    """Row `i` holds `values[codes[i]]`. Values are distinct and in order of appearance; missing is the empty string."""

    values: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        code_of: dict[str, int] = {}
        codes = [code_of.setdefault(value, len(code_of)) for value in strings]  # `dict.fromkeys` would hold the GIL.
        return cls(list(code_of), np.array(codes, np.int32))

    @classmethod
    def repeated(cls, value: str, count: int) -> Self:
        return cls([value] if count else [], np.zeros(count, np.int32))

    @classmethod
    def joined(cls, parts: Iterable["Labels"]) -> Self:
        """Return the rows of each part, one part after another."""
        code_of: dict[str, int] = {}
        codes = [np.empty(0, np.int32)]
        for part in parts:
            recoded = np.array([code_of.setdefault(value, len(code_of)) for value in part.values], np.int32)
            codes.append(recoded[part.codes])
        return cls(list(code_of), np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def strings(self, rows: Array | slice = slice(None)) -> list[str]:
        return list(map(self.values.__getitem__, self.codes[rows].tolist()))

    def take(self, rows: Array | slice) -> "Labels":
        return Labels(self.values, self.codes[rows])
