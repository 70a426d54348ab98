"""A bit vector that counts its set bits before any position in constant time (Jacobson 1989).

Each 64-bit word holds 32 bits of the vector below the count of all bits before them, so a rank is one read.
"""

import numpy as np
from numpy.typing import NDArray

from kugiri.arrays import Ints, Mask, Symbols
from kugiri.intrinsics import popcount, prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

BitVector = NDArray[np.int64]

_AHEAD = 32


def bits_at(positions: Ints, length: int) -> BitVector:
    """Return the vector of `length` bits in which the given positions, in any order, are set."""
    words = np.zeros(length // 32 + 1, np.int64)
    _set_bits(positions, words)
    _add_counts(words)
    return words


def bits_where(text: Symbols, chosen: Mask) -> BitVector:
    """Return the vector of the positions that hold one of the chosen symbols."""
    words = np.zeros(len(text) // 32 + 1, np.int64)
    over_blocks(lambda start, stop: _set_chosen(text[start:stop], chosen, words[start // 32 :]), len(text), Monitor())
    _add_counts(words)
    return words


def any_between(bits: BitVector, starts: Ints, ends: Ints) -> Mask:
    """Return whether each half-open range holds a set bit. A range that ends before it starts holds none."""
    found = np.empty(len(starts), bool)
    over_blocks(
        lambda start, stop: _any_between(bits, starts[start:stop], ends[start:stop], found[start:stop]),
        len(starts),
        Monitor(),
        size=1 << 18,
    )
    return found


@inline
def rank(bits: BitVector, position: int) -> int:
    """Count the set bits before a position."""
    word = bits[unsigned(position >> 5)]
    return (word >> 32) + popcount(unsigned(word & ((1 << (position & 31)) - 1)))


@kernel
def _set_bits(positions: Ints, words: BitVector) -> None:
    for position in positions:
        words[unsigned(position >> 5)] |= 1 << (position & 31)


@kernel
def _set_chosen(text: Symbols, chosen: Mask, words: BitVector) -> None:
    for first in range(0, len(text), 32):
        word = 0
        for bit in range(min(32, len(text) - first)):
            word |= wide(chosen[unsigned(text[unsigned(first + bit)])]) << bit
        words[unsigned(first >> 5)] = word


@kernel
def _add_counts(words: BitVector) -> None:
    before = 0
    for slot in range(len(words)):
        here = popcount(unsigned(words[slot]))
        words[slot] |= before << 32
        before += here


@kernel
def _any_between(bits: BitVector, starts: Ints, ends: Ints, found: Mask) -> None:
    for row in range(len(starts)):
        prefetch(bits, starts[unsigned(min(row + _AHEAD, len(starts) - 1))] >> 5)
        found[row] = rank(bits, max(starts[row], ends[row])) > rank(bits, starts[row])
