from dataclasses import replace

import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.marks.constraints import tag_spans
from kugiri.marks.labeller import Text, apply_labeller, learn_labeller
from kugiri.marks.self_training import Round, self_train
from kugiri.marks.settings import MarkSettings
from kugiri.monitor import Monitor
from tests.kugiri.marks.made_up import journeys, marked

TRAIN = marked(journeys(1, 30))
# The labeller takes Nobody for a person, and the parts of speech say that it is none.
POOL = marked(journeys(2, 20) + ["then/ADV Nobody/PRON slept/VERB ./STOP"] * 10)
RULES = "every NAME in PER, LOC\nPER, LOC outside PRON"


def trained(mode, pool=POOL, examples=TRAIN, options=None, **settings):
    chosen = MarkSettings(self_training=mode, word_classes=False, **settings)
    return self_train(examples, Text(pool.corpus, pool.words), chosen, Monitor(), constraints=RULES, **options or {})


def belief_in_nobody(model):
    return apply_labeller(model, POOL.corpus, POOL.words, Monitor()).spans.confidence[-1]


def test_a_constraint_keeps_out_the_mistakes_that_plain_self_training_learns():
    plain = trained("plain", rounds=3, joining=25)
    one_sided = trained("one-sided", options={"given": [tag_spans(POOL.words, "class")]}, rounds=3, joining=15)
    assert plain.rounds == [Round(30, 30, 25), Round(5, 5, 5), Round(0, 0, 0)]
    assert one_sided.rounds == [Round(30, 20, 15), Round(15, 5, 5), Round(10, 0, 0)]
    assert belief_in_nobody(plain.model) > belief_in_nobody(one_sided.model)


def test_the_other_labeller_learns_only_when_two_sided():
    tagged = marked(journeys(3, 20) + ["then/ADV Nobody/PRON slept/VERB ./STOP"] * 5)
    other = replace(tagged, spans=tag_spans(tagged.words, "class"))
    alone = learn_labeller(other, MarkSettings(word_classes=False), Monitor())
    one_sided, two_sided = (trained(mode, options={"other": other}) for mode in ("one-sided", "two-sided"))
    assert one_sided.rounds[0] == two_sided.rounds[0] == Round(30, 20, 20)
    assert np.array_equal(one_sided.other.arrays["keys"], alone.arrays["keys"])
    assert len(two_sided.other.arrays["keys"]) > len(alone.arrays["keys"])
    with pytest.raises(InputError, match="second labeller"):
        trained("two-sided")


def test_neither_examples_nor_doubtful_sentences_join():
    examples = replace(
        TRAIN, spans=TRAIN.spans.take(TRAIN.spans.starts < TRAIN.corpus.starts[12]), complete=np.arange(30) < 10
    )
    assert trained("plain", TRAIN, examples, least_confidence=1.0).rounds == [Round(18, 18, 0)]
    assert trained("none").rounds == []
