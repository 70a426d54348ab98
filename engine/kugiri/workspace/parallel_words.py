"""The words of a side of some pairs that has no layer."""

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import WHITE_SPACE, Layer
from kugiri.monitor import Monitor
from kugiri.parallel.pairs import spaced_words
from kugiri.workspace.words import segment, spacing, words_of
from kugiri.workspace.workspace import Workspace

_PUNCTUATION = r"[[\p{Terminal_Punctuation}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\"¡¿…—–]--[’‘]]"
"""Apostrophes and hyphens are letters or the boundaries of morphemes in many spellings, so they stay on a word."""
_STOPS = r"\p{Terminal_Punctuation}"
_LEAST_SPACED = 0.8
"""The share of the letters that are in scripts with spaces, if the words need not be learned."""


def corpus_words(workspace: Workspace, monitor: Monitor) -> Layer:
    """Return the words between the spaces, or where the script has none, those that the default settings learn."""
    whole = workspace.where()
    found = whole.computed(
        "spaced words", (), lambda: _by_spaces(workspace) if _is_spaced(workspace) else None, monitor
    )
    return words_of(whole, None, monitor) if found is None else found


def translation_words(corpus: Corpus, way: str, monitor: Monitor) -> Layer:
    """`way` is one of `PairSettings.words`."""
    workspace = Workspace(corpus)
    if way == "spaces" or not corpus.lengths.any():
        return spaced_words(corpus)
    if way == "learned" or not _is_spaced(workspace):
        return segment(workspace, classes=0, monitor=monitor).layer
    return _by_spaces(workspace)


def _is_spaced(workspace: Workspace) -> bool:
    scripts = spacing(workspace)
    return sum(each.letters for each in scripts if each.spaced) >= _LEAST_SPACED * sum(each.letters for each in scripts)


def _by_spaces(workspace: Workspace) -> Layer:
    """Part the punctuation from either end of a word, unless the text is tokenised, and so has done it already."""
    corpus = workspace.corpus
    words = spaced_words(corpus)
    stopped = corpus.symbols_matching(_STOPS)[corpus.symbols[words.ends - 1]]
    if 2 * np.count_nonzero(stopped & (words.ends - words.starts == 1)) >= np.count_nonzero(stopped):
        return words
    solid = ~corpus.symbols_matching(WHITE_SPACE)[corpus.symbols]
    signs = corpus.symbols_matching(_PUNCTUATION)[corpus.symbols]
    runs, stops = np.flatnonzero(np.diff(signs, prepend=False)).reshape(-1, 2).T
    outer = ~solid[runs - 1] | ~solid[stops]  # Before the first position comes the last, which ends a document.
    inside = np.zeros(len(signs) + 1, np.int8)
    inside[runs[outer]], inside[stops[outer]] = 1, -1
    parted = np.cumsum(inside[:-1], dtype=np.int8).view(bool)
    joined = solid[:-1] & solid[1:] & (~(parted[:-1] | parted[1:]) | (corpus.symbols[:-1] == corpus.symbols[1:]))
    starts, lasts = (np.flatnonzero(solid & ~each) for each in (np.append(False, joined), np.append(joined, False)))
    return Layer.by_line(corpus, starts.astype(np.int32), lasts.astype(np.int32) + 1)
