"""Folds a group's nested and overlapping strings into rows.

Strings come strongest first, and each row claims its places in the group's text. A string that is left with too
little of its own joins the row that it overlaps most. But a fragment can outscore its phrase through one stray
occurrence, so a longer string takes the row over if it accounts for most of the fragment's strength.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, Symbols
from kugiri.comparison.groups import Groups
from kugiri.comparison.keyness import Items, Keys, excess_g2, x_log_x_table
from kugiri.comparison.topic_phrases import trimmed
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.bit_vector import BitVector, rank

_G2_AT_5_PERCENT = 3.84

_MOST_ROWS = 2**16 - 1
_CLAIMED_AT_MOST, _CLAIMED_AT_LEAST = 1 << 22, 256
"""Characters for all of a string's occurrences, and for each. It keeps a text of one repeated letter linear."""
_READ_AT_MOST = 1 << 14
"""Characters, beyond which only some of a string's occurrences are checked for overlaps."""

# The columns of the table of rows. Counts are of what no longer string has taken.
_STRING, _HEAD, _LENGTH, _COUNT, _INSIDE, _OUTSIDE, _AT_FIRST, _SHARED, _MET = range(9)


class Ground(NamedTuple):
    """What all groups fold on. Each writes only within its own documents."""

    text: Symbols
    solid: Mask
    items: Items
    groups_at: Array
    unit_starts: BitVector
    x_log_x: Floats
    decisive_g2: float
    """What the strongest of so many tests would reach by chance."""
    owners: Array
    """The row that has claimed each position, counted from 1."""
    unit_visitors: Ints
    """The last string to be free in each unit, counted from 1."""

    @classmethod
    def of(cls, text: Symbols, solid: Mask, items: Items, groups_at: Array, groups: Groups, tests: int) -> "Ground":
        owners, visitors = np.zeros(len(text), np.uint16), np.zeros(len(groups.of_units), np.int32)
        x_log_x, decisive = x_log_x_table(groups.total), 2 * float(np.log(tests + 1))
        return cls(text, solid, items, groups_at, groups.unit_starts, x_log_x, decisive, owners, visitors)


class Folder:
    """One group's rows so far."""

    def __init__(self, ground: Ground, group: int, size: int) -> None:
        self._ground, self._group, self._size = ground, group, size
        self._rows, self._strengths = np.zeros((_MOST_ROWS + 1, 9), np.int64), np.zeros(_MOST_ROWS + 1)
        self._made = 0
        self._homes = np.zeros(0, np.int32)
        """The row that each string so far began or joined."""

    def __len__(self) -> int:
        return int(np.count_nonzero(self._rows[1 : self._made + 1, _HEAD] == 0))

    def add(self, strings: Keys, offsets: Ints, lengths: Ints) -> None:
        """Fold some more strings, which are no stronger than those before."""
        homes, met = np.empty(len(offsets), np.int32), np.empty(_MOST_ROWS, np.int32)
        known = self._ground, self._group, self._size, self._rows, self._strengths, self._made
        self._made = _fold(*known, len(self._homes), strings, offsets, lengths, met, homes)
        self._homes = np.append(self._homes, homes)

    def result(self) -> tuple[Ints, Ints]:
        """Return the strings that head the rows, strongest first, and for every string the one that heads its row."""
        rows = self._rows[: self._made + 1]
        heads = np.arange(len(rows))
        while (further := rows[heads, _HEAD]).any():
            heads = np.where(further, further, heads)
        standing = np.flatnonzero(rows[1:, _HEAD] == 0) + 1
        order = standing[np.argsort(-self._strengths[standing], kind="stable")]
        return rows[order, _STRING].astype(np.int32), rows[heads[self._homes], _STRING].astype(np.int32)


@kernel
def _fold(
    ground: Ground,
    group: int,
    size: int,
    rows: Array,
    strengths: Floats,
    made: int,
    earlier: int,
    strings: Keys,
    offsets: Ints,
    lengths: Ints,
    met: Ints,
    homes: Ints,
) -> int:
    """Set the home of each string, and return how many rows have been made. `met` is room for a list of rows."""
    items = ground.items
    for string in range(len(offsets)):
        count, inside, outside = strings.counts[string], wide(strings.inside[string]), wide(strings.outside[string])
        first, offset = wide(items.firsts[strings.items[string]]), wide(offsets[string])
        stop = first + items.counts[strings.items[string]]
        reach = min(wide(lengths[string]), max(_CLAIMED_AT_MOST // count, _CLAIMED_AT_LEAST))
        start, end = trimmed(ground.text, ground.solid, items.positions[first] + offset, wide(lengths[string]))
        g2, length = strings.g2[string], end - start
        step = max(min(count * reach // _READ_AT_MOST, count // 32), 1)
        places = range(first, stop, step)
        free, met_count = _meet(ground, group, places, offset, reach, earlier + string + 1, rows, met)
        free = min(free * step, inside)

        nearest, rivals, beaten, shared, shared_outside = 0, 0, 0, 0, 0.0
        for row in met[:met_count]:
            rows[row, _SHARED] *= step
            nearest = row if rows[row, _SHARED] > rows[nearest, _SHARED] else nearest
            shared += rows[row, _SHARED]
            shared_outside += rows[row, _OUTSIDE] * min(rows[row, _SHARED] / max(rows[row, _COUNT], 1), 1.0)
            if 2 * rows[row, _SHARED] >= count:
                rivals += 1
                beaten += _takes_over(ground, size, rows[row], inside, outside, length, g2)
        takes_over = rivals > 0 and beaten == rivals
        taken = int(
            shared_outside * (inside - free) / max(shared, 1)
        )  # The rest is taken to lose units as the group does.
        own = g2 if takes_over else min(excess_g2(free, size, max(outside - taken, 0), ground.x_log_x), g2)
        if made < _MOST_ROWS and (takes_over or not met_count or _stands(free, inside, own, g2)):
            made += 1
            homes[string], strengths[made], new = made, own, rows[made]
            new[_STRING], new[_LENGTH], new[_COUNT] = earlier + string, length, count
            new[_INSIDE], new[_OUTSIDE], new[_AT_FIRST] = inside, outside, inside
            _claim(ground, group, first, stop, offset, reach, made, takes_over)
        else:
            homes[string], takes_over = nearest or made, False
        for row in met[:met_count]:
            rival = rows[row]
            if takes_over and 2 * rival[_SHARED] >= count:
                rival[_INSIDE], rival[_OUTSIDE] = _left_over(rival, inside, outside)
                rival[_COUNT] -= rival[_SHARED]
                left = min(excess_g2(rival[_INSIDE], size, rival[_OUTSIDE], ground.x_log_x), g2)
                rival[_HEAD] = 0 if _stands(rival[_INSIDE], rival[_AT_FIRST], left, strengths[row]) else made
                strengths[row] = left
            rival[_SHARED] = rival[_MET] = 0
    return made


@kernel
def _meet(
    ground: Ground, group: int, places: range, offset: int, reach: int, visitor: int, rows: Array, met: Ints
) -> tuple[int, int]:
    """Count the occurrences that each row shares. Return the units with a free occurrence, and the rows met."""
    free = met_count = 0
    for place in places:
        if ground.groups_at[unsigned(place)] != group:
            continue
        position, is_free = ground.items.positions[unsigned(place)] + offset, True
        for covered in range(position, position + reach, 1 + reach // _CLAIMED_AT_LEAST):
            if ground.owners[unsigned(covered)]:
                row = np.int64(ground.owners[unsigned(covered)])
                is_free = False
                while rows[row, _HEAD]:
                    row = rows[row, _HEAD]
                if rows[row, _MET] != place + 1:
                    met[met_count] = row
                    met_count += rows[row, _SHARED] == 0
                    rows[row, _SHARED] += 1
                    rows[row, _MET] = place + 1
        if is_free:
            unit = unsigned(rank(ground.unit_starts, position - offset + 1))
            free += ground.unit_visitors[unit] != visitor
            ground.unit_visitors[unit] = visitor
    return free, met_count


@kernel
def _claim(
    ground: Ground, group: int, first: int, stop: int, offset: int, reach: int, row: int, taking_over: bool
) -> None:
    for place in range(first, stop):
        if ground.groups_at[unsigned(place)] == group:
            position = ground.items.positions[unsigned(place)] + offset
            for claimed in range(position, position + reach):
                if taking_over or not ground.owners[unsigned(claimed)]:
                    ground.owners[unsigned(claimed)] = row


@inline
def _stands(free: int, inside: int, own_g2: float, g2: float) -> bool:
    return 2 * free > inside and own_g2 >= min(_G2_AT_5_PERCENT, g2 / 2)


@inline
def _left_over(row: Array, inside: int, outside: int) -> tuple[int, int]:
    """Return a row's units inside and outside the group, less those of a string that contains it."""
    return max(row[_INSIDE] - inside, 0), max(row[_OUTSIDE] - outside, 0)


@inline
def _takes_over(ground: Ground, size: int, row: Array, inside: int, outside: int, length: int, g2: float) -> bool:
    """A longer string must outscore what it leaves of the row, and cover more text or be surely more particular."""
    left_inside, left_outside = _left_over(row, inside, outside)
    if length <= row[_LENGTH] or g2 <= excess_g2(left_inside, size, left_outside, ground.x_log_x):
        return False
    more_particular = g2 >= ground.decisive_g2 and outside * row[_INSIDE] < row[_OUTSIDE] * inside
    return more_particular or inside * length > row[_INSIDE] * row[_LENGTH]
