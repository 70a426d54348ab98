"""Simple-9 (Anh and Moffat 2005) and Simple-16 (Zhang, Long and Suel 2008).

The top four bits of a word select how its other 28 are cut. A word of one field with every bit set says that the next
word is a whole value. The decoder looks the cut up in a table, where the papers branch on it.
"""

import numpy as np

from kugiri.intrinsics import popcount, prefetch, unsigned, wide
from kugiri.jit import inline
from kugiri.structures.instructions import AHEAD, DAMAGED, FIELDS, Words, bit_length, field_table, store_fields

NINE, SIXTEEN = 0, 16
"""Where each code's selectors begin in the tables."""

_LAYOUTS = [
    *([width] * (28 // width) for width in (1, 2, 3, 4, 5, 7, 9, 14, *[28] * 8)),
    [1] * 28,
    [2] * 7 + [1] * 14,
    [1] * 7 + [2] * 7 + [1] * 7,
    [1] * 14 + [2] * 7,
    [2] * 14,
    [4] + [3] * 8,
    [3] + [4] * 4 + [3] * 3,
    [4] * 7,
    [5] * 4 + [4] * 2,
    [4] * 2 + [5] * 4,
    [6] * 3 + [5] * 2,
    [5] * 2 + [6] * 3,
    [7] * 4,
    [10, 9, 9],
    [14] * 2,
    [28],
]
_ESCAPE = 0xFFFFFFFF
_LARGEST = (1 << 28) - 2
_COUNTS = np.array([len(layout) for layout in _LAYOUTS])
_FIELDS = field_table(_LAYOUTS, np.uint32, rows_each=4)
_WIDTHS = np.array([layout + [32] * (28 - len(layout)) for layout in _LAYOUTS])
_FITTING = (1 << np.arange(32)) @ (_WIDTHS.reshape(32, 28, 1) >= np.arange(33)).reshape(32, -1)
"""At 33 times a field's number plus a bit length: the set of selectors that this does not rule out."""


@inline
def encode_simple(values: Words, words: Words, at: int, code: int) -> int:
    """Append the values to `words`, and return where they end. Each word takes as many as will fit."""
    done = 0
    while done < len(values):
        if values[unsigned(done)] > _LARGEST:
            words[at], words[at + 1] = _ESCAPE, values[done]
            done, at = done + 1, at + 2
            continue
        possible, layout, taken = 0xFFFF << code, code, 0
        while taken < _COUNTS[unsigned(layout)] and done + taken < len(values):
            possible &= _FITTING[unsigned(33 * taken + bit_length(values[unsigned(done + taken)]))]
            layout, taken = popcount(unsigned(~possible & (possible - 1))), taken + 1
        word, shift, taken = (layout - code) << 28, 0, min(taken, _COUNTS[unsigned(layout)])
        for field in range(taken):
            word |= wide(values[unsigned(done + field)]) << shift
            shift += _WIDTHS[unsigned(layout), unsigned(field)]
        words[unsigned(at)] = word
        done, at = done + taken, at + 1
    return at


@inline
def decode_simple(words: Words, at: int, end: int, values: Words, count: int, code: int) -> int:
    """Fill `values`, which has room to spare, and return where the code ends."""
    done = 0
    while done < count and at < end:
        word = wide(words[unsigned(at)])
        layout = code + (word >> 28)
        prefetch(values, done + AHEAD)
        store_fields(values, done, word, _FIELDS, 4 * layout)
        if _COUNTS[unsigned(layout)] > FIELDS:
            store_fields(values, done + FIELDS, word, _FIELDS, 4 * layout + 1)
            store_fields(values, done + 2 * FIELDS, word, _FIELDS, 4 * layout + 2)
            store_fields(values, done + 3 * FIELDS, word, _FIELDS, 4 * layout + 3)
        if word == _ESCAPE:
            at += 1
            values[unsigned(done)] = words[unsigned(at)]
        done, at = done + _COUNTS[unsigned(layout)], at + 1
    return at if done >= count and at <= end else DAMAGED
