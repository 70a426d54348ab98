"""Suffix arrays by induced sorting (SA-IS: Nong, Zhang and Chan 2009).

A suffix is S if it is smaller than the next one and L otherwise; an S that follows an L is an LMS.
Sorted LMS suffixes induce the order of all others in two scans. No array of types is kept: an entry's
sign bit says that the running scan must not induce from it.
"""

import numpy as np

from kugiri.arrays import Ints, Symbols, ranges
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans
from kugiri.threads import blocks, over_blocks

_SIGN = -(2**31)
_POSITION = 2**31 - 1
_AHEAD = 64
"""How many entries ahead of a scan its random reads are prefetched."""
_SCAN_BLOCK = 1 << 23
_CACHED_BUCKETS = 1 << 19
_SAMPLE = 1 << 16


def suffix_array(text: Symbols, alphabet_size: int, monitor: Monitor | None = None) -> Ints:
    """Return the positions of the suffixes of `text` in ascending order. Symbols lie below `alphabet_size`.

    O(n) time, and about 2n bytes beside the result.
    """
    suffixes = np.zeros(len(text), np.int32)
    _sort(text, alphabet_size, suffixes, monitor or Monitor(), outermost=True)
    return suffixes


def _sort(text: Symbols, alphabet_size: int, suffixes: Ints, monitor: Monitor, *, outermost: bool = False) -> None:
    """Fill `suffixes`, which holds zeros."""
    if len(text) < 2:
        return
    bounds = np.zeros(alphabet_size + 1, np.int32)
    lms = np.empty(len(text) // 2 + 1, np.int32)
    lms = lms[_find_lms(text, bounds[1:], lms) :]
    np.cumsum(bounds, out=bounds)
    if len(lms):
        _sort_lms(text, bounds, lms, suffixes, outermost and _mostly_repeated(text, lms), monitor.part(0, 0.75))
    suffixes[len(lms) :] = 0
    _spread_sorted_lms(text, bounds, lms, np.zeros(alphabet_size, np.int32), suffixes)
    _induce(text, bounds, suffixes, monitor.part(0.75, 1), final=True)


def _sort_lms(text: Symbols, bounds: Ints, lms: Ints, suffixes: Ints, repeated: bool, monitor: Monitor) -> None:
    """Leave the LMS suffixes in order at the front of `suffixes`, of which they are at most half."""
    ordered, names = suffixes[: len(lms)], suffixes[len(lms) :]
    if repeated:
        name_count = _name_distinct(text, len(bounds) - 1, lms, names, monitor.part(0, 0.3))
    else:
        _drop_into_buckets(text, bounds[1:].copy(), lms, suffixes)
        _induce(text, bounds, suffixes, monitor.part(0, 0.3), final=False)
        _collect_marked(suffixes)
        _note_lengths(lms, names)
        name_count = _name_substrings(text, ordered, names)
        _gather_names(lms, names)
    if name_count < len(lms):
        ordered[:] = 0
        _sort(names[: len(lms)], name_count, ordered, monitor.part(0.4, 0.95))
        over_blocks(lambda start, stop: _look_up(ordered[start:stop], lms), len(lms), monitor.part(0.95, 1))


def _mostly_repeated(text: Symbols, lms: Ints) -> bool:
    """Tell from a sample whether the LMS substrings are few, as they are in an alphabet's text."""
    if len(lms) < 2 * _SAMPLE:
        return False
    step = len(lms) // _SAMPLE
    starts, ends = lms[:-1:step].copy(), lms[1::step] + 1
    firsts = number_spans(text, starts, ends, Monitor())[1]
    return bool(4 * (ends - starts)[firsts].sum() < (ends - starts).sum())


def _name_distinct(text: Symbols, alphabet_size: int, lms: Ints, names: Ints, monitor: Monitor) -> int:
    """Write the reduced text by sorting each LMS substring once only. Return how many differ.

    They sort as the suffixes of their own concatenation do, if a greatest symbol follows each but the last.
    """
    numbers, firsts = number_spans(text, lms[:-1], lms[1:] + 1, monitor.part(0, 0.7))
    starts, ends = lms[np.append(firsts, -1)], np.append(lms[firsts + 1] + 2, len(text))
    joined = text[ranges(starts, ends)].astype(np.int32)
    offsets = np.cumsum(ends - starts) - (ends - starts)
    joined[offsets[1:] - 1] = alphabet_size
    pieces = np.full(len(joined), -1, np.int32)
    pieces[offsets] = np.arange(len(offsets))
    suffixes = np.zeros_like(joined)
    _sort(joined, alphabet_size + 1, suffixes, monitor.part(0.7, 0.9))
    order = pieces[suffixes]
    ranks = np.argsort(order[order >= 0]).astype(np.int32)
    over_blocks(lambda start, stop: _look_up(numbers[start:stop], ranks), len(numbers), monitor.part(0.9, 1))
    names[: len(numbers)], names[len(numbers)] = numbers, ranks[-1]
    return len(ranks)


def _induce(text: Symbols, bounds: Ints, suffixes: Ints, monitor: Monitor, *, final: bool) -> None:
    """Induce L suffixes rightwards, then S suffixes leftwards. Unless `final`, only LMS suffixes end up marked."""
    heads, last = bounds[:-1].copy(), len(text) - 1
    suffixes[heads[text[last]]] = last | (_SIGN if text[last - 1] < text[last] else 0)  # induced by the empty suffix
    heads[text[last]] += 1
    for start, stop in blocks(len(text), _SCAN_BLOCK):
        _induce_larger(text, heads, suffixes, start, stop, final)
        monitor.progress(stop / len(text) / 2)
    tails = bounds[1:].copy()
    for start, stop in reversed(blocks(len(text), _SCAN_BLOCK)):
        _induce_smaller(text, tails, suffixes, start, stop, final)
        monitor.progress(1 - start / len(text) / 2)


@kernel
def _find_lms(text: Symbols, counts: Ints, lms: Ints) -> int:
    """Count the symbols and write the LMS positions at the end of `lms`. Return where they begin."""
    slot = len(lms) - 1
    next_is_smaller = 0
    counts[text[-1]] += 1
    for position in range(len(text) - 2, -1, -1):
        symbol = text[unsigned(position)]
        counts[unsigned(symbol)] += 1
        is_smaller = wide(symbol < text[unsigned(position + 1)] + next_is_smaller)
        lms[unsigned(slot)] = position + 1
        slot -= next_is_smaller & (1 - is_smaller)
        next_is_smaller = is_smaller
    return slot + 1


@kernel
def _drop_into_buckets(text: Symbols, tails: Ints, lms: Ints, suffixes: Ints) -> None:
    for position in lms:
        symbol = unsigned(text[unsigned(position)])
        tails[symbol] -= 1
        suffixes[unsigned(tails[symbol])] = position


@kernel
def _spread_sorted_lms(text: Symbols, bounds: Ints, lms: Ints, counts: Ints, suffixes: Ints) -> None:
    """Move the sorted LMS suffixes to the ends of their buckets. Counting them in text order spares random reads."""
    for position in lms:
        counts[unsigned(text[unsigned(position)])] += 1
    rank = len(lms)
    for symbol in range(len(counts) - 1, -1, -1):
        for slot in range(bounds[symbol + 1] - 1, bounds[symbol + 1] - 1 - counts[symbol], -1):
            rank -= 1
            position, suffixes[unsigned(rank)] = suffixes[unsigned(rank)], 0
            suffixes[unsigned(slot)] = position


@inline
def _fetch_ahead(text: Symbols, buckets: Ints, suffixes: Ints, far: int, near: int) -> None:
    """Prefetch the text of one entry and, where the buckets outgrow the cache, the bucket of a nearer one."""
    prefetch(text, max(suffixes[unsigned(far)] - 2, 0))
    if len(buckets) > _CACHED_BUCKETS:
        prefetch(buckets, text[unsigned(max(suffixes[unsigned(near)] - 1, 0))])


@kernel
def _induce_larger(text: Symbols, heads: Ints, suffixes: Ints, start: int, stop: int, final: bool) -> None:
    for rank in range(start, stop):
        _fetch_ahead(text, heads, suffixes, min(rank + _AHEAD, len(text) - 1), min(rank + _AHEAD // 2, len(text) - 1))
        entry = wide(suffixes[unsigned(rank)])
        suffixes[unsigned(rank)] = entry ^ _SIGN if final else (0 if entry > 0 else entry & _POSITION)
        if entry > 0:
            position = entry - 1
            symbol = text[unsigned(position)]
            slot = heads[unsigned(symbol)]
            heads[unsigned(symbol)] = slot + 1
            follows_smaller = text[unsigned(position - (position > 0))] < symbol
            suffixes[unsigned(slot)] = position | wide(follows_smaller) << 31


@kernel
def _induce_smaller(text: Symbols, tails: Ints, suffixes: Ints, start: int, stop: int, final: bool) -> None:
    for rank in range(stop - 1, start - 1, -1):
        _fetch_ahead(text, tails, suffixes, max(rank - _AHEAD, 0), max(rank - _AHEAD // 2, 0))
        entry = wide(suffixes[unsigned(rank)])
        if final:
            suffixes[unsigned(rank)] = entry & _POSITION
        if entry > 0:
            position = entry - 1
            symbol = text[unsigned(position)]
            slot = tails[unsigned(symbol)] - 1
            tails[unsigned(symbol)] = slot
            follows_larger = text[unsigned(position - (position > 0))] > symbol
            suffixes[unsigned(slot)] = position | wide(follows_larger) << 31


@kernel
def _collect_marked(suffixes: Ints) -> None:
    count = 0
    for entry in suffixes:
        suffixes[unsigned(count)] = entry & _POSITION
        count += entry < 0


@kernel
def _note_lengths(lms: Ints, names: Ints) -> None:
    """Write each LMS substring's length at half its position; LMS positions are at least two apart."""
    for number in range(len(lms) - 1):
        names[unsigned(lms[number] >> 1)] = lms[number + 1] - lms[number] + 1
    names[lms[-1] >> 1] = 0  # It runs into the end of the text, so it equals no other.


@kernel
def _name_substrings(text: Symbols, ordered: Ints, names: Ints) -> int:
    """Replace each length in `names` by the rank of its substring. Return how many differ."""
    name, previous, previous_length = -1, 0, -1
    for rank in range(len(ordered)):
        ahead = ordered[unsigned(min(rank + _AHEAD, len(ordered) - 1))]
        prefetch(text, ahead)
        prefetch(names, ahead >> 1)
        position = wide(ordered[rank])
        length = wide(names[unsigned(position >> 1)])
        same = 0
        if length == previous_length:
            while same < length and text[unsigned(position + same)] == text[unsigned(previous + same)]:
                same += 1
        name += length != previous_length or same < length
        names[unsigned(position >> 1)] = name
        previous, previous_length = position, length
    return name + 1


@kernel
def _gather_names(lms: Ints, names: Ints) -> None:
    """Move the names to the front, in text order: this is the reduced text."""
    for number in range(len(lms)):
        names[number] = names[unsigned(lms[number] >> 1)]


@kernel
def _look_up(numbers: Ints, values: Ints) -> None:
    for slot in range(len(numbers)):
        prefetch(values, numbers[unsigned(min(slot + _AHEAD, len(numbers) - 1))])
        numbers[slot] = values[unsigned(numbers[slot])]
