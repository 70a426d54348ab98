"""The low bits of each value, at a width chosen for each block. Rice and NewPFOR differ in how they keep the rest.

A byte for each block's width comes first, and then the blocks, packed from the lowest bit up.
"""

from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline
from kugiri.structures.instructions import AHEAD, BLOCK, DAMAGED, Words, store_block

_WORDS_A_BIT = BLOCK // 32


@inline
def block_count(count: int) -> int:
    return (count + BLOCK - 1) >> 7


@inline
def width_of(words: Words, first: int, block: int) -> int:
    return (wide(words[unsigned(first + (block >> 2))]) >> 8 * (block & 3)) & 255


@inline
def set_width(words: Words, first: int, block: int, width: int) -> None:
    words[unsigned(first + (block >> 2))] |= width << 8 * (block & 3)


@inline
def pack_low_bits(values: Words, words: Words, first: int) -> int:
    """Append the blocks after their widths, which begin at `first`, and return where they end."""
    at = first + ((block_count(len(values)) + 3) >> 2)
    for block in range(block_count(len(values))):
        width = width_of(words, first, block)
        for place in range(min(BLOCK, len(values) - block * BLOCK) if width else 0):
            bit = place * width
            field = (wide(values[unsigned(block * BLOCK + place)]) & ((1 << width) - 1)) << (bit & 31)
            words[unsigned(at + (bit >> 5))] |= field
            words[unsigned(at + (bit >> 5) + 1)] = field >> 32
        at += _WORDS_A_BIT * width
    return at


@inline
def unpack_low_bits(words: Words, first: int, end: int, values: Words, count: int) -> int:
    """Fill whole blocks of `values`, and return where they end. Up to eight words past `end` are read."""
    at = first + ((block_count(count) + 3) >> 2)
    if at > end:
        return DAMAGED
    for block in range(block_count(count)):
        width = width_of(words, first, block)
        if width > 32 or at + _WORDS_A_BIT * width > end:
            return DAMAGED
        for line in range(0, BLOCK, 16):
            prefetch(values, block * BLOCK + AHEAD + line)
        store_block(values, block * BLOCK, words, at, width)
        at += _WORDS_A_BIT * width
    return at
