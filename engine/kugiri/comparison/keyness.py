"""Counts every item in every group, and scores it by G², in one pass over the occurrences.

An item is a stretch of a list of positions: a substring's interval of the suffix array, or a word's tokens. Stretches
nest, so each open one keeps a tally for only the groups that it has met, and hands them to its parent as it closes.
As in Yamamoto and Church (2001), a unit's second occurrence is discounted in the innermost stretch that holds both.
"""

import itertools
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.comparison.groups import Groups
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, rank
from kugiri.threads import in_parallel

_PIECE = 1 << 19
_MOST_PIECES = 256
_AHEAD = 24
_NONE = -1

# The columns of a tally: its group, its counts, the group's tally further out, and the place at which it began.
_GROUP, _COUNT, _UNITS, _OUTER, _BEGAN = range(5)


class Items(NamedTuple):
    """Item `i` occurs at the `counts[i]` positions from `firsts[i]` on. Each comes after all that it contains."""

    positions: Ints
    firsts: Ints
    counts: Ints


class Keys(NamedTuple):
    """One entry for each item and each group in which it is commoner than in the rest."""

    items: Ints
    groups: Ints
    counts: Ints
    inside: Ints
    """The group's units that hold the item."""
    outside: Ints
    """The other groups' units that hold it."""
    g2: Floats

    def take(self, rows: Array | slice) -> "Keys":
        return Keys._make(column[rows] for column in self)


class Keyness(NamedTuple):
    keys: Keys
    """Group by group."""
    tested: Array
    """How many of the tested items are in 0, 1, 2… units."""
    groups_at: Array
    """The group of each of the positions that a chosen item has."""


def keyness(items: Items, chosen: Ints, groups: Groups, least_units: int, least_g2: float, monitor: Monitor) -> Keyness:
    """Test the `chosen` items, ascending, that are in `least_units` or more. O(n) time for any nesting."""
    groups_at, x_log_x = np.empty(len(items.positions), np.int16), x_log_x_table(groups.total)

    def count(piece: Ints) -> tuple[Ints, Array, Array]:
        # Memory that is never written costs nothing, so each buffer is sized for the worst case.
        counts = items.counts[piece]
        found = np.empty((np.minimum(counts, len(groups.sizes)).sum(dtype=np.int64), len(Keys._fields)), np.int32)
        state = _State(
            np.empty((len(piece) + 1, 2), np.int32),
            np.empty((counts.max(), 5), np.int32),
            np.full(len(groups.sizes), _NONE, np.int32),
            np.zeros(len(groups.of_units), np.int32),
        )
        test = _Test(groups.sizes, x_log_x, least_units, least_g2, np.zeros(groups.total + 1, np.int32))
        found = found[: _count(items, piece, groups.unit_starts, groups.of_units, state, test, groups_at, found)]
        return found, np.bincount(found[:, 1], minlength=len(groups.sizes)), np.trim_zeros(test.tested, "b")

    cuts = np.empty(len(chosen) + 1, np.int32)
    cuts = cuts[: _cut(items, chosen, max(_PIECE, len(items.positions) // _MOST_PIECES), cuts)][::-1]
    pieces = in_parallel(count, [chosen[start:stop] for start, stop in itertools.pairwise(cuts)], monitor.part(0, 0.9))
    tested, shares = np.zeros(groups.total + 1, np.int64), np.zeros((len(groups.sizes), len(pieces)), np.int64)
    for number, (_found, by_group, part) in enumerate(pieces):
        shares[:, number] = by_group
        tested[: len(part)] += part
    places = (np.cumsum(shares).reshape(shares.shape) - shares).T.copy()
    columns = np.empty((len(Keys._fields), shares.sum()), np.int32)
    in_parallel(
        lambda number: _deal(pieces[number][0], places[number], columns), range(len(pieces)), monitor.part(0.9, 1)
    )
    return Keyness(Keys._make([*columns[:5], columns[5].view(np.float32)]), tested, groups_at)


def group_units(items: Items, chosen: Ints, groups: Groups) -> Ints:
    """Return, for a few items, the units of every group that hold them."""
    counts, visitors = np.zeros((len(chosen), len(groups.sizes)), np.int32), np.full(len(groups.of_units), -1, np.int32)
    _count_units(items, chosen, groups.unit_starts, groups.of_units, visitors, counts)
    return counts


def x_log_x_table(total: int) -> Floats:
    counts = np.arange(total + 1, dtype=np.float64)
    return counts * np.log(np.maximum(counts, 1))


@inline
def excess_g2(inside: int, size: int, outside: int, x_log_x: Floats) -> float:
    """Return G² if the item is commoner in the group of this size than in the rest, and otherwise 0."""
    total, holding = len(x_log_x) - 1, inside + outside
    if inside * total <= holding * size:
        return 0.0
    cells = x_log_x[inside] + x_log_x[outside] + x_log_x[size - inside] + x_log_x[total - size - outside]
    margins = x_log_x[size] + x_log_x[total - size] + x_log_x[holding] + x_log_x[total - holding]
    return 2 * (cells - margins + x_log_x[total])


@kernel
def _cut(items: Items, chosen: Ints, size: int, cuts: Ints) -> int:
    """Cut the items for the threads, last first and only where no stretch is open. Return how many cuts there are."""
    cuts[0], count = len(chosen), 1
    lowest = last_cut = len(items.positions)
    for row in range(len(chosen) - 1, -1, -1):
        lowest = min(lowest, items.firsts[chosen[row]])
        before = chosen[row - 1]
        if row == 0 or (last_cut - lowest >= size and items.firsts[before] + items.counts[before] <= lowest):
            cuts[count], last_cut = row, lowest
            count += 1
    return count


@kernel
def _deal(found: Ints, places: Array, columns: Ints) -> None:
    """Copy each row to the next place of its group."""
    for row in range(len(found)):
        place = unsigned(places[unsigned(found[row, 1])])
        places[unsigned(found[row, 1])] += 1
        for column in range(len(columns)):
            columns[column, place] = found[row, column]


class _State(NamedTuple):
    stack: Ints
    """Each open item, and its first tally."""
    tallies: Ints
    innermost: Ints
    """Each group's last tally."""
    latest: Ints
    """For each unit, the place after that at which it was last met."""


class _Test(NamedTuple):
    sizes: Ints
    x_log_x: Floats
    least_units: int
    least_g2: float
    tested: Ints


@kernel
def _count(
    items: Items,
    piece: Ints,
    unit_starts: BitVector,
    of_units: Array,
    state: _State,
    test: _Test,
    groups_at: Array,
    found: Ints,
) -> int:
    """Go through the places backwards, so that items open outermost first. Return how many rows of `found` are set."""
    stack, tallies, innermost, latest = state
    positions, firsts, counts = items
    rows = depth = used = base = place = outermost_end = 0
    waiting = len(piece) - 1
    while depth or waiting >= 0:
        opens_at = firsts[piece[waiting]] + counts[piece[waiting]] if waiting >= 0 else _NONE
        if not depth:
            place = outermost_end = opens_at
        elif place == firsts[stack[depth, 0]]:
            rows = _score(stack[depth, 0], tallies[base:used], test, found, rows)
            depth -= 1
            used = _hand_over(tallies, stack[depth, 1] if depth else _NONE, base, used, innermost)
            base = stack[depth, 1] if depth else 0
            continue
        if place == opens_at:
            depth += 1
            stack[depth, 0], stack[depth, 1], base = piece[waiting], used, used
            waiting -= 1
            continue
        stop = max(opens_at, firsts[stack[depth, 0]])
        while place > stop:
            place -= 1
            prefetch(unit_starts, positions[unsigned(max(place - _AHEAD, 0))] >> 5)
            unit = unsigned(rank(unit_starts, positions[unsigned(place)] + 1))
            group = groups_at[unsigned(place)] = of_units[unit]
            if group < 0:
                continue
            own = innermost[unsigned(group)]
            if own < base:
                fresh = tallies[unsigned(used)]
                fresh[_GROUP], fresh[_COUNT], fresh[_UNITS], fresh[_OUTER], fresh[_BEGAN] = group, 0, 0, own, place
                own = innermost[unsigned(group)] = used
                used += 1
            tallies[unsigned(own), _COUNT] += 1
            tallies[unsigned(own), _UNITS] += 1
            before, latest[unit] = latest[unit], place + 1
            if 0 < before <= outermost_end:
                while tallies[unsigned(own), _BEGAN] + 1 < before:
                    own = tallies[unsigned(own), _OUTER]
                tallies[unsigned(own), _UNITS] -= 1
    return rows


@kernel
def _count_units(
    items: Items, chosen: Ints, unit_starts: BitVector, groups: Array, visitors: Ints, counts: Ints
) -> None:
    for row, item in enumerate(chosen):
        for position in items.positions[items.firsts[item] : items.firsts[item] + items.counts[item]]:
            unit = rank(unit_starts, position + 1)
            if visitors[unit] != row and groups[unit] >= 0:
                visitors[unit] = row
                counts[row, groups[unit]] += 1


@inline
def _score(item: int, tallies: Ints, test: _Test, found: Ints, rows: int) -> int:
    holding = 0
    for tally in range(len(tallies)):
        holding += tallies[tally, _UNITS]
    if holding < test.least_units:
        return rows
    test.tested[unsigned(holding)] += 1
    for tally in range(len(tallies)):
        group, inside = tallies[tally, _GROUP], tallies[tally, _UNITS]
        g2 = excess_g2(inside, test.sizes[unsigned(group)], holding - inside, test.x_log_x)
        if g2 > test.least_g2:
            row = found[unsigned(rows)]
            row[0], row[1], row[2], row[3], row[4] = item, group, tallies[tally, _COUNT], inside, holding - inside
            row[5] = np.float32(g2).view(np.int32)
            rows += 1
    return rows


@inline
def _hand_over(tallies: Ints, parent_base: int, base: int, used: int, innermost: Ints) -> int:
    """Add a closed item's tallies to its parent's, or drop them if it has none. Return how many are in use."""
    kept = base
    for closed in range(base, used):
        tally = tallies[unsigned(closed)]
        group, outer = unsigned(tally[_GROUP]), tally[_OUTER]
        if parent_base == _NONE:
            innermost[group] = _NONE
        elif outer >= parent_base:
            tallies[unsigned(outer), _COUNT] += tally[_COUNT]
            tallies[unsigned(outer), _UNITS] += tally[_UNITS]
            innermost[group] = outer
        else:
            for column in range(5):
                tallies[unsigned(kept), column] = tally[column]
            innermost[group] = kept
            kept += 1
    return kept
