"""How likely a group's share of an item is by chance, allowing for how many items were tried."""

import math

import numpy as np

from kugiri.arrays import Array, Floats, Ints, distinct
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

SMALLEST_P = 1e-300


def g2_p(g2: Floats) -> Floats:
    """Return the upper tail of χ² with one degree of freedom."""
    tails = np.empty(len(g2))
    _tails(g2.astype(np.float64), tails)
    return np.maximum(tails, SMALLEST_P)


def exact_p(inside: Array, size: Array, holding: Array, total: int, monitor: Monitor) -> Floats:
    """Return the chance that a group of `size` of all units has at least `inside` of the `holding` (Fisher)."""
    columns, tails = [each.astype(np.int32) for each in (inside, size, holding)], np.empty(len(inside))

    def fill(start: int, stop: int) -> None:
        inside, size, holding = (column[start:stop] for column in columns)
        _hypergeometric_tails(inside, size, holding, total, tails[start:stop])

    over_blocks(fill, len(tails), monitor, 1 << 16)
    return np.clip(tails, SMALLEST_P, 1)


def corrected_p(exact: Floats, tested: Array, sizes: Ints, monitor: Monitor) -> Floats:
    """Multiply each p by the number of tests that could have given one so small (Bonferroni, after Tarone 1990).

    `tested[d]` items are each in d units, and each was tested in groups of these `sizes`. Whatever the items have in
    common, shuffled groups then give any corrected p under α with a chance of at most α.
    """
    kinds = distinct(sizes)
    size, holding = (grid.ravel() for grid in np.meshgrid(kinds, np.flatnonzero(tested)))
    least = exact_p(np.minimum(size, holding), size, holding, int(sizes.sum()), monitor)
    order = np.argsort(least)
    able = np.append(0, np.cumsum((tested[holding] * np.bincount(sizes)[size])[order]))
    return np.minimum(exact * able[np.searchsorted(least[order], exact * (1 + 1e-6), "right")], 1)


@kernel
def _tails(g2: Floats, tails: Floats) -> None:
    for row in range(len(g2)):
        tails[row] = math.erfc(math.sqrt(g2[row] / 2))


@kernel
def _log_choose(whole: float, part: float) -> float:
    return math.lgamma(whole + 1) - math.lgamma(part + 1) - math.lgamma(whole - part + 1)


@kernel
def _hypergeometric_tails(inside: Ints, sizes: Ints, holding: Ints, total: int, tails: Floats) -> None:
    for row in range(len(tails)):
        seen, size, held = float(inside[row]), float(sizes[row]), float(holding[row])
        first = _log_choose(size, seen) + _log_choose(total - size, held - seen) - _log_choose(float(total), held)
        tail = term = 1.0
        while term > 1e-12 * tail:
            term *= (size - seen) * (held - seen) / ((seen + 1) * (total - size - held + seen + 1))
            tail += term
            seen += 1
        tails[row] = math.exp(first) * tail
