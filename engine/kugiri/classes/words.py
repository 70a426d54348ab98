"""A layer's words as numbers, and as hashes of code points that mean the same in every corpus."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, distinct
from kugiri.corpus.corpus import Corpus, matching
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.tag_scores import tagged
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans

LONGEST_SENTENCE = 2000
"""A longer sentence is handled in pieces of this many words."""
SHAPE, LAST, LAST_TWO, LAST_THREE, FIRST, FIRST_TWO, LENGTH = range(7)
"""The features of a spelling."""

_KINDS = [r"\p{L}", r"\p{Latin}", r"\p{Han}", r"\p{Hiragana}", r"[\p{Katakana}ー]", r"\p{N}", r"\p{P}", r"\p{S}"]


@dataclass(frozen=True, eq=False)
class Words:
    """Width, case and digits are folded, but a capital that does not open a sentence makes another word."""

    sentences: Sequences
    keys: Array
    """Each word's hash, ascending."""
    features: Array
    """Hashes, by word and feature."""

    @classmethod
    def of(cls, corpus: Corpus, layer: Layer, monitor: Monitor) -> Self:
        numbers, strings = spellings(corpus, layer, monitor)
        spelt = Corpus.from_texts(strings, monitor=monitor.part(1, 1))
        capital = spelt.symbols_matching(r"[\p{Lu}\p{Lt}]")[spelt.symbols[spelt.starts[:-1]]][numbers]
        capital[layer.sentences[:-1]] = False
        variants = 2 * numbers + capital
        present = np.flatnonzero(np.bincount(variants))
        keys, features = _hashes(SearchCopy.of(spelt, fold_case=True), present >> 1, present & 1)
        monitor.check()
        keys, examples, words = np.unique(keys, return_index=True, return_inverse=True)
        word_of = np.zeros(2 * len(strings), np.int32)
        word_of[present] = words
        return cls(Sequences(word_of[variants], short_sentences(layer).sentences), keys, features[examples])

    def __len__(self) -> int:
        return len(self.keys)

    def only(self, tokens: Array) -> "Words":
        """Return the words of some ascending tokens, as if the others were not there."""
        kept, symbols = np.unique(self.sentences.symbols[tokens], return_inverse=True)
        firsts = np.unique(np.searchsorted(tokens, self.sentences.firsts))
        return Words(Sequences(symbols.astype(np.int32), firsts.astype(np.int32)), self.keys[kept], self.features[kept])


def spellings(corpus: Corpus, layer: Layer, monitor: Monitor) -> tuple[Ints, list[str]]:
    """Return a number for each token, and each number's text. A word of a multiword token has its own form."""
    numbers, firsts = number_spans(corpus.symbols, layer.starts, layer.ends, monitor)
    strings = corpus.extract_all(layer.starts[firsts], layer.ends[firsts])
    if forms := layer.columns.get("form"):
        numbers = np.where(tagged(forms), len(strings) + forms.codes, numbers)
        strings += forms.values
    return numbers, strings


def short_sentences(layer: Layer) -> Layer:
    """Return the same tokens with the overlong sentences cut up."""
    long = np.flatnonzero(np.diff(layer.sentences) > LONGEST_SENTENCE)
    cuts = [np.arange(layer.sentences[sentence], layer.sentences[sentence + 1], LONGEST_SENTENCE) for sentence in long]
    firsts = distinct(np.concatenate([layer.sentences, *cuts])).astype(np.int32)
    return Layer(layer.starts, layer.ends, firsts, layer.columns)


def mixed(*parts: Array | int) -> Array:
    """Hash arrays of integers together, element by element. Saved models depend on these very values."""
    state = np.zeros(1, np.int64)
    for part in parts:
        state = (state + part + 1) * -7046029254386353131
        state ^= (state >> 29) & (2**35 - 1)
    return state


def _hashes(copy: SearchCopy, chosen: Array, capital: Array) -> tuple[Array, Array]:
    """Return the keys and the features of the chosen documents of a copy that has one for each spelling."""
    points = np.where(matching(copy.alphabet, r"\p{Nd}"), ord("0"), copy.alphabet)
    kinds = np.zeros_like(points)
    for kind, pattern in enumerate(_KINDS, 1):
        kinds[matching(copy.alphabet, pattern)] = kind
    offsets = np.arange(len(copy.symbols)) - np.repeat(copy.starts[:-1], np.diff(copy.starts))
    whole = np.add.reduceat(mixed(points[copy.symbols], offsets), copy.starts[:-1])[chosen]
    starts, ends = copy.starts[chosen], copy.starts[chosen + 1] - 1

    def symbols(places: Array) -> Array:
        return copy.symbols[np.where((places >= starts) & (places < ends), places, ends)]

    first, second, last, second_last, third_last = map(symbols, (starts, starts + 1, ends - 1, ends - 2, ends - 3))
    features = [
        mixed(SHAPE, kinds[first], kinds[last], capital),
        mixed(LAST, points[last]),
        mixed(LAST_TWO, points[last], points[second_last]),
        mixed(LAST_THREE, points[last], points[second_last], points[third_last]),
        mixed(FIRST, points[first]),
        mixed(FIRST_TWO, points[first], points[second]),
        mixed(LENGTH, np.minimum(ends - starts, 6), kinds[last]),
    ]
    return mixed(whole, capital), np.stack(features, axis=1)
