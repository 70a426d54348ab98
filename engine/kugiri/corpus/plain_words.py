"""Words cut by the kinds of their characters alone, which come out the same in every corpus."""

import numpy as np

from kugiri.arrays import Array, distinct, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import WHITE_SPACE, Layer

ALONE = r"[[\p{scx=Han}\p{scx=Hiragana}\p{Yi}\p{Line_Break=SA}]--\p{Latin}]"
"""The letters that are each a word."""

_SPACE, _LETTER, _KATAKANA, _MARK, _DIGIT, _JOINER, _POINT, _SIGN = (np.uint8(1 << bit) for bit in range(8))
_KINDS = {
    _SPACE: WHITE_SPACE,
    _LETTER: r"[[\p{L}\p{N}\p{M}]--[\p{Katakana}" + ALONE + "]]",
    _KATAKANA: r"[\p{Katakana}ーｰﾞﾟ]",
    _MARK: r"[\p{M}\u200c\u200d]",
    _DIGIT: r"\p{Nd}",
    _JOINER: r"[\-‐'’\u200c\u200d]",
    _POINT: r"[.,]",
    _SIGN: r"[\p{P}\p{S}]",
}


def plain_words(corpus: Corpus, starts: Array, ends: Array) -> Layer:
    """Return the words of the sentences at these spans.

    A word is a run of letters and digits with the hyphens and apostrophes inside it, a run of katakana, or a run of
    one sign. In the other scripts that put no space between words, each letter stands alone.
    """
    kind_of = np.zeros(len(corpus.alphabet), np.uint8)
    for kind, pattern in _KINDS.items():
        kind_of[corpus.symbols_matching(pattern)] |= kind
    positions = ranges(starts, ends + 1)
    symbols, stops = corpus.symbols[positions], np.cumsum((ends - starts + 1).astype(np.int64))
    kinds = kind_of[symbols]
    kinds[stops - 1] = _SPACE  # what follows a sentence parts it from the next
    around, inner = kinds[:-2] & kinds[2:], kinds[1:-1]
    inner[_have(inner, _JOINER) & _have(around, _LETTER) | _have(inner, _POINT) & _have(around, _DIGIT)] = _LETTER
    solid, shared = ~_have(kinds, _SPACE), kinds[:-1] & kinds[1:]
    joined = _have(shared, _LETTER | _KATAKANA) | _have(kinds[1:], _MARK) & solid[:-1]
    joined |= _have(shared, _SIGN) & (symbols[:-1] == symbols[1:])
    firsts, lasts = (np.flatnonzero(solid & ~each) for each in (np.append(False, joined), np.append(joined, False)))
    sentences = distinct(np.append(0, firsts.searchsorted(stops))).astype(np.int32)
    return Layer(positions[firsts].astype(np.int32), positions[lasts].astype(np.int32) + 1, sentences)


def _have(kinds: Array, wanted: np.uint8) -> Array:
    return kinds & wanted != 0
