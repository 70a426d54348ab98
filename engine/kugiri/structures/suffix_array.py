"""Suffix arrays by induced sorting (SA-IS: Nong, Zhang and Chan 2009).

A suffix is S if it is smaller than the next one and L otherwise; an S that follows an L is an LMS.
Sorted LMS suffixes induce the order of all others in two scans. No array of types is kept: an entry's
sign bit says that the running scan must not induce from it. The paper names LMS substrings by inducing too, on one
core. Here `lms_sort` names them, so finely that the recursion sees only the text's long repeats.
"""

import numpy as np

from kugiri.arrays import Ints, Symbols
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, bits_at, rank
from kugiri.structures.lms_sort import POSITION, Block, next_lms, sort_lms
from kugiri.threads import blocks, over_blocks

_SIGN = -(2**31)
_AHEAD = 64
"""How many entries ahead of a scan its random reads are prefetched."""
_SCAN_BLOCK = 1 << 22
_CACHED_BUCKETS = 1 << 19


def suffix_array(text: Symbols, alphabet_size: int, monitor: Monitor | None = None) -> Ints:
    """Return the positions of the suffixes of `text` in ascending order. Symbols lie below `alphabet_size`.

    O(n log n) time. Beside the result it needs under a byte a symbol, and up to four if the whole text repeats.
    """
    monitor, suffixes = monitor or Monitor(), np.zeros(len(text), np.int32)
    if len(text) > 1:
        counts = np.zeros((alphabet_size, 2), np.int32)
        scanned = _count(text, counts, monitor.part(0, 0.05))
        lms_count = sort_lms(text, counts[:, 0], scanned, suffixes, monitor.part(0.05, 0.55))
        _break_ties(text, suffixes[:lms_count], suffixes[lms_count:], monitor.part(0.55, 0.65))
        bounds = np.zeros(alphabet_size + 1, np.int32)
        np.cumsum(counts[:, 0], out=bounds[1:])
        _spread_sorted_lms(bounds, counts, lms_count, suffixes)
        _induce(text, bounds, suffixes, monitor.part(0.65, 1))
    return suffixes


def _count(text: Symbols, counts: Ints, monitor: Monitor) -> list[Block]:
    """Count each symbol's suffixes and its LMS suffixes. Return blocks of the text that can then be scanned apart."""
    scanned, next_is_smaller = [], 0
    counts[text[-1], 0] = 1
    for start, stop in reversed(blocks(len(text) - 1, _SCAN_BLOCK)):
        scanned.append(Block(start, stop, next_is_smaller))
        next_is_smaller = _count_block(text, start, stop, next_is_smaller, counts)
        monitor.progress(1 - start / len(text))
    return scanned


def _break_ties(text: Symbols, ordered: Ints, room: Ints, monitor: Monitor) -> None:
    """Sort the reduced text, in which a tie shares a name. It needs only the tied, and the LMS after each."""
    tied = _list_tied(ordered, room)
    if not tied:
        return
    count = _list_followers(text, bits_at(room[:tied], len(text)), tied, room)
    reduced, monitor = room[:count], monitor.part(0.1, 1)
    name_count = _name(ordered, bits_at(reduced, len(text)), reduced)
    order = suffix_array(reduced, name_count, monitor.part(0, 0.9))
    _exchange_marked(ordered, reduced, False)
    reduced.sort()  # These are now the positions, in text order.
    over_blocks(lambda start, stop: _look_up(order[start:stop], reduced), count, monitor.part(0.9, 1))
    _exchange_marked(ordered, order, True)


def _induce(text: Symbols, bounds: Ints, suffixes: Ints, monitor: Monitor) -> None:
    """Induce L suffixes rightwards, then S suffixes leftwards."""
    heads, last = bounds[:-1].copy(), len(text) - 1
    suffixes[heads[text[last]]] = last | (_SIGN if text[last - 1] < text[last] else 0)  # induced by the empty suffix
    heads[text[last]] += 1
    for start, stop in blocks(len(text), _SCAN_BLOCK):
        _induce_larger(text, heads, suffixes, start, stop)
        monitor.progress(stop / len(text) / 2)
    for start, stop in reversed(blocks(len(text), _SCAN_BLOCK)):
        _induce_smaller(text, bounds[1:], suffixes, start, stop)
        monitor.progress(1 - start / len(text) / 2)


@kernel
def _count_block(text: Symbols, start: int, stop: int, next_is_smaller: int, counts: Ints) -> int:
    for position in range(stop, start, -1):
        symbol, following = text[unsigned(position - 1)], text[unsigned(position)]
        is_smaller = wide(symbol < following + next_is_smaller)
        counts[unsigned(symbol), 0] += 1
        counts[unsigned(following), 1] += next_is_smaller > is_smaller
        next_is_smaller = is_smaller
    return next_is_smaller


@kernel
def _list_tied(ordered: Ints, listed: Ints) -> int:
    count = 0
    for slot in range(len(ordered)):
        listed[unsigned(count)] = ordered[slot] & POSITION
        count += ordered[slot] | ordered[unsigned(min(slot + 1, len(ordered) - 1))] < 0
    return count


@inline
def _is_set(bits: BitVector, position: int) -> bool:
    return rank(bits, position + 1) > rank(bits, position)


@kernel
def _list_followers(text: Symbols, is_tied: BitVector, tied: int, listed: Ints) -> int:
    count = tied
    for slot in range(tied):
        ahead = listed[unsigned(min(slot + _AHEAD, tied - 1))]
        prefetch(text, ahead)
        prefetch(is_tied, ahead >> 5)
        follower = next_lms(text, wide(listed[slot]), len(text))
        if not _is_set(is_tied, follower):
            listed[unsigned(count)] = follower
            count += 1
    return count


@kernel
def _name(ordered: Ints, listed: BitVector, reduced: Ints) -> int:
    """Write the names of the listed positions in text order, and mark just those. Return how many names there are."""
    name = -1
    for slot in range(len(ordered)):
        prefetch(listed, (ordered[unsigned(min(slot + _AHEAD, len(ordered) - 1))] & POSITION) >> 5)
        position = ordered[slot] & POSITION
        if _is_set(listed, position):
            name += ordered[slot] >= 0
            reduced[unsigned(rank(listed, position))] = name
            ordered[slot] |= _SIGN
    return name + 1


@kernel
def _exchange_marked(ordered: Ints, positions: Ints, put: bool) -> None:
    """Copy the marked entries out, or else put others in their places."""
    count = 0
    for slot in range(len(ordered)):
        if ordered[slot] < 0:
            if put:
                ordered[slot] = positions[unsigned(count)]
            else:
                positions[unsigned(count)] = ordered[slot] & POSITION
            count += 1


@kernel
def _look_up(numbers: Ints, values: Ints) -> None:
    for slot in range(len(numbers)):
        prefetch(values, numbers[unsigned(min(slot + _AHEAD, len(numbers) - 1))])
        numbers[slot] = values[unsigned(numbers[slot])]


@kernel
def _spread_sorted_lms(bounds: Ints, counts: Ints, lms_count: int, suffixes: Ints) -> None:
    """Move the sorted LMS suffixes to the ends of their buckets, and clear the rest."""
    for symbol in range(len(counts) - 1, -1, -1):
        first = bounds[symbol + 1] - counts[symbol, 1]
        lms_count -= counts[symbol, 1]
        for offset in range(counts[symbol, 1] - 1, -1, -1):
            suffixes[unsigned(first + offset)] = suffixes[unsigned(lms_count + offset)]
        for slot in range(bounds[symbol], first):
            suffixes[unsigned(slot)] = 0


@inline
def _fetch_ahead(text: Symbols, buckets: Ints, suffixes: Ints, far: int, near: int) -> None:
    """Prefetch the text of one entry and, where the buckets outgrow the cache, the bucket of a nearer one."""
    prefetch(text, max(suffixes[unsigned(far)] - 2, 0))
    if len(buckets) > _CACHED_BUCKETS:
        prefetch(buckets, text[unsigned(max(suffixes[unsigned(near)] - 1, 0))])


@kernel
def _induce_larger(text: Symbols, heads: Ints, suffixes: Ints, start: int, stop: int) -> None:
    for here in range(start, stop):
        _fetch_ahead(text, heads, suffixes, min(here + _AHEAD, len(text) - 1), min(here + _AHEAD // 2, len(text) - 1))
        entry = wide(suffixes[unsigned(here)])
        suffixes[unsigned(here)] = entry ^ _SIGN
        if entry > 0:
            position = entry - 1
            symbol = text[unsigned(position)]
            slot = heads[unsigned(symbol)]
            heads[unsigned(symbol)] = slot + 1
            follows_smaller = text[unsigned(position - (position > 0))] < symbol
            suffixes[unsigned(slot)] = position | wide(follows_smaller) << 31


@kernel
def _induce_smaller(text: Symbols, tails: Ints, suffixes: Ints, start: int, stop: int) -> None:
    for here in range(stop - 1, start - 1, -1):
        _fetch_ahead(text, tails, suffixes, max(here - _AHEAD, 0), max(here - _AHEAD // 2, 0))
        entry = wide(suffixes[unsigned(here)])
        suffixes[unsigned(here)] = entry & POSITION
        if entry > 0:
            position = entry - 1
            symbol = text[unsigned(position)]
            slot = tails[unsigned(symbol)] - 1
            tails[unsigned(symbol)] = slot
            follows_larger = text[unsigned(position - (position > 0))] > symbol
            suffixes[unsigned(slot)] = position | wide(follows_larger) << 31
