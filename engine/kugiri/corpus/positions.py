"""Work on positions that come in no order, as a suffix array gives them, without sorting them."""

import itertools

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, rank
from kugiri.threads import in_parallel, over_blocks

GONE = -(2**31)
"""The shift of a document whose positions are left out."""
CELL = 1 << 16

_TALLIED = 1 << 22
_AHEAD = 32


def shifted(positions: Ints, document_ends: BitVector, shifts: Ints, monitor: Monitor) -> Ints:
    """Return the positions in the same order, each moved by its document's shift."""

    def shift(start: int, stop: int) -> Ints:
        kept = np.empty(stop - start, np.int32)
        return kept[: _shift(positions[start:stop], document_ends, shifts, kept)]

    return np.concatenate([positions[:0], *over_blocks(shift, len(positions), monitor)])


def between(positions: Ints, low: int, high: int) -> Ints:
    def keep(start: int, stop: int) -> Ints:
        piece = positions[start:stop]
        return piece[(piece - low).view(np.uint32) < high - low]

    return np.concatenate([positions[:0], *over_blocks(keep, len(positions), Monitor(), 1 << 18)])


def by_document(positions: Ints, document_ends: BitVector, documents: int) -> Ints:
    """Count the positions in each document."""

    def tally(start: int, stop: int) -> Ints:
        _by_document(positions[start:stop], document_ends, counts := np.zeros(documents, np.int32))
        return counts

    return sum(over_blocks(tally, len(positions), Monitor(), _TALLIED), np.zeros(documents, np.int32))


def by_cell(positions: Ints, length: int) -> Array:
    """Count the positions in each `CELL` of a text. The counts fit the processor's cache, so this is far quicker."""

    def tally(start: int, stop: int) -> Ints:
        _by_cell(positions[start:stop], counts := np.zeros(length // CELL + 1, np.int32))
        return counts

    return sum(over_blocks(tally, len(positions), Monitor(), _TALLIED), np.zeros(length // CELL + 1, np.int64))


def symbol_holders(text: Symbols, starts: Ints, alphabet_size: int, monitor: Monitor) -> Ints:
    """Count the documents that hold each symbol."""

    def tally(block: tuple[int, int]) -> Ints:
        last, counts = np.full(alphabet_size, -1, np.int32), np.zeros(alphabet_size, np.int32)
        _count_holders(text[slice(*block)], last, counts)
        return counts

    cuts = starts[np.searchsorted(starts, [*range(0, len(text), _TALLIED), len(text)])]
    return sum(in_parallel(tally, list(itertools.pairwise(cuts)), monitor), np.zeros(alphabet_size, np.int32))


@kernel
def _shift(positions: Ints, document_ends: BitVector, shifts: Ints, kept: Ints) -> int:
    count = 0
    for row, position in enumerate(positions):
        prefetch(document_ends, positions[unsigned(min(row + _AHEAD, len(positions) - 1))] >> 5)
        shift = shifts[unsigned(rank(document_ends, position))]
        kept[unsigned(count)] = position + shift
        count += shift != GONE
    return count


@kernel
def _by_document(positions: Ints, document_ends: BitVector, counts: Ints) -> None:
    for row, position in enumerate(positions):
        prefetch(document_ends, positions[unsigned(min(row + _AHEAD, len(positions) - 1))] >> 5)
        counts[unsigned(rank(document_ends, position))] += 1


@kernel
def _by_cell(positions: Ints, counts: Ints) -> None:
    for position in positions:
        counts[unsigned(position) // unsigned(CELL)] += 1


@kernel
def _count_holders(text: Symbols, last: Ints, counts: Ints) -> None:
    document = 0
    for symbol in text:
        counts[unsigned(symbol)] += last[unsigned(symbol)] != document
        last[unsigned(symbol)] = document
        document += symbol == 0
