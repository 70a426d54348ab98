"""The copy of the text that is searched: width and composed forms are folded, and optionally case."""

import functools
import itertools
import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import Corpus, decode, encode, matching, symbol_type
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

# Nuktas and other marks of composition exclusions are "Yes", and `_composed` joins them too.
_MAY_COMPOSE = r"[\p{NFC_QC=Maybe}\p{ccc=Nukta}]"


@dataclass(frozen=True, eq=False)
class SearchCopy:
    """Dense symbols like a corpus's, tied to the stored text by the few places where two characters became one."""

    alphabet: Ints
    symbols: Symbols
    starts: Ints
    merges: Ints
    """For each stored character that merged into the one before, the position here that follows the result."""
    fold_case: bool

    @classmethod
    def of(cls, corpus: Corpus, *, fold_case: bool, monitor: Monitor | None = None) -> Self:
        monitor = monitor or Monitor()
        folded = "".join(_fold(character, fold_case) for character in decode(corpus.alphabet))
        code_points, symbols, merged = _compose(encode(folded), corpus.symbols)
        distinct, recoding = np.unique(code_points[1:], return_inverse=True)
        alphabet = np.append(code_points[:1], distinct)
        symbols = _recode(symbols, np.append(0, recoding + 1).astype(symbol_type(alphabet)), monitor)
        starts = (corpus.starts - np.searchsorted(merged, corpus.starts)).astype(np.int32)
        return cls(alphabet, symbols, starts, (merged - np.arange(len(merged))).astype(np.int32), fold_case)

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

    def encode(self, text: str) -> list[int] | None:
        """Return the symbols of a string, folded like this text, or None if this text lacks one of them."""
        query = SearchCopy.of(Corpus.from_texts([text]), fold_case=self.fold_case)
        code_points = query.alphabet[query.symbols[:-1]]
        if not np.isin(code_points, self.alphabet[1:]).all():
            return None
        return (np.searchsorted(self.alphabet[1:], code_points) + 1).tolist()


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


def _compose(code_points: Ints, symbols: Array) -> tuple[Ints, Array, Array]:
    """Merge each mark that composes with the character before it. `code_points` gives each symbol's character.

    Return the grown code points, the shortened text, and the stored positions that are gone from it.
    """
    marks = matching(code_points, _MAY_COMPOSE)
    waiting = np.flatnonzero(marks[symbols]) if marks.any() else np.empty(0, np.int64)
    merged = [np.empty(0, np.int64)]
    for distance in itertools.count(1):  # from a mark back to its letter, past marks that have merged
        pairs, pair_of = np.unique(
            symbols[waiting - distance].astype(np.int64) << 32 | symbols[waiting], return_inverse=True
        )
        results = [_composed(decode(code_points[[pair >> 32, pair & 0xFFFFFFFF]])) for pair in pairs.tolist()]
        merges = np.array([len(result) == 1 for result in results], bool)[pair_of]
        if not merges.any():
            break
        symbols = symbols.astype(np.int32, copy=distance == 1)
        symbols[waiting[merges] - distance] = len(code_points) + pair_of[merges]
        code_points = np.append(code_points, encode("".join(result[0] for result in results)))
        merged.append(waiting[merges])
        waiting = np.intersect1d(waiting[~merges], merged[-1] + 1)
    gone = np.sort(np.concatenate(merged))
    return code_points, np.delete(symbols, gone) if len(gone) else symbols, gone


def _recode(symbols: Array, recoding: Array, monitor: Monitor) -> Symbols:
    if recoding.dtype == symbols.dtype and np.array_equal(recoding, np.arange(len(recoding))):
        return symbols
    recoded = np.empty(len(symbols), recoding.dtype)
    over_blocks(
        lambda start, stop: recoding.take(symbols[start:stop], out=recoded[start:stop], mode="clip"),
        len(symbols),
        monitor,
        size=1 << 18,
    )
    return recoded
