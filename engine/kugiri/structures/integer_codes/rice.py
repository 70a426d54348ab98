"""Rice codes (Rice and Plaunt 1971): low bits in binary, and the rest as so many zeros before a one.

The width follows each block's mean. The two parts are kept apart, so that the unary one is read a byte at a step.
"""

import numpy as np

from kugiri.intrinsics import popcount, unsigned, wide
from kugiri.jit import inline
from kugiri.structures.instructions import BLOCK, DAMAGED, Words, bit_length, field_table, store_fields
from kugiri.structures.integer_codes.low_bits import (
    block_count,
    pack_low_bits,
    set_width,
    unpack_low_bits,
    width_of,
)

_NIBBLES = field_table([[4] * 8], np.uint32)
_RUNS = np.array(
    [sum(len(run) << 4 * place for place, run in enumerate(f"{byte:08b}"[::-1].split("1"))) for byte in range(256)]
)
"""The lengths of a byte's runs of zeros, in four bits each."""


@inline
def encode_rice(values: Words, words: Words, first: int) -> int:
    """Append the values to `words`, which are zero from `first` on, and return where they end."""
    for block in range(block_count(len(values))):
        total, own = 0, values[block * BLOCK : (block + 1) * BLOCK]
        for value in own:
            total += wide(value)
        set_width(words, first, block, bit_length(total // len(own) >> 1))
    bit = 32 * pack_low_bits(values, words, first)
    for place in range(len(values)):
        bit += wide(values[place]) >> width_of(words, first, place >> 7)
        words[unsigned(bit >> 5)] |= 1 << (bit & 31)
        bit += 1
    return (bit + 31) >> 5


@inline
def decode_rice(words: Words, first: int, end: int, values: Words, count: int, high: Words) -> int:
    """Fill `values` by way of `high`. Both have room to spare. Return where the code ends."""
    at = unpack_low_bits(words, first, end, values, count)
    if at == DAMAGED:
        return DAMAGED
    done = zeros = 0
    while done < count and at < end:
        word = wide(words[unsigned(at)])
        for shift in range(0, 32, 8):
            byte = (word >> shift) & 255
            runs = _RUNS[unsigned(byte)]
            store_fields(high, done, runs, _NIBBLES, 0)
            high[unsigned(done)] = zeros + (runs & 15)
            zeros = (0 if byte else zeros) + 8 - bit_length(byte)
            done += popcount(unsigned(byte))
        at += 1
    for block in range(block_count(count)):
        width = width_of(words, first, block) & 31
        for place in range(block * BLOCK, (block + 1) * BLOCK):
            values[unsigned(place)] |= high[unsigned(place)] << width
    return at if done == count else DAMAGED
