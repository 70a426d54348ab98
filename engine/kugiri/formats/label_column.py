"""Builds a column of labels batch by batch, so that its repeated strings are never all in memory."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from kugiri.arrays import Ints
from kugiri.labels import Labels


class LabelColumn:
    def __init__(self, missing_rows: int = 0) -> None:
        self._code_of: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        self._codes: list[Ints] = []
        self.extend([""] * missing_rows)

    def extend(self, cells: Iterable[str]) -> None:
        self._codes.append(np.fromiter(map(self._code_of.__getitem__, cells), np.int32))

    def labels(self, respell: Callable[[str], str] = str) -> Labels:
        """Return the column with each value respelled. Values that become equal are merged."""
        values = list(self._code_of)
        labels = Labels([respell(value) for value in values], np.concatenate(self._codes))
        return labels if labels.values == values else Labels.joined([labels])
