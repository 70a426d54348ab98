"""Sentences and their shortened forms, as words to keep and to drop."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Mask, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import WHITE_SPACE, Layer
from kugiri.syntax.annotated import Annotated

_LETTERS = r"[[\p{L}\p{N}]--[\p{Han}\p{Hira}\p{Kana}ー]]"

_Way = tuple[int, tuple[int, "_Way"] | None]
"""A way to spell the start of a compression: its cost, and its last word with the way that led there."""


def spaced_words(corpus: Corpus) -> Layer:
    """Cut at spaces and around punctuation, and make each line a sentence. Han and kana are cut into characters."""
    kinds = corpus.symbols_matching(WHITE_SPACE), corpus.symbols_matching(_LETTERS), corpus.symbols_matching(r"\p{M}")
    space, letter, mark = (kind[corpus.symbols] for kind in kinds)
    joined = ~space[:-1] & (mark[1:] | (letter[1:] & (letter | mark)[:-1]))
    starts, ends = np.flatnonzero(~space & ~np.append(False, joined)), np.flatnonzero(~space[:-1] & ~joined) + 1
    return Layer.by_line(corpus, starts.astype(np.int32), ends.astype(np.int32))


def aligned_pairs(
    texts: Sequence[str], compressions: Sequence[str], words: Layer | None = None
) -> tuple[Annotated, Mask, int]:
    """Return the sentences of the usable pairs, which of their words are kept, and how many pairs are unusable.

    `words` are those of `Corpus.from_texts(texts)`. A pair is usable if some of its text's words, in order, spell the
    compression. Spacing, case and width do not count, nor does punctuation that the text lacks.
    """
    corpus = Corpus.from_texts(texts)
    words = spaced_words(corpus) if words is None else words
    surface, bounds = words.surface, np.searchsorted(words.starts, corpus.starts).tolist()
    kept, usable = np.zeros(len(words), bool), np.zeros(len(texts), bool)
    for pair, (first, stop, compression) in enumerate(zip(bounds[:-1], bounds[1:], compressions, strict=True)):
        own = first + np.flatnonzero(surface[first:stop])
        forms = list(map(_folded, corpus.extract_all(words.starts[own], words.ends[own])))
        chosen = _spelling(forms, _folded(compression))
        kept[own[chosen]], usable[pair] = True, bool(chosen)
    kept = kept[np.maximum.accumulate(np.where(surface, np.arange(len(words)), 0))]  # The words of a multiword token.
    sentences = np.flatnonzero(usable[corpus.documents_at(words.sentence_spans[0])])
    kept = kept[ranges(words.sentences[sentences], words.sentences[sentences + 1])]
    return Annotated(corpus, words.take_sentences(sentences)), kept, int((~usable).sum())


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _spelling(forms: Sequence[str], wanted: str) -> list[int]:
    """Return the words that spell `wanted` and leave out the least of its punctuation, in the fewest runs.

    Dynamic programming over the characters spelt so far.
    """
    ways: dict[int, _Way] = {}
    running: dict[int, _Way] = {}

    def offer(found: dict[int, _Way], place: int, cost: int, words: tuple[int, _Way] | None) -> None:
        while place not in found or cost < found[place][0]:
            found[place] = cost, words
            if place == len(wanted) or wanted[place].isalnum():
                break
            place, cost = place + 1, cost + len(forms) + 1

    offer(ways, 0, 0, None)
    for word, form in enumerate(forms):
        reached: dict[int, _Way] = {}
        place = wanted.find(form) if form else -1
        while place >= 0:
            for earlier, extra in (running, 0), (ways, 1):
                if place in earlier:
                    offer(reached, place + len(form), earlier[place][0] + extra, (word, earlier[place]))
            place = wanted.find(form, place + 1)
        for place, way in reached.items():
            offer(ways, place, *way)
        running = reached
    chosen, link = [], ways.get(len(wanted), (0, None))[1]
    while link:
        chosen.append(link[0])
        link = link[1][1]
    return chosen[::-1]
