"""Samples the discounts and strengths of a seating by auxiliary variables (Teh 2006, report TRA2/06, appendix C).

The priors are Beta(1, 1) on a discount and Gamma(1, 1) on a strength.
"""

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.learning.pitman_yor import Prior
from kugiri.learning.seating import ALL, BIN, CUSTOMERS, DISH, LABEL, TABLES, Seating, occupied

_STEPS = 3


def resample_priors(seating: Seating, generator: np.random.Generator) -> None:
    """Draw each level's discount and strength anew, in place."""
    for level, prior in enumerate(seating.priors):
        tallies = seating.tallies[occupied(seating, level)]
        restaurants = tallies[(tallies[:, DISH] == ALL) & (tallies[:, CUSTOMERS] > 1)]
        bins = tallies[tallies[:, DISH] == BIN]
        later_tables = _exceeding(np.bincount(restaurants[:, TABLES]))
        later_customers = _exceeding(np.bincount(bins[:, LABEL], bins[:, TABLES]))
        for _ in range(_STEPS):
            prior[:] = _draw(Prior(*prior), restaurants[:, CUSTOMERS], later_tables, later_customers, generator)


def _exceeding(histogram: Array) -> Array:
    """Return how many of the counted numbers exceed 1, 2 and so on."""
    return np.cumsum(histogram[:1:-1])[::-1].astype(np.int64)


def _draw(
    prior: Prior, customers: Ints, later_tables: Array, later_customers: Array, generator: np.random.Generator
) -> Prior:
    """Take one Gibbs step. Teh's y and z matter only by their sums, so those of equal chance are one binomial.

    `later_tables[i - 1]` restaurants have more than i tables, and `later_customers[j - 1]` tables more than j guests.
    """
    discount, strength = prior
    i, j = np.arange(1, len(later_tables) + 1), np.arange(1, len(later_customers) + 1)
    log_x = np.log(generator.beta(strength + 1, customers - 1)).sum()
    y = generator.binomial(later_tables, strength / (strength + discount * i)).sum()
    z = generator.binomial(later_customers, (j - 1) / (j - discount)).sum()
    return Prior(
        generator.beta(1 + later_tables.sum() - y, 1 + later_customers.sum() - z), generator.gamma(1 + y) / (1 - log_x)
    )
