"""Features of where a word stands in its sentence and its tree, which a window of words would not show."""

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.syntax.annotated import heads_in, sentence_starts
from kugiri.syntax.features import Features, counted, labelled
from kugiri.syntax.trees import column_of

_PAUSES = r"[,;:，、；：،—–]"
_ANCESTORS = 8


def place_features(corpus: Corpus, words: Layer) -> list[Features]:
    """Return how many words and pauses lie on either side, and whether the word is in brackets or quotation marks."""
    firsts, lengths = sentence_starts(words.sentences), np.diff(words.sentences)
    stops, places, letters = firsts + lengths.repeat(lengths), np.arange(len(words)), corpus.symbols[words.starts]

    def around(pattern: str) -> tuple[Array, Array]:
        seen = np.append(0, np.cumsum(corpus.symbols_matching(pattern)[letters]))
        return seen[places] - seen[firsts], seen[stops] - seen[places + 1]

    before, after = around(_PAUSES)
    return [
        counted("from start", _band(places - firsts), 15),
        counted("from end", _band(stops - places - 1), 15),
        counted("tenth", 10 * (places - firsts) // (stops - firsts), 9),
        counted("pauses", 4 * np.minimum(before, 3) + np.minimum(after, 3), 15),
        counted("bracketed", np.maximum(around(r"\p{Ps}")[0] - around(r"\p{Pe}")[0], 0), 1),
        counted("quoted", around(r'["\p{Pi}\p{Pf}]')[0] % 2, 1),
    ]


def tree_features(words: Layer) -> list[Features]:
    """Return the tag and relation of a word, its head and its head's head, and its depth and dependents."""
    heads, places = heads_in(words), np.arange(len(words))
    heads = np.where(heads < 0, places, heads + sentence_starts(words.sentences))  # The root is its own head here.
    ancestors: Array = places
    depths, branches = np.zeros(len(words), np.int32), ancestors
    for _level in range(_ANCESTORS):
        rising = heads[ancestors] != ancestors
        depths, branches, ancestors = depths + rising, np.where(rising, ancestors, branches), heads[ancestors]
    upos, deprel = column_of(words, "upos"), column_of(words, "deprel")
    return [
        labelled("upos", upos),
        labelled("deprel", deprel),
        labelled("head's upos", upos.take(heads)),
        labelled("head's deprel", deprel.take(heads)),
        labelled("second head's deprel", deprel.take(heads[heads])),
        labelled("branch's deprel", deprel.take(branches)),
        counted("depth", depths, _ANCESTORS),
        counted("to head", 2 * _band(abs(heads - places)) + (heads > places), 31),
        counted("dependents", np.bincount(heads, minlength=len(words)), 6),
    ]


def _band(distances: Array) -> Array:
    return np.sqrt(4 * distances).astype(np.int32)
