"""Cuts text into the short strings that documents are compared by when there are no words.

One begins at every letter, and runs on until it says about as much as a word: two Chinese characters, three kana or
four other letters. None crosses a space or punctuation, and a run of letters too short for one is a string itself.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import matching
from kugiri.corpus.search_copy import SearchCopy
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.structures.span_table import mix
from kugiri.structures.sparse import read_only

_ENOUGH = 10
_WORTH = {
    r"[\p{L}\p{M}\p{N}]": 3,
    r"[[\p{scx=Hiragana}\p{scx=Katakana}]&&\p{L}]": 4,
    r"[\p{Han}\p{Hangul}\p{Yi}]": 6,
    r"[\p{Extended_Pictographic}]": _ENOUGH,
}
"""What each character adds. The last class that matches counts."""


class Grams(NamedTuple):
    keys: Array
    """A 64-bit hash of each string's code points, which is the same in any corpus."""
    starts: Ints
    ends: Ints


class Cutter:
    def __init__(self, copy: SearchCopy) -> None:
        self.copy, self._worth = copy, np.zeros(len(copy.alphabet), np.int8)
        for pattern, worth in _WORTH.items():
            self._worth[matching(copy.alphabet, pattern)] = worth

    def grams(self, first: int, stop: int) -> Grams:
        """Return the strings of a range of documents, with their spans in the search copy."""
        start, end = self.copy.starts[[first, stop]].tolist()
        room = Grams(np.empty(end - start, np.int64), *np.empty((2, end - start), np.int32))
        text = read_only(self.copy.symbols, self.copy.symbols.dtype.type)
        count = _cut(text, start, end, read_only(self.copy.alphabet, np.int32), self._worth, room)
        return Grams(*(part[:count] for part in room))


@kernel
def _cut(text: Symbols, first: int, stop: int, alphabet: Ints, worth: Array, grams: Grams) -> int:
    """The symbol that ends a document is worth nothing, so no string runs past it. No step branches on the text."""
    count, within = 0, False
    for start in range(first, stop):
        key = total = length = 0
        growing = -1
        for offset in range(4):
            symbol = unsigned(text[unsigned(min(start + offset, stop - 1))])
            growing &= -wide((worth[symbol] > 0) & (total < _ENOUGH))
            key ^= (key ^ mix(key, wide(alphabet[symbol]))) & growing
            total, length = total + (worth[symbol] & growing), length - growing
        grams.keys[unsigned(count)], grams.starts[unsigned(count)] = key, start
        grams.ends[unsigned(count)] = start + length
        count += (total >= _ENOUGH) | ((length > 0) & (not within))
        within = length > 0
    return count
