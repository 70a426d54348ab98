"""A run of integers in any of the codes, as chunks that each start with their length and decode within the cache."""

import numpy as np

from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.structures.instructions import Words
from kugiri.structures.integer_codes.newpfor import decode_newpfor, encode_newpfor
from kugiri.structures.integer_codes.rice import decode_rice, encode_rice
from kugiri.structures.integer_codes.simple import NINE, SIXTEEN, decode_simple, encode_simple
from kugiri.structures.integer_codes.varbyte import decode_varbyte, encode_varbyte

CODES = "varbyte", "rice", "simple9", "simple16", "newpfor"
PADDING = 8
"""The words that must follow a stream, since decoders read a little past its end."""
MOST_IN_A_WORD = 512
"""No code holds more values than this for each word that it takes."""

_VARBYTE, _RICE, _SIMPLE9, _SIMPLE16, _NEWPFOR = range(len(CODES))
_CHUNK = 4096
_ROOM = _CHUNK + 64


def encode_stream(values: Words, code: int) -> Words:
    words = np.zeros(2 * len(values) + len(values) // 1024 + 256, np.uint32)
    return words[: _encode(values, code, words, np.empty(_ROOM, np.uint32))].copy()


def decode_stream(words: Words, code: int, values: Words) -> bool:
    """Fill `values` from read-only words that end in `PADDING`. Return whether they held exactly that many."""
    return _decode(words, code, values, *np.empty((2, _ROOM), np.uint32))


@kernel
def _encode(values: Words, code: int, words: Words, spare: Words) -> int:
    at = 0
    for first in range(0, len(values), _CHUNK):
        chunk = values[first : first + _CHUNK]
        if code == _VARBYTE:
            end = encode_varbyte(chunk, words, at + 1)
        elif code == _RICE:
            end = encode_rice(chunk, words, at + 1)
        elif code == _NEWPFOR:
            end = encode_newpfor(chunk, words, at + 1, spare)
        else:
            end = encode_simple(chunk, words, at + 1, NINE if code == _SIMPLE9 else SIXTEEN)
        words[at], at = end - at - 1, end
    return at


@kernel
def _decode(words: Words, code: int, values: Words, last_chunk: Words, spare: Words) -> bool:
    """Decoders write a little past a chunk. The next one covers that, and the last is decoded aside."""
    at, last = 0, len(words) - PADDING
    for first in range(0, len(values), _CHUNK):
        count, end = min(_CHUNK, len(values) - first), at + 1 + wide(words[at])
        if end > last:
            return False
        aside = first + _ROOM > len(values)
        chunk = last_chunk if aside else values[first : first + _ROOM]
        if code == _VARBYTE:
            at = decode_varbyte(words, at + 1, end, chunk, count)
        elif code == _RICE:
            at = decode_rice(words, at + 1, end, chunk, count, spare)
        elif code == _NEWPFOR:
            at = decode_newpfor(words, at + 1, end, chunk, count, spare)
        else:
            at = decode_simple(words, at + 1, end, chunk, count, NINE if code == _SIMPLE9 else SIXTEEN)
        if at != end:
            return False
        for place in range(count * aside):
            values[unsigned(first + place)] = chunk[place]
    return at == last
