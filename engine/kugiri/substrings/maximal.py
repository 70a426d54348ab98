"""Every maximal substring and its counts, in one walk over the suffix array (Okanohara and Tsujii 2009).

A repeated substring is maximal if adding a character on either side would lose an occurrence. Its
occurrences are an interval of ranks, and these intervals nest. Document counts follow Yamamoto and
Church (2001): a run of j successive occurrences within one document is credited to the smallest interval
that holds it. An interval's documents are then its size less its runs of 2, and those that hold the
substring k times or more are its runs of k less its runs of k + 1.
"""

import bisect
import itertools
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints, Symbols
from kugiri.corpus.corpus import DOCUMENT_END
from kugiri.corpus.index import Index
from kugiri.intrinsics import LANES, prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, rank
from kugiri.structures.lcp import common_prefix, sample_prefixes
from kugiri.threads import in_parallel

_AHEAD = 24
_PIECE = 1 << 19
_MOST_PIECES = 256

# The columns of the walk's stack of open intervals, and of its state for each document.
_FIRST, _LENGTH, _PAIRS, _REPEATING = range(4)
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
    text, document_ends = index.copy.symbols, index.document_ends
    sampled = sample_prefixes(text, suffixes, monitor.part(0, 0.1))

    def walk(piece: Ints) -> Ints:
        # Memory that is never written costs nothing, so each buffer is sized for the worst case.
        found = np.empty((len(piece), len(MaximalSubstrings._fields)), np.int32)
        stack, following = np.empty((len(piece) + 1, 4), np.int32), np.empty_like(piece)
        recent = np.zeros((len(index.corpus), 3), np.int32)
        return found[: _walk(text, piece, sampled, document_ends, repeats, stack, recent, following, found)]

    cuts = _cuts_between_symbols(text, suffixes)
    parts = [suffixes[start:stop] for start, stop in itertools.pairwise(cuts)]
    pieces = dict(enumerate(in_parallel(walk, parts, monitor.part(0.1, 0.95))))
    rows = np.cumsum([0, *map(len, pieces.values())])
    columns = np.empty((len(MaximalSubstrings._fields), rows[-1]), np.int32)

    def gather(number: int) -> None:
        _transpose(pieces.pop(number), rows[number], columns)  # Each piece is freed as the columns fill.
        columns[0, rows[number] : rows[number + 1]] += cuts[number]

    in_parallel(gather, range(len(pieces)), monitor.part(0.95, 1))
    return MaximalSubstrings(*columns)


def _cuts_between_symbols(text: Symbols, suffixes: Ints) -> list[int]:
    """Cut the ranks into pieces for the threads. No interval spans a change of first symbol."""
    size = max(_PIECE, len(suffixes) // _MOST_PIECES)
    cuts = {bisect.bisect_left(suffixes, symbol, key=text.item) for symbol in text[suffixes[size::size]].tolist()}
    return [0, *sorted(cuts - {0}), len(suffixes)]


@kernel
def _transpose(rows: Ints, first: int, columns: Ints) -> None:
    for row in range(len(rows)):
        for column in range(len(columns)):
            columns[column, unsigned(first + row)] = rows[row, column]


@kernel
def _walk(
    text: Symbols,
    suffixes: Ints,
    sampled: Ints,
    document_ends: BitVector,
    repeats: int,
    stack: Ints,
    recent: Ints,
    following: Ints,
    found: Ints,
) -> int:
    """Write a row of `found` for each maximal substring, and return how many there are.

    `stack` holds the open intervals. `recent` holds, for each document, how many of its suffixes were seen,
    the latest, and the oldest of the last `repeats`; `following` links each to the next of its document.
    """
    count, top = 0, 0
    stack[0, _FIRST] = stack[0, _LENGTH] = stack[0, _PAIRS] = stack[0, _REPEATING] = 0
    previous, previous_left, left_changed = 0, DOCUMENT_END, 0
    for here in range(len(suffixes) + 1):
        ended = here == len(suffixes)
        position = 0 if ended else wide(suffixes[unsigned(here)])
        shared = 0 if ended or here == 0 else common_prefix(text, sampled, position, previous)

        first, pairs, repeating = here - 1, 0, 0
        while stack[unsigned(top), _LENGTH] > shared:
            closing = stack[unsigned(top)]
            first = closing[_FIRST]
            pairs += closing[_PAIRS]
            repeating += closing[_REPEATING]
            row = found[unsigned(count)]
            row[0], row[1], row[2] = first, previous, closing[_LENGTH]
            row[3], row[4], row[5] = here - first, here - first - pairs, repeating
            count += left_changed > first
            top -= 1
        if ended:
            break
        if stack[unsigned(top), _LENGTH] < shared:
            top += 1
            opening = stack[unsigned(top)]
            opening[_FIRST], opening[_LENGTH], opening[_PAIRS], opening[_REPEATING] = first, shared, 0, 0
        stack[unsigned(top), _PAIRS] += pairs
        stack[unsigned(top), _REPEATING] += repeating

        ahead = suffixes[unsigned(min(here + _AHEAD, len(suffixes) - 1))]
        prefetch(text, ahead - 1)
        prefetch(text, ahead + 2 * LANES - 1)
        left = text[position - 1]  # Position 0 wraps round to the last document's end.
        left_changed = here if left != previous_left or left == DOCUMENT_END else left_changed
        previous, previous_left = position, left
        if not repeats:
            continue

        prefetch(document_ends, ahead >> 5)
        document = recent[unsigned(rank(document_ends, position))]
        seen, latest, leaving = document[_SEEN], document[_LATEST], document[_OLDEST]
        following[unsigned(latest if seen else here)] = here
        oldest = following[unsigned(leaving)] if seen >= repeats else (leaving if seen else here)
        document[_SEEN], document[_LATEST], document[_OLDEST] = seen + 1, here, oldest

        # Three binary searches in step, each for the innermost open interval that reaches back to a rank.
        with_latest = with_oldest = with_leaving = 0
        step = 8 if top < 16 else 1 << int(np.log2(top))  # mostly the same, so the processor foresees the loop's end
        while step:
            with_latest = _deeper(stack, with_latest, min(with_latest + step, top), latest)
            with_oldest = _deeper(stack, with_oldest, min(with_oldest + step, top), oldest)
            with_leaving = _deeper(stack, with_leaving, min(with_leaving + step, top), leaving)
            step >>= 1
        stack[unsigned(with_latest), _PAIRS] += seen >= 1
        stack[unsigned(with_oldest), _REPEATING] += seen >= repeats - 1
        stack[unsigned(with_leaving), _REPEATING] -= seen >= repeats
    return count


@inline
def _deeper(stack: Ints, level: int, inner: int, reached: int) -> int:
    return level + (inner - level) * (stack[unsigned(inner), _FIRST] <= reached)
