import random
from dataclasses import replace

import numpy as np
import pytest

from kugiri.classes import analysis
from kugiri.classes.settings import CLASS_LIKELIHOOD, CLASS_METHODS, MANY_TO_ONE, ClassSettings
from kugiri.classes.words import Words, mixed
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.tag_scores import score_tags
from kugiri.errors import Cancelled, InputError
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.project.models import load_model, save_model
from tests.texts import cut_text

ENDINGS = {"adjective": "ish", "noun": "tion", "verb": "ed"}
PATTERNS = ["det noun verb stop", "det adjective noun verb det noun stop", "noun verb det adjective noun stop"]


def language(sentences, stems="bcdfg"):
    """Return a corpus, its bare words, and the same with gold tags."""
    chance = random.Random(0)
    words = {tag: [f"{a}o{b}{ending}" for a in stems for b in stems] for tag, ending in ENDINGS.items()}
    words |= {"det": ["the", "a"], "stop": [".", "!"]}
    lines = [chance.choice(PATTERNS).split() for _ in range(sentences)]
    corpus, layer = cut_text("\n".join(" ".join(chance.choice(words[tag]) for tag in line) for line in lines))
    return corpus, layer, replace(layer, columns={"xpos": Labels.of(tag for line in lines for tag in line)})


def learned(corpus, words, monitor=None, gold=None, reference=None, **settings):
    inputs = Inputs(corpus, words=words, gold=gold, reference=reference)
    model = analysis.learn(inputs, ClassSettings(**settings), monitor or Monitor())
    return model, analysis.apply(model, inputs, Monitor())


def tagged_by(model, corpus, words):
    return analysis.apply(model, Inputs(corpus, words=words), Monitor())


@pytest.mark.parametrize("method", CLASS_METHODS)
def test_each_method_finds_the_classes_and_reports_curves(method):
    corpus, words, gold = language(300)
    monitor = Monitor()
    tags = learned(corpus, words, monitor, reference=gold, classes=8, class_method=method)[1]
    assert monitor.curves[MANY_TO_ONE][-1][1] == pytest.approx(score_tags(gold, tags).many_to_one, abs=0.01)
    assert score_tags(gold, tags).many_to_one > (0.99 if method == "exchange" else 0.75)
    assert monitor.curves[CLASS_LIKELIHOOD][-1][0] == monitor.curves[MANY_TO_ONE][-1][0]
    counts = np.bincount(tags.columns["class"].codes)
    assert tags.columns["class"].values == [str(number + 1) for number in range(8)]
    assert (np.diff(counts) <= 0).all()


@pytest.mark.parametrize("method", CLASS_METHODS)
@pytest.mark.parametrize(("text", "classes"), [("海", 20), ("海辺", 1), ("a a a", 20), ("a b\nb", 1), ("𠮷 x\ny", 200)])
def test_the_smallest_inputs(method, text, classes):
    corpus, words = cut_text(text)
    tags = learned(corpus, words, classes=classes, class_method=method, class_passes=2)[1].columns["class"]
    assert len(tags) == len(words)
    assert min(tags.strings()) == "1"


def test_a_huge_sentence_is_learned_from_a_sample_and_tagged_alike_on_any_threads(monkeypatch):
    corpus, words, gold = language(40_000)
    words = replace(words, sentences=words.sentences[[0, -1]])
    monkeypatch.setattr(analysis, "MOST_WORDS", 30_000)
    results = []
    for threads in "1", "3":
        monkeypatch.setenv("KUGIRI_THREADS", threads)
        results.append(learned(corpus, words, classes=5)[1])
    assert len(corpus.symbols) > 1_000_000
    assert np.array_equal(*(result.columns["class"].codes for result in results))
    assert score_tags(gold, results[0]).many_to_one > 0.99


@pytest.mark.parametrize("with_gold", [False, True])
def test_a_saved_model_tags_new_words_of_another_corpus(tmp_path, with_gold):
    corpus, words, gold = language(300)
    model = learned(corpus, words, gold=gold.take_sentences(np.arange(10)) if with_gold else None, classes=5)[0]
    save_model(model, tmp_path / "classes.model")
    other, other_words, other_gold = language(50, stems="klmñp")
    scores = score_tags(other_gold, tagged_by(load_model(tmp_path / "classes.model"), other, other_words))
    assert (scores.accuracy if with_gold else scores.many_to_one) > 0.98


def test_gold_comes_back_as_given_and_its_gaps_are_filled():
    corpus, words, gold = language(100)
    right = gold.columns["xpos"].strings()
    given = replace(gold, columns={"upos": Labels.of(["odd", "", *right[2:]])}).take_sentences(np.arange(20))
    tags = learned(corpus, words, gold=given)[1]
    assert tags.columns["class"].strings()[: len(given)] == ["odd", *right[1 : len(given)]]
    assert score_tags(gold, tags).accuracy > 0.95


def test_a_model_from_examples_tags_the_rest():
    corpus, words, gold = language(200)
    tags = Labels.of(["", *gold.columns["xpos"].strings()[1:]])
    examples = replace(gold, columns={"class": tags}).take_sentences(np.arange(40))
    named = analysis.from_examples(corpus, examples, Monitor(), keep_names=True)
    numbered = analysis.from_examples(corpus, examples, Monitor())
    assert score_tags(gold, tagged_by(named, corpus, words)).accuracy == 1
    assert score_tags(gold, tagged_by(numbered, corpus, words)).v_measure == pytest.approx(1)


def test_which_spellings_are_one_word():
    corpus, layer = cut_text("Sea sea ｓｅａ Sea 12 ３４ don't")
    layer = replace(layer, columns={"form": Labels.of([""] * 6 + ["sea"])})
    numbers = Words.of(corpus, layer, Monitor()).sentences.symbols
    assert Labels.of(numbers.tolist()).codes.tolist() == [0, 0, 0, 1, 2, 2, 0]


def test_the_hashes_that_saved_models_hold_stay_the_same():
    corpus, layer = cut_text("海辺")
    words = Words.of(corpus, layer, Monitor())
    assert mixed(words.keys, *words.features.T).tolist() == [7471963436192897699]


def test_every_damaged_array_is_refused():
    corpus, words, gold = language(30)
    model = learned(corpus, words, gold=gold)[0]
    damaged = [replace(model, details={"class_names": names}) for names in (["a"], None, [[]] * 5, ["a"] * 5)]
    for name, array in model.arrays.items():
        for wrong in array[1:], array[:0], array * np.nan, array[None], array.astype(str):
            damaged.append(replace(model, arrays={**model.arrays, name: wrong}))
    for broken in [*damaged, replace(model, arrays={}), replace(model, kind="words")]:
        with pytest.raises(InputError):
            tagged_by(broken, corpus, words)


def test_no_words_cannot_be_learned_from_but_can_be_tagged():
    with pytest.raises(InputError, match="no words"):
        learned(*cut_text(" "))
    assert len(tagged_by(learned(*cut_text("a b"))[0], *cut_text(" ")).columns["class"]) == 0


@pytest.mark.parametrize("method", CLASS_METHODS)
def test_cancelling_midway(method):
    monitor = Monitor(lambda fraction, _step: fraction > 0.3 and monitor.cancel())
    with pytest.raises(Cancelled):
        learned(*language(30)[:2], monitor, class_method=method)
