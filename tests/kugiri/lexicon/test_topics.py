import numpy as np
import pytest

import kugiri
from kugiri.lexicon.topics import topic_words
from tests.texts import cut_text, invented_language


@pytest.mark.parametrize("respell", [str, lambda word: word.translate(dict.fromkeys(map(ord, "はがをにのも"), "之"))])
def test_particles_and_punctuation_are_not_topics_in_any_script(respell):
    corpus, layer = cut_text(*("|".join(map(respell, words)) for words in invented_language(600)))
    words = kugiri.vocabulary(kugiri.Workspace(corpus), layer)
    topics, long = topic_words(words), np.array([len(text) > 1 for text in words.texts(range(len(words)))])
    assert not topics[~long].any() and topics[long].mean() > 0.95
