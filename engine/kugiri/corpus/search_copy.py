"""The copy of the text that is searched: width and composed forms are folded, and optionally case."""

import functools
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import regex

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import Corpus, decode, encode, matching, symbol_type
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

# Nuktas and other marks of composition exclusions are "Yes", and `_composed` joins them too.
_MAY_COMPOSE = r"[\p{NFC_QC=Maybe}\p{ccc=Nukta}]"
_BLOCK = 1 << 18


class Offsets:
    """Ties a search copy to the stored text, by the few places where two characters became one."""

    def __init__(self, starts: Ints, merges: Ints) -> None:
        self.starts = starts
        self.merges = merges
        """For each stored character that merged into the one before, the position here that follows the result."""

    def stored(self, positions: Array) -> Array:
        """Return the positions in the stored text of these positions here."""
        if not len(self.merges):
            return positions
        return (positions + np.searchsorted(self.merges, positions, "right")).astype(np.int32)

    def searched(self, positions: Array) -> Array:
        """Return the positions here of these positions in the stored text."""
        if not len(self.merges):
            return positions
        return (positions - np.searchsorted(self.merges + np.arange(len(self.merges)), positions)).astype(np.int32)


@dataclass(frozen=True, eq=False)
class SearchCopy(Offsets):
    """Dense symbols like a corpus's."""

    alphabet: Ints
    symbols: Symbols
    starts: Ints
    merges: Ints
    fold_case: bool

    @classmethod
    def of(cls, corpus: Corpus, *, fold_case: bool, monitor: Monitor | None = None) -> Self:
        monitor = monitor or Monitor()
        singly = "".join(_fold(character, fold_case) for character in decode(corpus.alphabet))
        code_points, letters, merged = _compose(encode(singly), corpus.symbols, monitor.part(0, 0.3))
        distinct, recoding = np.unique(code_points[1:], return_inverse=True)
        alphabet = np.append(code_points[:1], distinct)
        recoding = np.append(0, recoding + 1).astype(symbol_type(alphabet))
        symbols = _recode(corpus.symbols, recoding, merged, monitor.part(0.3, 1))
        if len(merged):
            symbols[letters.positions - np.searchsorted(merged, letters.positions)] = recoding[letters.symbols]
        starts = (corpus.starts - np.searchsorted(merged, corpus.starts)).astype(np.int32)
        return cls(alphabet, symbols, starts, (merged - np.arange(len(merged))).astype(np.int32), fold_case)

    def encode(self, text: str) -> list[int] | None:
        """Return the symbols of a string, folded like this text, or None if this text lacks one of them."""
        return symbols_of(self.alphabet, folded(text, fold_case=self.fold_case))


def symbols_of(alphabet: Ints, text: str) -> list[int] | None:
    code_points = encode(text)
    symbols = np.searchsorted(alphabet[1:], code_points) + 1
    return symbols.tolist() if (symbols < len(alphabet)).all() and (alphabet[symbols] == code_points).all() else None


def folded(text: str, *, fold_case: bool = False) -> str:
    """Return a string as a search copy would hold it."""
    singly = "".join(_fold(character, fold_case) for character in text)
    if not regex.search(_MAY_COMPOSE, singly):
        return singly
    copy = SearchCopy.of(Corpus.from_texts([text]), fold_case=fold_case)
    return decode(copy.alphabet[copy.symbols[:-1]])


@functools.lru_cache(1 << 16)
def _fold(character: str, fold_case: bool) -> str:
    """Fold one character into one: ß stays, since `ss` would shift every later offset."""
    tag, _space, narrowed = unicodedata.decomposition(character).partition(" ")
    if tag in ("<wide>", "<narrow>"):
        character = chr(int(narrowed, 16))
    forms = [unicodedata.normalize("NFC", character)]
    if fold_case:
        forms = [forms[0].casefold(), forms[0].lower(), *forms]
    return next((form for form in forms if len(form) == 1), character)


@functools.cache
def _excluded_compositions() -> dict[str, str]:
    """The letters of Indic scripts that NFC takes apart, by their parts."""
    letters = map(chr, range(0x0900, 0x0C00))
    return {parts: letter for letter in letters if (parts := unicodedata.normalize("NFC", letter)) != letter}


def _composed(pair: str) -> str:
    pair = unicodedata.normalize("NFC", pair)
    return _excluded_compositions().get(pair, pair)


class _Letters(NamedTuple):
    positions: Array
    symbols: Array


def _compose(code_points: Ints, symbols: Symbols, monitor: Monitor) -> tuple[Ints, _Letters, Array]:
    """Merge each mark that composes with the character before it. `code_points` gives each symbol's character.

    Return the grown code points, what the letters before marks become, and the positions of the merged marks.
    """
    marks, none = matching(code_points, _MAY_COMPOSE), np.empty(0, np.int64)

    def find(start: int, stop: int) -> Array:
        return np.flatnonzero(marks.take(symbols[start:stop])) + start

    waiting = np.concatenate([none, *over_blocks(find, len(symbols) * bool(marks.any()), monitor, _BLOCK)])
    letters = _Letters(waiting - 1, symbols[waiting - 1].astype(np.int64))
    own, merged = np.arange(len(waiting)), [none]  # for each waiting mark, its place among the letters
    while len(waiting):
        pairs, pair_of = np.unique(letters.symbols[own] << 32 | symbols[waiting], return_inverse=True)
        results = [_composed(decode(code_points[[pair >> 32, pair & 0xFFFFFFFF]])) for pair in pairs.tolist()]
        single = np.array([len(result) == 1 for result in results], bool)
        merges = single[pair_of]
        letters.symbols[own[merges]] = len(code_points) + (np.cumsum(single) - 1)[pair_of[merges]]
        code_points = np.append(code_points, encode("".join(result for result in results if len(result) == 1)))
        merged.append(waiting[merges])
        # The mark after one that merged may merge into the same letter.
        again = marks[symbols[merged[-1] + 1]]
        waiting, own = merged[-1][again] + 1, own[merges][again]
    gone = np.sort(np.concatenate(merged))
    changed = np.isin(letters.positions + 1, gone) & ~np.isin(letters.positions, gone)
    return code_points, _Letters(letters.positions[changed], letters.symbols[changed]), gone


def _recode(symbols: Symbols, recoding: Array, gone: Array, monitor: Monitor) -> Symbols:
    if not len(gone) and recoding.dtype == symbols.dtype and np.array_equal(recoding, np.arange(len(recoding))):
        return symbols
    recoded = np.empty(len(symbols) - len(gone), recoding.dtype)

    def recode(start: int, stop: int) -> None:
        before, through = np.searchsorted(gone, [start, stop])
        kept: Array = symbols[start:stop]
        if through > before:
            kept = np.delete(kept, gone[before:through] - start)
        recoding.take(kept, out=recoded[start - before : stop - through], mode="clip")

    over_blocks(recode, len(symbols), monitor, _BLOCK)
    return recoded
