"""How evenly items are spread over the parts of a sequence: DP (Gries 2008) and D (Juilland et al. 1970)."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.learning.tally import Stretches
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_OVERLAP, _RATES, _SQUARES, _TOTAL = range(4)


class Dispersion(NamedTuple):
    """Each is NaN for an item that never occurs, and for every item if there are fewer than two parts."""

    dp: Floats
    """0 is even."""
    normalised_dp: Floats
    """DP as a share of the most that it can be with these parts (Lijffijt and Gries 2012)."""
    juilland_d: Floats
    """1 is even."""
    part_count: int


def dispersion(items: Ints, within: Stretches, totals: Ints, sizes: Array, monitor: Monitor) -> Dispersion:
    """`totals` has each item's count within the stretches, and `sizes` each part's size. Size 0 is no part.

    Only the parts that hold an item are visited, since ½ Σ |v - s| = 1 - Σ min(v, s) when both sum to 1.
    """
    part_count = int(np.count_nonzero(sizes))
    if part_count < 2:
        undefined = np.full(len(totals), np.nan)
        return Dispersion(undefined, undefined, undefined, part_count)
    shares = sizes / sizes.sum()

    def add_up(run: Stretches) -> Floats:
        sums, (counts, met) = np.zeros((len(totals), 4)), np.zeros((2, len(totals) + 1), np.int32)
        sums[:, _TOTAL] = totals
        _add_parts(items, run, shares, counts, met, sums)
        return sums

    sums, *others = in_parallel(add_up, within.runs(len(totals)), monitor)
    for other in others:
        sums += other
    with np.errstate(divide="ignore", invalid="ignore"):
        variation = np.sqrt(np.maximum(part_count * sums[:, _SQUARES] / sums[:, _RATES] ** 2 - 1, 0))
    dp = np.where(totals > 0, np.maximum(1 - sums[:, _OVERLAP], 0), np.nan)
    juilland_d = np.maximum(1 - variation / np.sqrt(part_count - 1), 0)
    return Dispersion(dp, dp / (1 - shares[sizes > 0].min()), juilland_d, part_count)


@kernel
def _add_parts(items: Ints, within: Stretches, shares: Floats, counts: Ints, met: Ints, sums: Floats) -> None:
    """`counts` is of the present part, and `met` lists the items in it."""
    met_count = 0
    for stretch, part in enumerate(within.parts):
        for place in range(within.firsts[stretch], within.stops[stretch]):
            item = unsigned(items[unsigned(place)])
            met[unsigned(met_count)] = item
            met_count += counts[item] == 0
            counts[item] += 1
        if stretch + 1 == len(within.parts) or within.parts[stretch + 1] != part:
            for number in range(met_count):
                item = unsigned(met[number])
                rate = counts[item] / shares[part]
                sums[item, _OVERLAP] += min(counts[item] / sums[item, _TOTAL], shares[part])
                sums[item, _RATES] += rate
                sums[item, _SQUARES] += rate * rate
                counts[item] = 0
            met_count = 0
