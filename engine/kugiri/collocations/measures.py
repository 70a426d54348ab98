"""How strongly two words go together (Evert 2008; logDice from Rychlý 2008). NaN means undefined."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kugiri.arrays import Array, Floats
from kugiri.collocations.settings import MEASURES
from kugiri.learning.association import log_likelihood
from kugiri.messages import _
from kugiri.table import Column, number_column


@dataclass(frozen=True, eq=False)
class Bonds:
    """The measures of some pairs of words."""

    count: Array
    expected: Floats
    log_dice: Floats
    mi: Floats
    t: Floats
    g2: Floats
    """Negative where the two meet less often than expected."""
    jaccard: Floats

    @classmethod
    def of(cls, together: Array, first: ArrayLike, second: ArrayLike, total: int, width: int, jaccard: Floats) -> Self:
        """Measure pairs from their counts o, fx and fy, the size N, and the w positions of a window.

        G² is over the w·N pairs of a place and a position in its window, a table that no common word can overfill.
        """
        o, fx, fy = (np.asarray(each, np.float64) for each in (together, first, second))
        met = np.where(o > 0, o, np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            expected = width * fx * fy / total
            g2 = log_likelihood(o, width * fx, width * fy - o, width * (total - fx))
            log_dice, mi = 14 + np.log2(2 * met / (fx + fy)), np.log2(met / expected)
        t = (met - expected) / np.sqrt(met)
        return cls(together, expected, log_dice, mi, t, np.where(o < expected, 0 - g2, g2), jaccard)

    @classmethod
    def joined(cls, first: Self, second: Self) -> Self:
        return cls(*(np.append(first.by(each.name), second.by(each.name)) for each in fields(cls)))

    def by(self, measure: str) -> Array:
        values: Array = getattr(self, measure)
        return values

    def take(self, rows: Array) -> Self:
        return type(self)(*(self.by(each.name)[rows] for each in fields(self)))

    def columns(self) -> list[Column]:
        """Return `log_dice mi t g2 jaccard expected`."""
        helps = {
            "log_dice": _("14 + log₂(2o / (fx + fy)). It does not depend on the size of the corpus."),
            "mi": _("Pointwise mutual information, log₂(o / e). Undefined for the rarest pairs, which it favours."),
            "t": _("(o − e) / √o. It favours common words."),
            "g2": _("The log-likelihood ratio; negative if o is under e. Undefined if the node is everywhere."),
            "jaccard": _("The units that hold both, of those that hold either. For a window the units are documents."),
        }
        return [
            *(number_column(name, _(MEASURES[name]), self.by(name), help) for name, help in helps.items()),
            number_column("expected", _("Expected"), self.expected, _("The count by chance: e = w · fx · fy / N.")),
        ]


def jaccard(both: ArrayLike, first: ArrayLike, second: ArrayLike) -> Floats:
    o, fx, fy = (np.asarray(each, np.float64) for each in (both, first, second))
    with np.errstate(invalid="ignore"):
        return o / (fx + fy - o)
