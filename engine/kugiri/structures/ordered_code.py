"""A prefix code that keeps the order of its symbols, so that a piece of text sorts as one integer.

Common symbols get short codes (Mehlhorn 1975): 40 bits hold about eight letters, or four kana and kanji.
No code is all zeros, which leaves that to mean the end of the text.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Symbols
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel

KEY_BITS = 63
LONGEST_CODE = 32
LONGEST_KEY = 56

_LARGEST_TABLE = 1 << 16
_LENGTH = 63


class OrderedCode(NamedTuple):
    table: Array
    """Each symbol's code in the highest of `KEY_BITS` bits, and its length in the lowest six."""
    width: int
    """The length of every code if the table is empty, as it is where it would not stay in the cache."""

    @classmethod
    def of(cls, counts: Array) -> "OrderedCode":
        table = np.empty(len(counts) * (len(counts) <= _LARGEST_TABLE), np.int64)
        if len(table):
            # The floor under every weight keeps the rarest symbols within LONGEST_CODE.
            weights = np.append(0, counts) + (int(counts.sum()) >> 24) + 1
            _bisect(np.append(0, np.cumsum(weights)), table)
        return cls(table, len(counts).bit_length())


@inline
def code_of(code: OrderedCode, symbol: int) -> int:
    if len(code.table):
        return code.table[unsigned(symbol)]
    return (wide(symbol) + 1) << (KEY_BITS - code.width) | code.width


@inline
def prepend(code: OrderedCode, symbol: int, key: int) -> int:
    """Return the `KEY_BITS` key of a text that begins one symbol earlier. Its first `LONGEST_KEY` bits are sound."""
    word = code_of(code, symbol)
    return word | key >> (word & _LENGTH)


@inline
def key_at(text: Symbols, code: OrderedCode, position: int, bits: int) -> tuple[int, int]:
    """Return the first bits of the coded text from a position, and where the symbols wholly in them end."""
    key = used = 0
    while position < len(text):
        word = code_of(code, text[unsigned(position)])
        key |= word >> used
        used += word & _LENGTH
        if used > bits:
            break
        position += 1
    return key >> (KEY_BITS - bits), position


@kernel
def _bisect(before: Array, table: Array) -> None:
    """`before` sums the weights that precede each symbol. The first weight is that of the end, which has no entry."""
    for symbol in range(1, len(table) + 1):
        low, high, word, length = 0, len(table) + 1, 0, 0
        while high - low > 1:
            twice_half, cut, last = before[low] + before[high], low + 1, high - 1
            while cut < last:
                middle = (cut + last) >> 1
                cut, last = (middle + 1, last) if before[middle] + before[middle + 1] < twice_half else (cut, middle)
            length += 1
            word |= wide(symbol >= cut) << (KEY_BITS - length)
            low, high = (cut, high) if symbol >= cut else (low, cut)
        table[symbol - 1] = word | length
