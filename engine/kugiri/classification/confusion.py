"""Predictions counted against labels, and the scores that follow from the counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.figures.heat_map import HeatMap
from kugiri.messages import _
from kugiri.table import Table, number_column, text_column

_Z = 1.959964
"""Of a 95% interval."""


@dataclass(frozen=True, eq=False)
class Confusion:
    names: Sequence[str]
    counts: Array
    """A row for each given class, and a column for each predicted one."""

    @classmethod
    def of(cls, names: Sequence[str], given: Ints, predicted: Array) -> Self:
        size = len(names)
        return cls(names, np.bincount(given * size + predicted, minlength=size * size).reshape(size, size))

    @property
    def sizes(self) -> Array:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return int(self.counts.trace()) / self.total

    def interval(self, independent: int) -> tuple[float, float]:
        """Return Wilson's 95% interval for the accuracy, if so many of the documents are independent."""
        share, pull = self.accuracy, _Z**2 / independent
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return max((share + pull / 2 - reach) / (1 + pull), 0), min((share + pull / 2 + reach) / (1 + pull), 1)

    @property
    def majority(self) -> int:
        return int(self.sizes.argmax())

    @property
    def baseline(self) -> "Confusion":
        """What always answering with the largest class gives."""
        return Confusion(self.names, np.outer(self.sizes, np.arange(len(self.names)) == self.majority))

    def p_against(self, answer: int) -> float:
        """Return the chance of such a lead over always giving one answer, by luck alone (exact McNemar test)."""
        kept = int(self.counts[answer, answer])
        gains, losses = int(self.counts.trace()) - kept, int(self.sizes[answer]) - kept
        draws = np.arange(1, gains + losses + 1)
        ways = np.append(0, np.cumsum(np.log(draws[::-1] / draws)))
        return min(float(np.exp(ways[gains:] - len(draws) * math.log(2)).sum()), 1)

    @property
    def precision(self) -> Floats:
        return _shares(self.counts.diagonal(), self.counts.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return _shares(self.counts.diagonal(), self.sizes)

    @property
    def f1(self) -> Floats:
        """NaN for a class with no tested document."""
        return _shares(2 * self.counts.diagonal(), (self.sizes + self.counts.sum(axis=0)) * (self.sizes > 0))

    @property
    def macro_f1(self) -> float:
        return float(np.nanmean(self.f1))

    def by_class(self) -> Table:
        """Return `label documents precision recall f1 baseline_f1`. Rows are class numbers."""
        precision = _("Of the documents predicted as this class, the share that have it. A dash if there is none.")
        columns = [
            text_column("label", _("Class"), self.names),
            number_column("documents", _("Tested"), self.sizes, _("How many of this class were tested.")),
            number_column("precision", _("Precision"), self.precision, precision),
            number_column("recall", _("Recall"), self.recall, _("Of this class's documents, the share found.")),
            number_column("f1", _("F1"), self.f1, _("The harmonic mean of precision and recall.")),
            number_column("baseline_f1", _("Baseline F1"), self.baseline.f1, _("Of always giving the largest class.")),
        ]
        return Table.of(columns, len(self.names))

    def table(self) -> Table:
        """Return `given`, and a column of counts for each predicted class."""
        first = "given"
        while first in self.names:
            first += "_label"
        counts = [number_column(name, name, column) for name, column in zip(self.names, self.counts.T, strict=True)]
        return Table.of([text_column(first, _("Given"), self.names), *counts], len(self.names))

    def figure(self) -> HeatMap:
        """Shade each cell by its share of its row, and mistakes in the contrary ink."""
        shares = np.nan_to_num(_shares(self.counts, self.sizes[:, None]))
        shades = np.where(shares, 0.1 + 0.85 * shares, 0) * (2 * np.eye(len(self.names)) - 1)

        def details(given: int, predicted: int) -> str:
            return _("Given “{given}”, predicted “{predicted}”: {count:,} of {size:,}").format(
                given=self.names[given],
                predicted=self.names[predicted],
                count=self.counts[given, predicted],
                size=self.sizes[given],
            )

        return HeatMap(
            title=_("Confusion matrix"),
            rows=self.names,
            columns=self.names,
            shades=shades,
            details=details,
            data=self.table,
            written=lambda given, predicted: str(self.counts[given, predicted] or "·"),
            row_title=_("Given"),
            column_title=_("Predicted"),
        )


def _shares(parts: Array, wholes: Array) -> Floats:
    return np.asarray(parts / np.where(wholes, wholes, np.nan))
