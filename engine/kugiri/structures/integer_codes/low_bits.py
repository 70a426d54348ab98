"""The low bits of each value, at a width chosen for each block. Rice and NewPFOR differ in how they keep the rest.

A byte for each block's width comes first. In a block, every fourth value goes to every fourth word, so that four are
unpacked at a step (Lemire and Boytsov 2015).
"""

from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline
from kugiri.structures.integer_codes.instructions import COLUMNS, DAMAGED, Words, store_row

BLOCK = 128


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
            bit = (place >> 2) * width
            field = (wide(values[unsigned(block * BLOCK + place)]) & ((1 << width) - 1)) << (bit & 31)
            word = at + COLUMNS * (bit >> 5) + (place & 3)
            words[unsigned(word)] |= field
            words[unsigned(word + COLUMNS)] |= field >> 32
        at += COLUMNS * width
    return at


@inline
def unpack_low_bits(words: Words, first: int, end: int, values: Words, count: int) -> int:
    """Fill whole blocks of `values`, and return where they end. Up to eight words past `end` are read."""
    at = first + ((block_count(count) + 3) >> 2)
    if at > end:
        return DAMAGED
    for block in range(block_count(count)):
        width = width_of(words, first, block)
        if width > 32 or at + COLUMNS * width > end:
            return DAMAGED
        mask = (1 << width) - 1
        for row in range(BLOCK // COLUMNS):
            bit = row * width
            store_row(values, block * BLOCK + COLUMNS * row, words, at + COLUMNS * (bit >> 5), bit & 31, mask)
        at += COLUMNS * width
    return at
