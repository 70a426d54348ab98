"""Kinds of letter, which tell without a dictionary whether a string stands inside a longer word."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import regex

from kugiri.arrays import Array, Mask
from kugiri.corpus.corpus import matching
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index

NO_LETTER, SPACED, HAN, HIRAGANA, KATAKANA, HANGUL, UNSPACED = range(7)
_KINDS = {
    SPACED: r"[\p{L}\p{M}\p{Nd}]",
    HAN: r"\p{Han}",
    HIRAGANA: r"\p{Hiragana}",
    KATAKANA: r"[\p{Katakana}ー]",
    HANGUL: r"\p{Hangul}",
    UNSPACED: r"[\p{Line_Break=Complex_Context}[[\p{Tibetan}\p{Yi}\p{Javanese}\p{Balinese}]&&[\p{L}\p{M}]]]",
}
"""The later wins."""


class Letters:
    """Searches the selected documents."""

    def __init__(self, index: Index, selected: Mask) -> None:
        self.index, self.selected = index, selected

    @cached_property
    def kinds(self) -> Array:
        """The kind of letter that each symbol is."""
        kinds = np.zeros(len(self.index.copy.alphabet), np.uint8)
        for kind, pattern in _KINDS.items():
            kinds[matching(self.index.copy.alphabet, pattern)] = kind
        return kinds

    def kinds_at(self, positions: Array) -> Array:
        return self.kinds[self.index.copy.symbols.take(positions, mode="wrap")]  # The text ends in no letter.

    def anywhere(self, text: str) -> Hits:
        return Hits.of_string(self.index, text, self.selected)

    def whole(self, text: str) -> Hits:
        """Return a string's hits, but none inside a word of a script that spaces its words: art, and not party."""
        hits = self.anywhere(text)
        return hits.where(~self._touching(hits, [SPACED]))

    def any_whole(self, texts: Iterable[str]) -> Hits:
        """Return the hits of some spellings of one word. A hit inside another does not count."""
        return Hits.joined(self.index, list(map(self.whole, texts)))

    def _touching(self, hits: Hits, kinds: list[int]) -> Mask:
        """Return which hits of one string have, at an end, a neighbour of the same kind, which is one of `kinds`."""
        touching = np.zeros(len(hits), bool)
        if len(hits):
            first, last = self.kinds_at(np.array([hits.starts[0], hits.ends[0] - 1]))
            if first in kinds:
                touching |= self.kinds_at(hits.starts - 1) == first
            if last in kinds:
                touching |= self.kinds_at(hits.ends) == last
        return touching


def kind_of(letter: str) -> int:
    return max((kind for kind, pattern in _KINDS.items() if regex.match(pattern, letter, regex.V1)), default=NO_LETTER)
