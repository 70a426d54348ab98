"""Longest common prefixes of neighbouring suffixes (the sparse Φ method: Kärkkäinen, Manzini and Puglisi 2009).

Most prefixes of natural text are short, so neighbours are simply compared, sixteen symbols at a time.
A long match goes on from a lower bound kept for every 64th position, which bounds the time on any text.
Symbol 0 ends a document: it matches nothing, and the text ends in one.
"""

import numpy as np

from kugiri.arrays import Ints, Symbols
from kugiri.intrinsics import LANES, equal_lanes, prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

_STEP = 64
_AHEAD = 16


def lcp_array(text: Symbols, suffixes: Ints, monitor: Monitor | None = None) -> Ints:
    """Return, for each rank, the length of the prefix that its suffix shares with the one before.

    `suffixes` may leave out whole documents. O(n) time, and n / 16 bytes beside the result.
    """
    monitor = monitor or Monitor()
    sampled = sample_prefixes(text, suffixes, monitor.part(0, 0.2))
    lengths = np.zeros(len(suffixes), np.int32)
    over_blocks(
        lambda start, stop: _compare_neighbours(text, suffixes, sampled, start, stop, lengths),
        len(suffixes),
        monitor.part(0.2, 1),
    )
    return lengths


def sample_prefixes(text: Symbols, suffixes: Ints, monitor: Monitor) -> Ints:
    """Return the common prefix length of every 64th position of the text, for `common_prefix`."""
    sampled = np.full(len(text) // _STEP + 1, -1, np.int32)
    over_blocks(lambda start, stop: _note_neighbours(suffixes, start, stop, sampled), len(suffixes), monitor)
    _replace_by_match_lengths(text, sampled)
    return sampled


@inline
def common_prefix(text: Symbols, sampled: Ints, position: int, previous: int) -> int:
    """Return how much the suffix at `position` shares with `previous`, its neighbour before it in rank."""
    matched = 0
    while matched < _STEP and max(position, previous) + matched + LANES <= len(text):
        more = equal_lanes(text, position + matched, previous + matched)
        matched += more
        if more < LANES:
            return matched
    return _extend(text, position, previous, max(matched, sampled[unsigned(position // _STEP)] - position % _STEP))


@inline
def _extend(text: Symbols, one: int, other: int, matched: int) -> int:
    matched = min(matched, len(text) - 1 - max(one, other))  # The bound is wrong if a file's suffixes are out of order.
    while max(one, other) + matched + LANES <= len(text):
        more = equal_lanes(text, one + matched, other + matched)
        matched += more
        if more < LANES:
            return matched
    while text[one + matched] == text[other + matched] != 0:
        matched += 1
    return matched


@kernel
def _note_neighbours(suffixes: Ints, start: int, stop: int, sampled: Ints) -> None:
    for rank in range(max(start, 1), stop):
        position = suffixes[unsigned(rank)]
        if position & (_STEP - 1) == 0:
            sampled[unsigned(position // _STEP)] = suffixes[rank - 1]


@kernel
def _replace_by_match_lengths(text: Symbols, sampled: Ints) -> None:
    matched = 0
    for slot in range(len(sampled)):
        prefetch(text, sampled[min(slot + _AHEAD, len(sampled) - 1)])
        matched = 0 if sampled[slot] < 0 else _extend(text, slot * _STEP, wide(sampled[slot]), matched)
        sampled[slot] = matched
        matched = max(matched - _STEP, 0)  # The next suffix is this one less its first symbols.


@kernel
def _compare_neighbours(text: Symbols, suffixes: Ints, sampled: Ints, start: int, stop: int, lengths: Ints) -> None:
    for rank in range(max(start, 1), stop):
        ahead = suffixes[unsigned(min(rank + _AHEAD, stop - 1))]
        prefetch(text, ahead)
        prefetch(text, ahead + 2 * LANES - 1)
        position, previous = wide(suffixes[unsigned(rank)]), wide(suffixes[unsigned(rank - 1)])
        lengths[unsigned(rank)] = common_prefix(text, sampled, position, previous)
