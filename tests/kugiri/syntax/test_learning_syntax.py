from dataclasses import replace

import numpy as np
import pytest

from kugiri.corpus.corpus import Corpus
from kugiri.errors import Cancelled, InputError
from kugiri.labels import Labels
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.project.models import load_model, save_model
from kugiri.syntax.analysis import Annotated, apply_syntax, learn_syntax
from kugiri.syntax.features import spelling
from kugiri.syntax.pairs import spaced_words
from kugiri.syntax.settings import PARSER_CURVES, TAGGER_CURVES, SyntaxSettings

NAMES = ("upos", "xpos", "head", "deprel")
SMALL = SyntaxSettings(epochs=3, global_epochs=1, width=32)
PATTERNS = [
    "the/DET/2/det N/NOUN/3/nsubj V/VERB/0/root",
    "N/NOUN/2/nsubj V/VERB/0/root a/DET/4/det N/NOUN/2/obj",
    "a/DET/2/det N/NOUN/3/nsubj V/VERB/0/root from/ADP/5/case N/NOUN/2/nmod",  # The last arc crosses the root.
]


def annotated(sentences):
    """Each word is form, UPOS, head and relation."""
    corpus = Corpus.from_texts([" ".join(word[0] for word in sentence) for sentence in sentences])
    _forms, upos, heads, relations = zip(*(word for sentence in sentences for word in sentence), strict=True)
    columns = dict(zip(NAMES, map(Labels.of, (upos, map(str.lower, upos), heads, relations)), strict=True))
    return Annotated(corpus, replace(spaced_words(corpus), columns=columns))


def treebank(count, seed):
    generator = np.random.default_rng(seed)

    def word(form, *rest):
        return [
            "".join(generator.choice(list("bdkmo"), 3)) + {"N": "er", "V": "ed"}[form] if form in "NV" else form,
            *rest,
        ]

    return annotated([[word(*each.split("/")) for each in PATTERNS[number % 3].split()] for number in range(count)])


def columns(layer):
    return {name: layer.columns[name].strings() for name in NAMES}


@pytest.fixture(scope="module")
def model():
    return learn_syntax(treebank(45, 0), SMALL, Monitor())


def test_new_words_get_their_tags_and_trees_crossing_arcs_included(model, tmp_path):
    save_model(model, tmp_path / "model")
    corpus, gold = treebank(9, 1)
    words = replace(gold, columns={"lemma": gold.columns["upos"]})
    eager = learn_syntax(treebank(45, 0), replace(SMALL, system="arc-eager"), Monitor())
    for each in load_model(tmp_path / "model"), eager:
        parsed = apply_syntax(each, corpus, words, Monitor())
        assert columns(parsed) == columns(gold) and parsed.columns["lemma"] is words.columns["lemma"]
    assert not len(apply_syntax(model, corpus, words.take_sentences(np.arange(0)), Monitor()))


def test_decisions_steer_the_search(model):
    corpus, words = treebank(1, 1)
    fixed = {"upos": ["", "VERB", "NEW"], "head": ["", "0", "9"], "deprel": ["obj", "", ""]}
    found = columns(
        apply_syntax(model, corpus, words, Monitor(), fixed={name: Labels.of(fixed[name]) for name in fixed})
    )
    assert (found["upos"], found["xpos"][1]) == (["DET", "VERB", "VERB"], "verb")
    assert (found["head"], found["deprel"][:2]) == (["2", "0", "2"], ["obj", "root"])


def test_a_sentence_of_a_thousand_words_has_one_root(model):
    corpus, words = treebank(250, 2)
    words = replace(words, sentences=words.sentences[[0, -1]])
    assert apply_syntax(model, corpus, words, Monitor()).columns["head"].strings().count("0") == 1


def test_threads_and_keeping_change_nothing(monkeypatch):
    models, monitor = [], Monitor()
    for threads, keep in ("1", None), ("3", lambda model: None):
        monkeypatch.setenv("KUGIRI_THREADS", threads)
        models.append(learn_syntax(treebank(5, 0), replace(SMALL, epochs=1, width=16), monitor, keep=keep))
    assert all(np.array_equal(array, models[1].arrays[name]) for name, array in models[0].arrays.items())
    assert list(monitor.curves) == [*TAGGER_CURVES, *PARSER_CURVES]


def test_a_whole_model_is_kept_before_the_first_epoch_ends():
    kept, monitor, sentences = [], Monitor(), treebank(6, 0)
    with pytest.raises(Cancelled):
        learn_syntax(sentences, SMALL, monitor, keep=lambda model: (kept.append(model), monitor.cancel()))
    assert not monitor.curves
    assert apply_syntax(kept[0], *sentences, Monitor()).columns["head"].strings().count("0") == 6


def test_vectors_tell_the_tags_of_words_that_the_treebank_lacks():
    generator = np.random.default_rng(0)
    forms = list(dict.fromkeys("".join(generator.choice(list("abcdefghijklmnop"), 6)) for _ in range(90)))
    sentences = [[[form, "XY"[number % 2], "0", "root"]] for number, form in enumerate(forms)]
    vectors = forms, np.eye(2, 5)[np.arange(len(forms)) % 2] + 0.1 * generator.standard_normal((len(forms), 5))
    model, unseen = (
        learn_syntax(annotated(sentences[:60]), SMALL, Monitor(), vectors=vectors),
        annotated(sentences[60:]),
    )
    found, gold = (
        np.array(columns(layer)["upos"]) for layer in (apply_syntax(model, *unseen, Monitor()), unseen.layer)
    )
    assert (found == gold).mean() > 0.85


def test_features_follow_a_word_s_own_form_in_any_width():
    corpus = Corpus.from_texts(["Ａｂ1 Ab7 ab7 del de"])
    keys, kinds, _spelt = spelling(
        corpus, replace(spaced_words(corpus), columns={"form": Labels.of(["", "", "", "de", ""])})
    )
    wide, upper, small, part, whole = keys[kinds]
    assert np.array_equal(wide, upper) and np.array_equal(part, whole) and (upper != small).sum() == 1
    assert whole[0] == -7793022027188980224  # Saved models depend on it.


def test_what_is_no_treebank_is_refused():
    with pytest.raises(InputError, match="too few"):
        learn_syntax(treebank(1, 0), SMALL, Monitor())
    for heads in "21", "00", "03", "0_":
        sentences = [[["a", "X", "0", "root"]], [["a", "X", head, "dep"] for head in heads]]
        with pytest.raises(InputError, match="sentence 2"):
            learn_syntax(annotated(sentences), SMALL, Monitor())


def test_a_damaged_model_is_refused(model):
    def changed(details=(), **arrays):
        return Model(model.kind, {**model.details, **dict(details)}, {**model.arrays, **arrays})

    damaged = [changed(**{name: array[:-1]}) for name, array in model.arrays.items() if name not in ("pairs", "lifts")]
    damaged += [changed({name: None}) for name in model.details if name != "root"]
    damaged += [
        changed({"parser": {**model.details["parser"], "reaches": [1, 2, 4, reach]}}) for reach in (-1, 2**31 - 1)
    ]
    damaged += [changed(pairs=model.arrays["pairs"] + 1), changed(pairs=model.arrays["pairs"][:0])]
    damaged += [changed(**{"tagger.dense": model.arrays["tagger.dense"] * np.nan})]
    sentences = treebank(1, 0)
    for each in damaged:
        with pytest.raises(InputError, match="damaged"):
            apply_syntax(each, *sentences, Monitor())
    with pytest.raises(InputError, match="not a parser"):
        apply_syntax(Model("cuts", {}, {}), *sentences, Monitor())
