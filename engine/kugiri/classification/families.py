"""The families of features, each of which finds its occurrences in a text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.classification import units
from kugiri.classification.automaton import Automaton
from kugiri.classification.hashing import gram_codes
from kugiri.classification.settings import ClassifierSettings
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.errors import InputError

_CHARACTERS_AT_ONCE = 1 << 17


class Text(NamedTuple):
    copy: SearchCopy
    words: Layer | None

    @property
    def lengths(self) -> Ints:
        return np.diff(self.copy.starts) - 1

    def blocks(self) -> list[tuple[int, int]]:
        """Cut the documents into half-open ranges, each with about as much text as the processor's cache holds."""
        starts = self.copy.starts
        edges = (np.flatnonzero(np.diff(starts[:-1] // _CHARACTERS_AT_ONCE)) + 1).tolist()
        return list(zip([0, *edges], [*edges, len(starts) - 1], strict=True))

    def of_documents(self, documents: Array) -> Self:
        """Return the text of some documents, without its words or its ties to the stored text."""
        copy = self.copy
        spans = map(slice, copy.starts[documents].tolist(), copy.starts[documents + 1].tolist())
        symbols: Array = np.concatenate([copy.symbols[:0], *map(copy.symbols.__getitem__, spans)])
        starts = np.append(0, np.cumsum(self.lengths[documents] + 1)).astype(np.int32)
        return type(self)(SearchCopy(copy.alphabet, symbols, starts, starts[:0], copy.fold_case), None)


class Found(NamedTuple):
    """The occurrences of a family's features in some neighbouring documents."""

    codes: Ints
    """A table of codes, as `hashing` defines them. A document's occurrences fill some neighbouring columns of it."""
    firsts: Ints
    """The first column of each document, then the number of columns."""
    spans: Callable[[Array, Array], tuple[Array, Array]]
    """Gives the starts and ends in the search copy of the occurrences at some rows and columns of the table."""


Finder = Callable[[int, int], Found]
"""Takes a half-open range of documents."""


class Grams(NamedTuple):
    unit: str
    """characters, runs or words."""
    shortest: int
    longest: int
    bits: int

    def finder(self, text: Text) -> Finder:
        cut = self._cutter(text)

        def find(first: int, stop: int) -> Found:
            found = cut(first, stop)
            return Found(
                gram_codes(found, self.shortest, self.longest, self.bits),
                found.firsts,
                lambda rows, columns: (found.starts[columns], found.ends[columns + rows + self.shortest - 1]),
            )

        return find

    def _cutter(self, text: Text) -> units.Cutter:
        if self.unit != "words":
            return units.runs(text.copy) if self.unit == "runs" else units.characters(text.copy)
        if text.words is None:
            raise InputError("This classifier reads words, and the documents have none. Learn or choose a layer first.")
        return units.tokens(text.copy, text.words)


class Strings(NamedTuple):
    """Listed strings of any length. Each has a bucket to itself, which is its number."""

    automaton: Automaton

    @property
    def bits(self) -> int:
        return len(self.automaton.lengths).bit_length()

    def finder(self, text: Text) -> Finder:
        copy, symbols = text.copy, units.symbols_of(text.copy)
        code_points = np.append(-1, copy.alphabet[1:]).astype(np.int32)  # No string runs over a document's end.

        def find(first: int, stop: int) -> Found:
            bounds = copy.starts[first : stop + 1]
            strings, ends = self.automaton.matches(symbols, code_points, int(bounds[0]), int(bounds[-1]))
            return Found(
                (strings << 1)[None],
                np.searchsorted(ends, bounds).astype(np.int32),
                lambda _rows, columns: (ends[columns] - self.automaton.lengths[strings[columns]], ends[columns]),
            )

        return find


Family = Grams | Strings


def gram_families(settings: ClassifierSettings) -> Sequence[Grams]:
    """Return the families that the settings ask for: none for all substrings, whose strings depend on the labels."""
    longest, bits = settings.longest, settings.hash_bits
    return {
        "n-grams": [Grams("runs", 1, longest or 3, bits), Grams("characters", 5, 5, bits)],
        "fast": [Grams("runs", 1, longest or 2, bits)],
        "characters": [Grams("characters", 1, longest or 4, bits)],
        "words": [Grams("words", 1, longest or 2, bits)],
        "substrings": [],
    }[settings.features]
