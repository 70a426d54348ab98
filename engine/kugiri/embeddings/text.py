"""The text that vectors are learned from: only the words that are common enough, numbered from the commonest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from kugiri.arrays import Array, Floats, Ints
from kugiri.errors import InputError
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.lexicon.vocabulary import Vocabulary

FEWEST_WORDS = 20

_USUAL_MIN_COUNT = 5
_WANTED_WORDS = 500
_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{So}\p{Co}\p{Cn}]")


class Text(NamedTuple):
    words: Sequence[str]
    counts: Array
    tokens: Ints
    sentences: Ints
    """The first token of each sentence, then the number of tokens. No context crosses from one to the next."""

    @property
    def subsampling(self) -> float:
        """The frequency from which words are thinned out. A small text has none to spare."""
        return max(1e-4, 100 / len(self.tokens))

    def kept_shares(self, threshold: float) -> Floats:
        """Return the share of each word's occurrences that word2vec's subsampling keeps."""
        rarity = threshold * len(self.tokens) / self.counts
        return np.minimum(np.sqrt(rarity) + rarity, 1).astype(np.float32)


def common_words(vocabulary: Vocabulary, min_count: int, sentences: Ints) -> Text:
    """Leave out punctuation and rare words. A `min_count` of 0 is 5, or down to 2 if that leaves few words."""
    order = np.argsort(-vocabulary.counts, kind="stable")
    if not min_count:
        least = vocabulary.counts[order[_WANTED_WORDS]] if len(order) > _WANTED_WORDS else 0
        min_count = int(np.clip(least, 2, _USUAL_MIN_COUNT))
    order = order[vocabulary.counts[order] >= min_count]
    spelt = vocabulary.texts(order)
    places = [place for place, word in enumerate(spelt) if _MEANINGFUL.search(word)]
    if len(places) < FEWEST_WORDS:
        raise InputError(
            "The corpus is too small to map: it needs {limit} words that occur {min_count} times or more, "
            "and has {count}. Add more text, or lift the filter.",
            limit=FEWEST_WORDS,
            min_count=min_count,
            count=len(places),
        )
    rows, counts = np.full(len(vocabulary), -1, np.int32), vocabulary.counts[order[places]].astype(np.int64)
    rows[order[places]] = np.arange(len(places))
    text = Text([spelt[place] for place in places], counts, np.empty(counts.sum(), np.int32), np.zeros_like(sentences))
    _renumber(vocabulary.words, np.array(sentences), rows, text.tokens, text.sentences)
    return text


@kernel
def _renumber(words: Ints, sentences: Ints, rows: Ints, tokens: Ints, new_sentences: Ints) -> None:
    filled = 0
    for sentence in range(len(sentences) - 1):
        for at in range(sentences[sentence], sentences[sentence + 1]):
            row = rows[unsigned(words[unsigned(at)])]
            if row >= 0:
                tokens[unsigned(filled)] = row
                filled += 1
        new_sentences[sentence + 1] = filled
