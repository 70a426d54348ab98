"""Sorts the LMS suffixes of a text by their first few dozen symbols, on every core.

One scan deals them into buckets with the start of their coded text. Each bucket is sorted as integers, and then so are
its ties by their next bits, a few thousand at a time, whose text stays in the cache. In natural text this orders nearly
all of them. Those still tied agree at least up to their next LMS position, which is all that SA-IS asks of a name.
"""

import itertools
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.ordered_code import KEY_BITS, LONGEST_CODE, LONGEST_KEY, OrderedCode, key_at, prepend
from kugiri.threads import in_parallel

POSITION = 2**31 - 1

# An entry is 64 bits with a position in the lowest 31. Above it stands its first key and, once that is sorted, how many
# symbols it shares with the rest of its tie and whether it is tied with the entry before.
_POSITION_BITS = 31
_FIRST_KEY = 2**KEY_BITS - 1 - POSITION
_TIED = 1 << 62
_MOST_BUCKET_BITS = 12
_AT_ONCE = 1 << 13
_PATIENCE = 4
"""The rounds after which a tie is taken for a long repeat."""
_AHEAD = 16


class Block(NamedTuple):
    start: int
    stop: int
    next_is_smaller: int
    """Whether the suffix at `stop` is S."""


def sort_lms(text: Symbols, counts: Ints, blocks: list[Block], suffixes: Ints, monitor: Monitor) -> int:
    """Write the LMS positions in order at the front of `suffixes`, and return how many they are.

    The sign bit marks one that is tied with the one before. `counts` is of each symbol.
    """
    code, bucket_bits = OrderedCode.of(counts), min(max(len(text).bit_length() - 17, 0), _MOST_BUCKET_BITS)
    entries = suffixes[: len(suffixes) & ~1].view(np.int64)  # At most every other suffix is an LMS.
    cursors = np.zeros((len(blocks), 1 << bucket_bits), np.int64)

    def deal(into: Array, part: Monitor) -> None:
        numbered = list(enumerate(blocks))
        in_parallel(lambda each: _deal(text, code, *each[1], bucket_bits, cursors[each[0]], into), numbered, part)

    deal(entries[:0], monitor.part(0, 0.07))
    bounds = np.append(0, np.cumsum(cursors.sum(axis=0)))
    cursors[:] = bounds[:-1] + np.cumsum(cursors, axis=0) - cursors
    deal(entries, monitor.part(0.07, 0.2))
    buckets = [entries[start:stop] for start, stop in itertools.pairwise(bounds.tolist()) if stop > start]
    first_bits = bucket_bits + LONGEST_CODE
    in_parallel(lambda bucket: _sort_bucket(text, code, first_bits, bucket, monitor), buckets, monitor.part(0.2, 1))
    _narrow(entries[: bounds[-1]], suffixes)
    return int(bounds[-1])


def _sort_bucket(text: Symbols, code: OrderedCode, first_bits: int, bucket: Array, monitor: Monitor) -> None:
    bucket.sort()
    slots = np.empty(len(bucket), np.int32)
    waiting = [(slots[: _first_ties(bucket, slots)], 1)]
    while waiting:
        monitor.check()
        tied, turn = waiting.pop()
        cut, ties = _whole_ties(bucket, tied)
        if cut < len(tied):
            waiting.append((tied[cut:], turn))
        if cut:
            index_bits = (cut - 1).bit_length()
            bits = min(KEY_BITS - index_bits - (ties - 1).bit_length(), LONGEST_KEY)
            keys, moved = np.empty((2, cut), np.int64)
            _next_keys(text, code, bucket, tied[:cut], first_bits, bits, index_bits, keys, moved)
            keys.sort()
            give_up = turn >= _PATIENCE and turn.bit_count() == 1  # ever more rarely, since it reads the whole tie
            waiting.append((tied[: _regroup(text, keys, moved, index_bits, give_up, bucket, tied)], turn + 1))


@inline
def next_lms(text: Symbols, position: int, stop: int) -> int:
    """Return the LMS position that follows this one, or -1 if the text before `stop` does not show it."""
    found = -1
    for place in range(position + 1, stop):
        if text[unsigned(place)] < text[unsigned(place - 1)]:
            found = place
        elif found >= 0 and text[unsigned(place)] > text[unsigned(place - 1)]:
            return found
    return -1


@kernel
def _deal(
    text: Symbols,
    code: OrderedCode,
    start: int,
    stop: int,
    next_is_smaller: int,
    bucket_bits: int,
    cursors: Array,
    entries: Array,
) -> None:
    """Advance a bucket's cursor for each LMS position in (start, stop], and write its entry if there is room."""
    key = key_at(text, code, stop, LONGEST_KEY)[0] << (KEY_BITS - LONGEST_KEY)
    for position in range(stop, start, -1):
        symbol = text[unsigned(position - 1)]
        is_smaller = wide(symbol < text[unsigned(position)] + next_is_smaller)
        if next_is_smaller > is_smaller:
            bucket = unsigned(key >> (KEY_BITS - bucket_bits))
            if len(entries):
                entries[unsigned(cursors[bucket])] = key << bucket_bits & _FIRST_KEY | position
                prefetch(entries, cursors[bucket] + 8)
            cursors[bucket] += 1
        key, next_is_smaller = prepend(code, symbol, key), is_smaller


@kernel
def _first_ties(entries: Array, tied: Ints) -> int:
    """Replace the sorted keys by marks. List the slots that are in a tie, and return how many."""
    count, with_previous = 0, 0
    for slot in range(len(entries)):
        with_next = wide(slot + 1 < len(entries) and entries[slot] ^ entries[slot + 1] <= POSITION)
        entries[slot] = entries[slot] & POSITION | with_previous * _TIED
        tied[unsigned(count)] = slot
        count += with_previous | with_next
        with_previous = with_next
    return count


@kernel
def _whole_ties(entries: Array, tied: Ints) -> tuple[int, int]:
    """Return how many slots to take next, and in how many ties. A large tie goes alone, to leave bits for its keys."""
    cut = ties = 0
    for place in range(1, len(tied) + 1):
        begins = place == len(tied) or entries[unsigned(tied[place])] < _TIED
        if place > _AT_ONCE and ties:
            break
        cut, ties = place if begins else cut, ties + begins
    return cut, ties


@kernel
def _next_keys(
    text: Symbols,
    code: OrderedCode,
    entries: Array,
    tied: Ints,
    first_bits: int,
    bits: int,
    index_bits: int,
    keys: Array,
    moved: Array,
) -> None:
    """Write for each slot its tie's number, its next bits and its index as one key, and its deeper entry to `moved`."""
    tie, depth = -1, 0
    for index in range(len(tied)):
        ahead = entries[unsigned(tied[unsigned(min(index + _AHEAD, len(tied) - 1))])]
        ahead = (ahead & POSITION) + (ahead >> _POSITION_BITS & POSITION)
        prefetch(text, ahead)
        prefetch(text, ahead + 16)
        entry = entries[unsigned(tied[index])]
        position = entry & POSITION
        tie += entry < _TIED
        if entry & ~_TIED > POSITION:
            depth = entry >> _POSITION_BITS & POSITION
        elif entry < _TIED:
            depth = key_at(text, code, position, first_bits)[1] - position
        key, end = key_at(text, code, position + depth, bits)
        keys[index] = (tie << bits | key) << index_bits | index
        moved[index] = (end - position) << _POSITION_BITS | position


@kernel
def _regroup(
    text: Symbols, keys: Array, moved: Array, index_bits: int, give_up: bool, entries: Array, tied: Ints
) -> int:
    """Put the entries in the order of the sorted keys. Keep the slots that are still tied, and return how many."""
    count, with_previous, is_open, index_mask = 0, 0, 1, (1 << index_bits) - 1
    for place in range(len(keys)):
        with_next = wide(place + 1 < len(keys) and keys[place] ^ keys[place + 1] <= index_mask)
        slot, entry = tied[place], moved[unsigned(keys[place] & index_mask)]
        entries[unsigned(slot)] = entry | with_previous * _TIED
        if give_up and with_next > with_previous:
            is_open = wide(next_lms(text, entry & POSITION, (entry & POSITION) + (entry >> _POSITION_BITS)) < 0)
        tied[unsigned(count)] = slot
        count += (with_previous | with_next) & is_open
        with_previous = with_next
    return count


@kernel
def _narrow(entries: Array, suffixes: Ints) -> None:
    """The two arrays begin at one address."""
    for slot in range(len(entries)):
        suffixes[slot] = entries[slot] & POSITION | wide(entries[slot] >= _TIED) << 31
