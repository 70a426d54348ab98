"""NewPFOR (Yan, Ding and Suel 2009): each block has the width that holds nine in ten of its values.

The gaps between the others, and their high bits, are in Simple-16. They follow all the blocks, not each one, so that
a single loop patches them in.
"""

from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline
from kugiri.structures.instructions import BLOCK, DAMAGED, Words, bit_length
from kugiri.structures.integer_codes.low_bits import (
    block_count,
    pack_low_bits,
    set_width,
    unpack_low_bits,
    width_of,
)
from kugiri.structures.integer_codes.simple import SIXTEEN, decode_simple, encode_simple


@inline
def encode_newpfor(values: Words, words: Words, first: int, spare: Words) -> int:
    """Append the values to `words`, which are zero from `first` on, and return where they end."""
    most = len(values) // 10 + 1
    gaps, high, tally = spare[:most], spare[most : 2 * most], spare[2 * most :]
    exceptions, last = 0, -1
    for block in range(block_count(len(values))):
        own = values[block * BLOCK : (block + 1) * BLOCK]
        for width in range(33):
            tally[width] = 0
        for value in own:
            tally[unsigned(bit_length(value))] += 1
        width, wider = 32, 0
        while width and wider + tally[width] <= len(own) // 10:
            width, wider = width - 1, wider + tally[width]
        set_width(words, first, block, width)
        for place in range(block * BLOCK, block * BLOCK + len(own)):
            rest = wide(values[unsigned(place)]) >> width
            gaps[unsigned(exceptions)], high[unsigned(exceptions)] = place - last - 1, rest - 1
            last = place if rest else last
            exceptions += rest > 0
    at = pack_low_bits(values, words, first)
    words[at] = exceptions
    at += 1
    for part in gaps, high:
        at = encode_simple(part[:exceptions], words, at, wide(SIXTEEN))
    return at


@inline
def decode_newpfor(words: Words, first: int, end: int, values: Words, count: int, spare: Words) -> int:
    """Fill `values`, which has room to spare, and return where the code ends."""
    at = unpack_low_bits(words, first, end, values, count)
    if at in (DAMAGED, end) or words[at] > count // 10:
        return DAMAGED
    exceptions, at = wide(words[at]), at + 1
    gaps, high = spare[: len(spare) >> 1], spare[len(spare) >> 1 :]
    for part in gaps, high:
        at = decode_simple(words, at, end, part, exceptions, wide(SIXTEEN))
        if at == DAMAGED:
            return DAMAGED
    place = -1
    for exception in range(exceptions):
        place += wide(gaps[exception]) + 1
        if place >= count:
            return DAMAGED
        values[unsigned(place)] |= (wide(high[exception]) + 1) << width_of(words, first, place >> 7)
    return at
