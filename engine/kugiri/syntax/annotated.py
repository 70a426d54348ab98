"""Sentences to learn from or to work on, and their columns as numbers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.syntax import trees
from kugiri.syntax.transitions.states import NONE, ROOT
from kugiri.syntax.transitions.transducer import groups

_WORDS_AT_ONCE = 1 << 17
_TOO_FEW_TO_SPARE = 100
_MOST_HELD_OUT = 500


class Annotated(NamedTuple):
    corpus: Corpus
    layer: Layer

    def take(self, sentences: Array) -> "Annotated":
        return Annotated(self.corpus, self.layer.take_sentences(sentences))


def held_out(sentences: int, seed: int) -> tuple[Array, Array]:
    """Return the sentences to train on, and those to choose the best epoch on. A few serve as both."""
    numbers = np.arange(sentences)
    if sentences < _TOO_FEW_TO_SPARE:
        return numbers, numbers
    spared = np.random.default_rng(seed).permutation(sentences) < min(sentences // 20, _MOST_HELD_OUT)
    return numbers[~spared], numbers[spared]


def require_sentences(layer: Layer) -> None:
    if layer.sentence_count < 2:
        raise InputError("There are too few sentences to learn from. Give at least two.")


def batches(words: Layer, monitor: Monitor) -> Iterator[tuple[slice, Layer, Monitor]]:
    """Yield runs of whole sentences, so that the features of only so many words are held at once."""
    for numbers in groups(words.sentences, _WORDS_AT_ONCE):
        first, stop = words.sentences[[numbers[0], numbers[-1] + 1]].tolist()
        yield slice(first, stop), words.take_sentences(numbers), monitor.part(first / len(words), stop / len(words))


def used_values(labels: Labels) -> list[str]:
    return sorted(labels.values[code] for code in np.flatnonzero(np.bincount(labels.codes)).tolist())


def numbered(labels: Labels, values: Sequence[str]) -> Ints:
    """Return the place of each row's label among the values, or `NONE`."""
    places = {value: place for place, value in enumerate(values)}
    return np.array([places.get(value, NONE) for value in labels.values], np.int32)[labels.codes]


def heads_in(layer: Layer) -> Ints:
    """Turn CoNLL-U's heads into words numbered from 0, `ROOT`, and `NONE` where there is no such word."""
    heads = trees.heads_of(layer)
    return np.select([heads >= 0, heads == trees.ROOT], [heads - sentence_starts(layer.sentences), ROOT], NONE)


def sentence_starts(sentences: Ints) -> Ints:
    """Return, for each word, the first word of its sentence."""
    return sentences[:-1].repeat(np.diff(sentences))
