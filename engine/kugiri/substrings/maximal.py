"""Every maximal substring and its counts, in one walk over the suffix array (Okanohara and Tsujii 2009).

A repeated substring is maximal if adding a character on either side would lose an occurrence. Its
occurrences are an interval of ranks, and these intervals nest. Document counts follow Yamamoto and
Church (2001): a run of j successive occurrences within one document is credited to the smallest interval
that holds it. An interval's documents are then its size less its runs of 2, and those that hold the
substring k times or more are its runs of k less its runs of k + 1.
"""

import bisect
import itertools
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints, Symbols
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import DOCUMENT_END
from kugiri.corpus.index import Index
from kugiri.intrinsics import LANES, prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.ascending_lanes import leading_at_most
from kugiri.structures.bit_vector import BitVector, rank
from kugiri.structures.lcp import common_prefix, sample_prefixes
from kugiri.structures.shelf import shelf
from kugiri.threads import blocks, in_parallel

ON_DISK_FROM = 1 << 27
"""With more suffixes than this, the columns are mapped from files."""

_BYTES_IN_MEMORY, _BYTES_ON_DISK = 10, 3  # for each suffix, with the table that is made of the result
_AHEAD = 24
_PIECE = 1 << 19
_MOST_PIECES = 128
_STRIDE = 1 << 15
_COMMON_SHIFT = 19

# The rows of the stack of open intervals, of a stride's description, and the columns of each document's state.
_FIRST, _LENGTH, _PAIRS, _REPEATING = range(4)
_SHARED, _LEFT_DIFFERS, _DOCUMENT = range(3)
_SEEN, _LATEST, _OLDEST = range(3)


class MaximalSubstrings(NamedTuple):
    """One entry a substring. Its occurrences are the `counts` suffixes from rank `firsts` on."""

    firsts: Ints
    positions: Ints
    """Where one of them is in the search copy."""
    lengths: Ints
    counts: Ints
    documents: Ints
    repeating: Ints
    """The documents that hold it `repeats` times or more."""


def maximal_substrings(index: Index, suffixes: Ints, repeats: int, monitor: Monitor) -> MaximalSubstrings:
    """Walk `suffixes`, which are the index's own or those of some of its documents. O(n log depth) time.

    With `repeats` 0 no document is counted, which is quicker, and those two columns mean nothing.
    """
    text, on_disk = index.copy.symbols, len(suffixes) > ON_DISK_FROM
    require_memory(len(suffixes) * (_BYTES_ON_DISK if on_disk else _BYTES_IN_MEMORY), _("Finding phrases"))
    walker = _Walker(text, index.document_ends, sample_prefixes(text, suffixes, monitor.part(0, 0.1)), repeats)
    pieces = list(itertools.pairwise(_cuts_between_symbols(text, suffixes)))
    walked: dict[int, list[Ints]] = {}
    turn, shelving, common = 0, threading.Lock(), []

    def walk(number: int) -> None:
        nonlocal turn
        rows = []
        for found in _walk(walker, suffixes, *pieces[number], len(index.corpus), monitor):
            if on_disk:  # The common ones, which ranking and most readers want, go together at the end.
                is_common = found[MaximalSubstrings._fields.index("counts")] > max(len(suffixes) >> _COMMON_SHIFT, 2)
                common.append((number, found.compress(is_common, axis=1)))
                found = found.compress(~is_common, axis=1)
            rows.append(found)
            if number == turn:
                with shelving:
                    while rows:
                        kept.append(rows.pop(0))
        with shelving:
            walked[number] = rows
            while turn in walked:
                for found in walked.pop(turn):
                    kept.append(found)
                turn += 1

    with shelf(len(MaximalSubstrings._fields), on_disk=on_disk) as kept:
        in_parallel(walk, range(len(pieces)), monitor.part(0.1, 1))
        for _number, found in sorted(common, key=lambda each: each[0]):
            kept.append(found)
        return MaximalSubstrings(*kept.columns())


class _Walker(NamedTuple):
    text: Symbols
    document_ends: BitVector
    sampled: Ints
    repeats: int


def _cuts_between_symbols(text: Symbols, suffixes: Ints) -> list[int]:
    """Cut the ranks into pieces for the threads. No interval spans a change of first symbol."""
    size = max(_PIECE, len(suffixes) // _MOST_PIECES)
    cuts = {bisect.bisect_left(suffixes, symbol, key=text.item) for symbol in text[suffixes[size::size]].tolist()}
    return [0, *sorted(cuts - {0}), len(suffixes)]


def _walk(walker: _Walker, suffixes: Ints, first: int, stop: int, documents: int, monitor: Monitor) -> Iterator[Ints]:
    """Yield the columns of a piece's substrings, a stride at a time. Its random reads go first, by themselves."""
    piece, described = suffixes[first:stop], np.zeros((3, _STRIDE), np.int32)
    recent = np.zeros((documents * bool(walker.repeats), 3), np.int32)
    following = np.empty(len(piece) * (walker.repeats > 2), np.int32)
    stack, top, left_changed = np.zeros((4, 0), np.int32), 0, 0
    for start, end in blocks(len(piece) + 1, _STRIDE):
        monitor.check()
        if stack.shape[1] < (room := top + end - start + LANES):
            stack = np.pad(stack, ((0, 0), (0, 2 * room - stack.shape[1])))
        found = np.empty((len(MaximalSubstrings._fields), room), np.int32)
        _describe(walker, piece, start, end, described)
        count, top, left_changed = _close_intervals(
            piece, start, end, described, walker.repeats, stack, top, left_changed, recent, following, found
        )
        found[0, :count] += first
        yield found[:, :count].copy()


@kernel
def _describe(walker: _Walker, suffixes: Ints, start: int, stop: int, described: Ints) -> None:
    """Note how each suffix differs from the one before. The rank past the last shares nothing, and so closes all."""
    text, document_ends, sampled, repeats = walker
    described[_SHARED, 0] = described[_SHARED, stop - start - 1] = 0
    for here in range(start, min(stop, len(suffixes))):
        ahead = suffixes[unsigned(min(here + _AHEAD, len(suffixes) - 1))]
        prefetch(text, ahead - 1)
        prefetch(text, ahead + LANES - 1)
        position, slot = wide(suffixes[unsigned(here)]), unsigned(here - start)
        if repeats:
            prefetch(document_ends, ahead >> 5)
            described[_DOCUMENT, slot] = rank(document_ends, position)
        if here:
            previous = wide(suffixes[unsigned(here - 1)])
            described[_SHARED, slot] = common_prefix(text, sampled, position, previous)
            left = text[position - 1]  # Position 0 wraps round to the last document's end.
            described[_LEFT_DIFFERS, slot] = (left != text[previous - 1]) | (left == DOCUMENT_END)


@kernel
def _close_intervals(
    suffixes: Ints,
    start: int,
    stop: int,
    described: Ints,
    repeats: int,
    stack: Ints,
    top: int,
    left_changed: int,
    recent: Ints,
    following: Ints,
    found: Ints,
) -> tuple[int, int, int]:
    """Write a column of `found` for each maximal substring. Return how many, and the new `top` and `left_changed`.

    `stack` holds the open intervals. `recent` holds, for each document, how many of its suffixes were seen,
    the latest, and the oldest of the last `repeats`; `following` links each to the next of its document.
    """
    count, firsts = 0, stack[_FIRST]
    for here in range(start, stop):
        slot = unsigned(here - start)
        shared, first, pairs, repeating = described[_SHARED, slot], here - 1, 0, 0
        while stack[_LENGTH, unsigned(top)] > shared:
            level, row = unsigned(top), unsigned(count)
            first = firsts[level]
            pairs += stack[_PAIRS, level]
            repeating += stack[_REPEATING, level]
            found[0, row], found[1, row], found[2, row] = first, suffixes[unsigned(here - 1)], stack[_LENGTH, level]
            found[3, row], found[4, row], found[5, row] = here - first, here - first - pairs, repeating
            count += left_changed > first
            top -= 1
        if here == len(suffixes):
            break
        above = unsigned(top + 1)
        firsts[above], stack[_LENGTH, above], stack[_PAIRS, above], stack[_REPEATING, above] = first, shared, 0, 0
        top += stack[_LENGTH, unsigned(top)] < shared
        stack[_PAIRS, unsigned(top)] += pairs
        stack[_REPEATING, unsigned(top)] += repeating
        left_changed = here if described[_LEFT_DIFFERS, slot] else left_changed
        if not repeats:
            continue

        prefetch(recent, 3 * wide(described[_DOCUMENT, unsigned(min(here - start + _AHEAD, stop - start - 1))]) + 1)
        document = recent[unsigned(described[_DOCUMENT, slot])]
        seen, latest, leaving = document[_SEEN], document[_LATEST], document[_OLDEST]
        with_latest = with_oldest = _innermost(firsts, top, latest)
        oldest = latest if seen else here
        if repeats > 2:
            following[unsigned(oldest)] = here
            oldest = following[unsigned(leaving)] if seen >= repeats else (leaving if seen else here)
            with_oldest = _innermost(firsts, top, oldest)
        document[_SEEN], document[_LATEST], document[_OLDEST] = seen + 1, here, oldest
        stack[_PAIRS, unsigned(with_latest)] += seen >= 1
        stack[_REPEATING, unsigned(with_oldest)] += seen >= repeats - 1
        stack[_REPEATING, unsigned(_innermost(firsts, top, leaving))] -= seen >= repeats
    return count, top, left_changed


@inline
def _innermost(firsts: Ints, top: int, reached: int) -> int:
    """Return the level of the innermost open interval that reaches back to a rank. It is mostly a low one."""
    level = leading_at_most(firsts, reached) - 1
    if level >= LANES - 1:
        while level < top:
            middle = (level + top + 1) >> 1
            level, top = (middle, top) if firsts[unsigned(middle)] <= reached else (level, middle - 1)
    return min(level, top)
