import collections
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.jit import kernel
from kugiri.learning.hyperparameters import resample_priors
from kugiri.learning.pitman_yor import Prior
from kugiri.learning.random import random_state
from kugiri.learning.seating import (
    ALL,
    BIN,
    BINS,
    CONTEXT,
    CUSTOMERS,
    DISH,
    LABEL,
    LEVEL,
    NEXT,
    ONCE,
    TABLES,
    empty_seating,
    predict,
    seat,
    unseat,
    with_room,
)

PRIOR = Prior(0.4, 1.5)


def table_sizes(seating):
    """Return the sorted sizes of the tables of each level, context, label and dish."""
    found = {}
    for tally in seating.tallies[seating.tallies[:, CUSTOMERS] > 0]:
        if tally[DISH] not in (ALL, BIN):
            sizes, row = [], tally[BINS]
            while row:
                sizes += [int(seating.tallies[row, LABEL])] * seating.tallies[row, TABLES]
                row = seating.tallies[row, NEXT]
            sizes += [1] * (tally[TABLES] - len(sizes))
            assert (sum(sizes), len(sizes)) == (tally[CUSTOMERS], tally[TABLES])
            found[tuple(tally[[LEVEL, CONTEXT, LABEL, DISH]].tolist())] = tuple(sorted(sizes))
    return found


def partitions(customers):
    """Yield the table sizes of every way to seat that many numbered customers."""
    if not customers:
        yield ()
        return
    for sizes in partitions(customers - 1):
        yield (*sizes, 1)
        for table in range(len(sizes)):
            yield (*sizes[:table], sizes[table] + 1, *sizes[table + 1 :])


def log_probability(sizes, discount, strength):
    """Pitman's formula for one partition. The parameters may be arrays."""
    total = sum(np.log(strength + discount * table) for table in range(1, len(sizes)))
    total += sum(np.log(guest - discount) for size in sizes for guest in range(1, size))
    return total - sum(np.log(strength + customer) for customer in range(1, sum(sizes)))


def test_reseating_visits_each_arrangement_with_its_exact_probability():
    base, customers, draws = 0.3, 6, 12_000
    exact = collections.Counter()
    for sizes in partitions(customers):
        exact[tuple(sorted(sizes))] += math.exp(log_probability(sizes, *PRIOR)) * base ** len(sizes)

    seating, random = with_room(empty_seating([PRIOR]), customers), random_state(np.random.default_rng(0))
    for _ in range(customers):
        seat(seating, 0, 0, 0, 7, base, random)
    seen = collections.Counter()
    for _ in range(draws):
        for _ in range(4):
            unseat(seating, 0, 0, 0, 7, random)
            seat(seating, 0, 0, 0, 7, base, random)
        seen[table_sizes(seating)[0, 0, 0, 7]] += 1
    for sizes, weight in exact.items():
        assert seen[sizes] / draws == pytest.approx(weight / exact.total(), abs=0.015)


@kernel
def probability(seating, level, context, label, dish, parent):
    return predict(seating, level, context, label, dish, parent)


@given(st.lists(st.tuples(*[st.integers(0, 1)] * 3, st.integers(0, 2), st.integers(-3, 6)), max_size=60))
def test_tallies_follow_any_arrivals_and_departures(events):
    seating, random = empty_seating([PRIOR, PRIOR]), random_state(np.random.default_rng(0))
    customers, tables = collections.Counter(), collections.Counter()
    for *name, change in events:
        name = tuple(name)
        seating = with_room(seating, max(change, 0))
        for _ in range(change):
            tables[name] += seat(seating, *name, 0.3, random)
        for _ in range(min(-change, customers[name])):
            tables[name] -= unseat(seating, *name, random)
        customers[name] = max(customers[name] + change, 0)

    sizes = table_sizes(seating)
    assert {name: sum(found) for name, found in sizes.items()} == +customers
    assert {name: len(found) for name, found in sizes.items()} == +tables
    for name in customers:
        guests, opened = (sum(counts[*name[:3], dish] for dish in range(3)) for counts in (customers, tables))
        weight = customers[name] - 0.4 * tables[name] + (1.5 + 0.4 * opened) * 0.3
        assert probability(seating, *name, 0.3) == pytest.approx(weight / (1.5 + guests))

    for name in customers.elements():
        unseat(seating, *name, random)
    assert not seating.chains[:, 2:].any() and not seating.tallies[:, CUSTOMERS].any() and not seating.usage[1:].any()


def test_what_never_recurs_counts_only_in_its_restaurant():
    seating, random = with_room(empty_seating([PRIOR]), 2), random_state(np.random.default_rng(0))
    assert seat(seating, 0, 5, 0, ONCE, 0.1, random) and seat(seating, 0, ONCE, 0, 3, 0.1, random)
    assert table_sizes(seating) == {}
    assert probability(seating, 0, 5, 0, ONCE, 0.1) == pytest.approx(0.1 * 1.9 / 2.5)
    assert probability(seating, 0, ONCE, 0, 3, 0.1) == pytest.approx(0.1)
    assert unseat(seating, 0, 5, 0, ONCE, random) and unseat(seating, 0, ONCE, 0, 3, random)
    assert not seating.tallies[:, CUSTOMERS].any()


def test_hyperparameters_have_the_posterior_means_found_on_a_grid():
    generator = np.random.default_rng(0)
    seating, random = with_room(empty_seating([PRIOR]), 60), random_state(generator)
    for context, dish in zip(generator.integers(3, size=60), generator.geometric(0.3, 60), strict=True):
        seat(seating, 0, context, 0, dish, 0.1, random)
    restaurants = collections.defaultdict(list)
    for (_, context, _, _), sizes in table_sizes(seating).items():
        restaurants[context] += sizes
    grid = np.meshgrid(np.arange(0.005, 1, 0.01), np.arange(0.025, 20, 0.05))
    posterior = np.exp(sum(log_probability(sizes, *grid) for sizes in restaurants.values()) - grid[1])

    drawn = []
    for _ in range(1500):
        resample_priors(seating, generator)
        drawn.append(seating.priors[0].copy())
    assert np.mean(drawn, axis=0) == pytest.approx([np.average(axis, weights=posterior) for axis in grid], rel=0.07)
