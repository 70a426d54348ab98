import collections

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kugiri.corpus.index import Index
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.monitor import Monitor
from tests.texts import cut_text, documents, occurrences


def vocabulary_of(texts, selected):
    corpus, layer = cut_text(*texts)
    return Vocabulary.of(Index.build(corpus), layer, np.array(selected), Monitor())


@given(documents("a|海𠮷 "), st.lists(st.booleans(), min_size=4, max_size=4))
def test_counts_agree_with_a_counter(texts, chosen):
    kept = [text for text, keep in zip(texts, chosen, strict=False) if keep]
    words = [text.replace("|", " ").split() for text in kept]
    expected = {
        word: [
            count,
            sum(word in document for document in words),
            sum(len(occurrences(text.replace("|", ""), word)) for text in kept),
            len(word),
        ]
        for word, count in collections.Counter(word for document in words for word in document).items()
    }
    assert {word: rest for word, *rest in vocabulary_of(texts, chosen[: len(texts)]).table()} == expected


def test_spellings_are_one_word_which_leads_to_its_own_tokens():
    vocabulary = vocabulary_of(["ｶﾞｲﾄﾞ|と|ガイド|と|ガイド|と|ガイドブック|ガイド"], [True])
    assert next(iter(vocabulary.table())) == ("ガイド", 4, 1, 5, 3)
    assert vocabulary.text(0) == "ガイド"
    assert vocabulary.hits(0).concordance()["match"] == ["ｶﾞｲﾄﾞ", "ガイド", "ガイド", "ガイド"]
