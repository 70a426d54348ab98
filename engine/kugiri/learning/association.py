"""Statistics of tables of counts. Each is computed in 64-bit floats, and is NaN where it is undefined."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kugiri.arrays import Array, Floats

SMALL_EXPECTED = 5
"""With an expected count under this, the chi-squared distribution is a poor guide."""


class ChiSquared(NamedTuple):
    statistic: float
    freedom: int
    p: float
    small_cells: int
    """How many expected counts are under `SMALL_EXPECTED`."""


def log_likelihood(a: ArrayLike, n1: ArrayLike, b: ArrayLike, n2: ArrayLike) -> Floats:
    """Return G² over all four cells, for an item in `a` of `n1` units and `b` of `n2` (Dunning 1993)."""
    a, n1, b, n2 = (np.asarray(each, np.float64) for each in (a, n1, b, n2))
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (a + b) / (n1 + n2)
        cells = (a, n1 * share), (b, n2 * share), (n1 - a, n1 * (1 - share)), (n2 - b, n2 * (1 - share))
        total = sum(np.where(seen > 0, seen * np.log(seen / expected), 0) for seen, expected in cells)
    return np.where((n1 > 0) & (n2 > 0), np.maximum(2 * total, 0), np.nan)


def log_ratio(a: ArrayLike, n1: ArrayLike, b: ArrayLike, n2: ArrayLike) -> Floats:
    """Return log₂ of the ratio of the two rates (Hardie 2014). One count of zero is taken as a half."""
    a, n1, b, n2 = (np.asarray(each, np.float64) for each in (a, n1, b, n2))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.log2(np.maximum(a, 0.5) / n1 / (np.maximum(b, 0.5) / n2))
    return np.where((a + b > 0) & (n1 > 0) & (n2 > 0), ratio, np.nan)


def chi_squared(observed: Array, *, yates: bool = False) -> ChiSquared:
    """Test a table for independence. Yates's correction applies to two rows by two columns only."""
    from scipy.special import chdtrc

    observed = observed.astype(np.float64)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / max(observed.sum(), 1)
    freedom, small_cells = (len(observed) - 1) * (observed.shape[1] - 1), int((expected < SMALL_EXPECTED).sum())
    if freedom < 1 or not expected.all():
        return ChiSquared(np.nan, max(freedom, 0), np.nan, small_cells)
    gaps = np.maximum(np.abs(observed - expected) - 0.5 * (yates and freedom == 1), 0)
    statistic = float((gaps**2 / expected).sum())
    return ChiSquared(statistic, freedom, float(chdtrc(freedom, statistic)), small_cells)
