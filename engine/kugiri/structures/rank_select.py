"""A bit vector with rank and select in about a fifth more than its bits (after Vigna 2008 and Zhou et al. 2013).

A line of eight words fills one cache line. Its first word holds the set bits before the line in 37 bits, above three
9-bit counts of those in the line's first two, four and six words. The other seven hold 448 bits of the vector.
`bit_vector.py` is twice the size and has no select, but ranks in fewer steps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kugiri.arrays import Array, Ints, Mask
from kugiri.intrinsics import popcount, unsigned, wide
from kugiri.jit import inline

Lines = NDArray[np.int64]

LINE_BITS = 448

_SAMPLED = 512


class RankSelect(NamedTuple):
    """Positions and ranks count from 0. Zeros follow the last bit, at least one of them."""

    lines: Lines
    ones: Ints
    """The line of every 512th set bit, then the last line."""
    zeros: Ints
    """The same for the clear bits."""

    @property
    def nbytes(self) -> int:
        return self.lines.nbytes + self.ones.nbytes + self.zeros.nbytes


def rank_select(bits: Mask) -> RankSelect:
    lines = lines_of(np.packbits(bits, bitorder="little"))
    ones = lines[::8] >> 27
    zeros = np.arange(len(ones)) * LINE_BITS - ones

    def sampled(before: Array) -> Ints:
        holding = np.searchsorted(before, np.arange(0, before[-1] + LINE_BITS, _SAMPLED), "right") - 1
        return np.append(holding, len(before) - 1).astype(np.int32)

    return RankSelect(lines, sampled(ones), sampled(zeros))


def lines_of(packed: NDArray[np.uint8]) -> Lines:
    """Return the lines of bits that are packed lowest first. They are all that `ranked_bit` needs."""
    whole = len(packed) // 56
    lines = np.zeros((whole + 1, 8), np.int64)
    data = lines.view(np.uint8)[:, 8:]
    data[:whole] = packed[: whole * 56].reshape(-1, 56)
    data[whole, : len(packed) - whole * 56] = packed[whole * 56 :]
    counts = np.bitwise_count(lines.view(np.uint64))
    within = np.zeros(len(lines), np.int64)
    for word in range(1, 8):
        within += counts[:, word]
        if word % 2 == 0:
            lines[:, 0] |= within << 9 * (word // 2 - 1)
    lines[:, 0] |= (np.cumsum(within) - within) << 27
    return lines.ravel()


@inline
def line_start(position: int) -> int:
    """Return the index of the first word of the line that holds a position."""
    return wide(unsigned(position) // unsigned(LINE_BITS)) << 3


@inline
def ranked_bit(lines: Lines, position: int) -> tuple[int, int]:
    """Return the bit at a position, and how many bits before it are set."""
    first = line_start(position)
    offset = position - (first >> 3) * LINE_BITS
    slot, shift = offset >> 6, offset & 63
    head, word = lines[unsigned(first)], lines[unsigned(first + 1 + slot)]
    count = (head >> 27) + _in_pairs(head, slot >> 1) + popcount(unsigned(lines[unsigned(first + slot)] & -(slot & 1)))
    return (word >> shift) & 1, count + popcount(unsigned(word & ~(-1 << shift)))


@inline
def rank1(bits: RankSelect, position: int) -> int:
    """Count the set bits before a position, which may be the vector's length."""
    return ranked_bit(bits.lines, position)[1]


@inline
def select1(bits: RankSelect, rank: int) -> int:
    """Return the position of the set bit that has `rank` set bits before it. There must be one."""
    return _select(bits.lines, bits.ones, rank, 0)


@inline
def select0(bits: RankSelect, rank: int) -> int:
    """Return the position of the clear bit that has `rank` clear bits before it. There must be one."""
    return _select(bits.lines, bits.zeros, rank, -1)


@inline
def next_zero(bits: RankSelect, position: int) -> int:
    """Return the first position from this one on whose bit is clear."""
    while True:
        word = position >> 6
        clear = wide(unsigned(~bits.lines[unsigned(word + (line_start(position) >> 3) + 1)]) >> unsigned(position & 63))
        if clear:
            return position + _lowest(clear)
        position = (word + 1) << 6


@inline
def _in_pairs(head: int, pairs: int) -> int:
    return ((head << 9) >> 9 * pairs) & 511


@inline
def _lowest(word: int) -> int:
    return popcount(unsigned(~word) & (unsigned(word) - unsigned(1)))  # Signed, the highest bit alone would overflow.


@inline
def _chosen(ones: int, among: int, flip: int) -> int:
    """Of so many bits, of which `ones` are set, count the set ones, or the clear ones if `flip` is -1."""
    return among - ones if flip else ones


@inline
def _select(lines: Lines, samples: Ints, rank: int, flip: int) -> int:
    sample = unsigned(rank) // unsigned(_SAMPLED)
    line, last = wide(samples[sample]), wide(samples[sample + unsigned(1)])
    while line < last:
        middle = (line + last + 1) >> 1
        reached = _chosen(lines[unsigned(middle << 3)] >> 27, middle * LINE_BITS, flip) <= rank
        line, last = (middle, last) if reached else (line, middle - 1)
    head = lines[unsigned(line << 3)]
    rank -= _chosen(head >> 27, line * LINE_BITS, flip)
    pairs = 0
    for pair in range(1, 4):
        pairs += _chosen(_in_pairs(head, pair), 128 * pair, flip) <= rank
    rank -= _chosen(_in_pairs(head, pairs), 128 * pairs, flip)
    slot = 2 * pairs
    here = popcount(unsigned(lines[unsigned((line << 3) + 1 + slot)] ^ flip))
    slot, rank = (slot + 1, rank - here) if here <= rank else (slot, rank)
    return line * LINE_BITS + (slot << 6) + _select_in_word(lines[unsigned((line << 3) + 1 + slot)] ^ flip, rank)


@inline
def _select_in_word(word: int, rank: int) -> int:
    """Halve the word six times, with no branch to mispredict."""
    place = 0
    for width in (32, 16, 8, 4, 2, 1):
        below = popcount(unsigned((word >> place) & ((1 << width) - 1)))
        beyond = -wide(below <= rank)
        place, rank = place + (width & beyond), rank - (below & beyond)
    return place
