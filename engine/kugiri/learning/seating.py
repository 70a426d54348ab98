"""Exact seating in a hierarchy of Pitman-Yor restaurants (Teh 2006), by histograms (Blunsom et al. 2009).

A restaurant is named by its level in the hierarchy, a context and a label. Those that differ only in label
share one look-up, so a word is found under all its classes at once. Memory follows the occupied dishes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.pitman_yor import Prior, dish_weight, new_table_weight, opens_table, total_weight
from kugiri.learning.random import RandomState, uniform
from kugiri.structures.pair_table import COUNT, FIRST, SECOND, VALUE, PairTable, claim, find, pair_table, release

# The columns of a tally. Tallies that differ only in label are chained by NEXT; BINS begins a dish's histogram.
LABEL, CUSTOMERS, TABLES, NEXT, BINS, LEVEL, CONTEXT, DISH = range(8)

ONCE = -1
"""A dish or context that is known never to recur, and so needs no tally."""
ALL = -2
"""In place of a dish: the tally of the whole restaurant."""
BIN = -3
"""In place of a dish: the tally of one dish's tables of one size, which is its label. Tables of one have none."""

_MOST_LEVELS = 4
_FIRST_FREE, _TALLY_COUNT, _CHAIN_COUNT = range(3)


class Seating(NamedTuple):
    chains: PairTable
    """From a level and context, and a dish, to their customers under all labels and their first tally."""
    tallies: Ints
    """Row 0 stays empty, and ends each chain. A tally keeps its row for as long as it has customers."""
    usage: Ints
    priors: Floats
    """The discount and strength of each level."""


def empty_seating(priors: Sequence[Prior]) -> Seating:
    return Seating(pair_table(0), np.zeros((1, 8), np.int32), np.zeros(3, np.int32), np.array(priors, float))


def with_room(seating: Seating, arrivals: int) -> Seating:
    """Return the seating, moved if need be to arrays that this many calls of `seat` cannot fill."""
    chains, tallies, usage, priors = seating
    chain_count, tally_count = int(usage[_CHAIN_COUNT]) + 2 * arrivals, int(usage[_TALLY_COUNT]) + 3 * arrivals + 1
    if 3 * chain_count > 2 * len(chains):
        chains = pair_table(chain_count)
        _copy_chains(seating.chains, chains)
    if tally_count > len(tallies):
        old, tallies = len(tallies), np.zeros((tally_count * 3 // 2, 8), np.int32)
        tallies[:old] = seating.tallies
        tallies[old:, NEXT] = np.append(np.arange(old + 1, len(tallies)), usage[_FIRST_FREE])
        usage[_FIRST_FREE] = old
    return Seating(chains, tallies, usage, priors)


def occupied(seating: Seating, level: int) -> Ints:
    """Return the rows of a level's tallies."""
    return np.flatnonzero((seating.tallies[:, LEVEL] == level) & (seating.tallies[:, CUSTOMERS] > 0)).astype(np.int32)


@inline
def first_tally(seating: Seating, level: int, context: int, dish: int) -> int:
    """Return the row that begins the chain of a dish's tallies, or 0 if no label has it."""
    return wide(seating.chains[find(seating.chains, context * _MOST_LEVELS + level, wide(dish)), VALUE])


@inline
def predict(seating: Seating, level: int, context: int, label: int, dish: int, parent: float) -> float:
    """Return the probability of a dish, given its probability in the parent restaurant."""
    tallies, prior = seating.tallies, _prior(seating, level)
    whole = _labelled(tallies, first_tally(seating, level, context, ALL), label)
    own = _labelled(tallies, first_tally(seating, level, context, dish) if whole else 0, label)
    weight = dish_weight(prior, tallies[own, CUSTOMERS], tallies[own, TABLES])
    weight += new_table_weight(prior, tallies[whole, TABLES]) * parent
    return weight / total_weight(prior, tallies[whole, CUSTOMERS])


@inline
def divide_flow(seating: Seating, level: int, tally: int, flow: Floats, per_weight: Floats) -> None:
    """Divide the `flow` into each label's restaurant, given the first tally of ALL.

    Leave in `flow` what goes on to the parent, and in `per_weight` what goes to each unit of a dish's weight.
    """
    tallies, prior = seating.tallies, _prior(seating, level)
    while tally:
        row = unsigned(tally)
        label, tally = unsigned(tallies[row, LABEL]), wide(tallies[row, NEXT])
        per_weight[label] = flow[label] / total_weight(prior, tallies[row, CUSTOMERS])
        flow[label] = per_weight[label] * new_table_weight(prior, tallies[row, TABLES])


@inline
def collect_flow(seating: Seating, level: int, tally: int, per_weight: Floats, flow: Floats) -> None:
    """Add to `flow` what `divide_flow` sent to a dish under each label, given its first tally."""
    tallies, prior = seating.tallies, _prior(seating, level)
    while tally:
        row = unsigned(tally)
        label, tally = unsigned(tallies[row, LABEL]), wide(tallies[row, NEXT])
        flow[label] += per_weight[label] * dish_weight(prior, tallies[row, CUSTOMERS], tallies[row, TABLES])


@kernel
def seat(seating: Seating, level: int, context: int, label: int, dish: int, parent: float, random: RandomState) -> bool:
    """Seat a customer, and return whether a table opened. The caller then seats one in the parent restaurant."""
    tallies, prior = seating.tallies, _prior(seating, level)
    whole = _labelled(tallies, first_tally(seating, level, context, ALL), label)
    own = _labelled(tallies, first_tally(seating, level, context, dish), label)
    old = dish_weight(prior, tallies[own, CUSTOMERS], tallies[own, TABLES])
    size = 0
    if not opens_table(old, new_table_weight(prior, tallies[whole, TABLES]) * parent, random):
        size = _table_size(tallies, own, prior.discount, uniform(random) * old)
    _resize_table(seating, level, context, label, dish, own, size, size + 1)
    return size == 0


@kernel
def unseat(seating: Seating, level: int, context: int, label: int, dish: int, random: RandomState) -> bool:
    """Remove one of a dish's customers, and return whether a table closed. The caller then does so in the parent."""
    own = _labelled(seating.tallies, first_tally(seating, level, context, dish), label)
    size = _table_size(seating.tallies, own, 0.0, uniform(random) * seating.tallies[own, CUSTOMERS])
    _resize_table(seating, level, context, label, dish, own, size, size - 1)
    return size == 1


@inline
def _prior(seating: Seating, level: int) -> Prior:
    return Prior(seating.priors[unsigned(level), 0], seating.priors[unsigned(level), 1])


@inline
def _labelled(tallies: Ints, tally: int, label: int) -> int:
    while (tally != 0) & (tallies[unsigned(tally), LABEL] != label):
        tally = wide(tallies[unsigned(tally), NEXT])
    return unsigned(tally)


@inline
def _table_size(tallies: Ints, own: int, discount: float, drawn: float) -> int:
    """Return the size of the table at `drawn`, where each of a dish's tables weighs its size less the discount."""
    row = unsigned(tallies[own, BINS])
    while row:
        drawn -= tallies[row, CUSTOMERS] - discount * tallies[row, TABLES]
        if drawn < 0:
            break
        row = unsigned(tallies[row, NEXT])
    return max(wide(tallies[row, LABEL]), 1)


@inline
def _resize_table(
    seating: Seating, level: int, context: int, label: int, dish: int, own: int, old: int, new: int
) -> None:
    chains, tallies, usage, _ = seating
    for size, sign in (old, -1), (new, 1):
        if size > 1:
            bins = wide(tallies[own, BINS])
            tallies[own, BINS] = _count(tallies, usage, bins, (level, context, wide(BIN)), size, sign * size, sign)
    for name in wide(ALL), wide(dish):
        if context != ONCE and name != ONCE:
            row = claim(chains, context * _MOST_LEVELS + level, name)
            first, opened = wide(chains[row, VALUE]), wide(old == 0) - wide(new == 0)
            chains[row, VALUE] = _count(tallies, usage, first, (level, context, name), label, new - old, opened)
            chains[row, COUNT] += new - old
            usage[_CHAIN_COUNT] += wide(first == 0) - wide(chains[row, COUNT] == 0)
            if chains[row, COUNT] == 0:
                release(chains, row)


@inline
def _count(
    tallies: Ints, usage: Ints, first: int, name: tuple[int, int, int], label: int, customers: int, tables: int
) -> int:
    """Add to a label's tally in the chain from `first`, making or freeing it. Return where the chain then begins."""
    before, row = unsigned(0), unsigned(first)
    while (row != 0) & (tallies[row, LABEL] != label):
        before, row = row, unsigned(tallies[row, NEXT])
    if row == 0:
        row = unsigned(usage[_FIRST_FREE])
        usage[_FIRST_FREE] = tallies[row, NEXT]
        usage[_TALLY_COUNT] += 1
        tallies[row, LEVEL], tallies[row, CONTEXT], tallies[row, DISH] = name
        tallies[row, LABEL], tallies[row, NEXT], first = label, first, wide(row)
    tallies[row, CUSTOMERS] += customers
    tallies[row, TABLES] += tables
    if tallies[row, CUSTOMERS] == 0:
        if before:
            tallies[before, NEXT] = tallies[row, NEXT]
        else:
            first = wide(tallies[row, NEXT])
        tallies[row, NEXT], usage[_FIRST_FREE] = usage[_FIRST_FREE], row
        usage[_TALLY_COUNT] -= 1
    return first


@kernel
def _copy_chains(old: PairTable, new: PairTable) -> None:
    for source in range(len(old)):
        if old[source, COUNT]:
            row = claim(new, old[source, FIRST], old[source, SECOND])
            new[row, COUNT], new[row, VALUE] = old[source, COUNT], old[source, VALUE]
