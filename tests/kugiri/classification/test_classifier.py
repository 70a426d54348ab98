"""One set of checks for the classifier with every kind of features, and then its domains, reasons and saved form."""

import functools
import re
from dataclasses import replace

import numpy as np
import pytest

from kugiri.classification.classifier import Classifier, learn, prepare
from kugiri.classification.settings import FEATURES, ClassifierSettings
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.variables import Variable
from kugiri.errors import Cancelled, InputError
from kugiri.monitor import Monitor
from kugiri.project.models import load_model, save_model

NAMES = ["good", "bad", "sea"]
SIGNS = ["excellent", "disappointing", "海水浴場"]
FILLERS = ["the", "room", "was", "and", "we", "部屋", "です", "朝食", "very", "stay", "𠮷", "ไทย", ","]
LABELS, TRAINING, TEST = np.arange(90) % 3, np.arange(60), np.arange(60, 90)
ODD = ["", " \n", "Ω", "ＥＸＣＥＬＬＥＮＴ cafe\u0301 ｶﾞ 𠮷 excellent\r\n", "a" * 300]

every_kind = pytest.mark.parametrize("kind", FEATURES)


def written(signs):
    generator = np.random.default_rng(0)
    return [" ".join(generator.permutation([sign, *generator.choice(FILLERS, 7)])) for sign in signs]


TEXTS = written(SIGNS[label] for label in LABELS)


def with_words(texts):
    corpus = Corpus.from_texts(texts)
    spans = [found.span() for found in re.finditer(r"\S+", "\n".join(texts))]
    return corpus, Layer.by_line(corpus, *np.array(spans, np.int32).reshape(-1, 2).T.copy())


def learned(texts, labels=LABELS[TRAINING], chosen=TRAINING, names=NAMES, domains=None, **options):
    settings = ClassifierSettings(hash_bits=options.pop("hash_bits", 20), **options)
    prepared = prepare(*with_words(texts), settings, Monitor())
    return prepared, learn(prepared, chosen, labels, names, settings, Monitor(), domains=domains)


@functools.cache
def usual(kind):
    return learned(TEXTS, features=kind)


@every_kind
def test_held_out_documents_get_their_class(kind):
    prepared, classifier = usual(kind)
    assert classifier.scores(prepared, TEST).argmax(axis=1).tolist() == LABELS[TEST].tolist()
    assert 0 < classifier.size <= classifier.feature_count


@every_kind
def test_nothing_depends_on_documents_that_were_not_chosen(kind):
    other = learned([*TEXTS[:60], *["excellent 新しい disappointing"] * 9], features=kind)[1].to_model()
    model = usual(kind)[1].to_model()
    assert other.details == model.details
    assert all(np.array_equal(array, other.arrays[name]) for name, array in model.arrays.items())


@every_kind
def test_a_saved_classifier_scores_alike_in_a_corpus_with_another_alphabet(kind, tmp_path):
    prepared, classifier = usual(kind)
    save_model(classifier.to_model(), tmp_path / "model")
    loaded = Classifier.from_model(load_model(tmp_path / "model"))
    backwards, huge = TEST[::-1], "".join(map(chr, range(0x20000, 0x31000)))  # past 16-bit symbols
    for others in [ODD, [huge]][: 1 + (kind == "fast")]:
        scores = loaded.apply(*with_words([*others, *(TEXTS[document] for document in backwards)]), Monitor())
        assert scores[len(others) :] == pytest.approx(classifier.scores(prepared, backwards), abs=1e-5)
    assert (loaded.class_names, loaded.deciding(2, 9)) == (NAMES, classifier.deciding(2, 9))


@every_kind
@pytest.mark.parametrize("options", [{}, {"hash_bits": 5, "counts": "logarithm"}])
def test_contributions_add_up_to_the_score_less_the_bias(kind, options):
    classifier = (learned(TEXTS, features=kind, **options) if options else usual(kind))[1]
    texts = [*ODD, *TEXTS[60:63]]
    corpus, words = with_words(texts)
    scores = classifier.apply(corpus, words, Monitor()) - classifier.general.bias
    for document, text in enumerate(texts):
        parts = classifier.contributions(corpus, document, document % 3, words)
        assert len(parts) == len(text)
        assert parts.sum() == pytest.approx(scores[document, document % 3], abs=1e-4)


@pytest.mark.parametrize("kind", ["n-grams", "fast", "words"])
def test_contributions_lie_on_the_stored_characters_that_decide(kind):
    corpus, words = with_words(["first", "ｶﾞｶﾞｶﾞ cafe\u0301 ＥＸＣＥＬＬＥＮＴ xyz"])
    parts = usual(kind)[1].contributions(corpus, 1, 0, words)
    assert (parts[13:22] > 0).all()
    assert abs(parts[:12]).sum() + abs(parts[23:]).sum() == pytest.approx(0, abs=1e-9)


@every_kind
def test_deciding_strings_are_whole_words_and_not_fragments(kind):
    for label, sign in enumerate(SIGNS):
        reasons = usual(kind)[1].deciding(label, 20)
        assert reasons[0].string == sign
        assert not any(reason.string in sign for reason in reasons[1:])
        assert [reason.weight for reason in reasons] == sorted((reason.weight for reason in reasons), reverse=True)


@every_kind
@pytest.mark.parametrize("texts", [["", " "], ["a", "b"], ["same", "same"], ["ab" * 3000, "a" * 5000]])
def test_next_to_nothing_can_be_learned_from(kind, texts):
    prepared, classifier = learned(texts, [0, 2], [0, 1], features=kind)
    loaded, (corpus, words) = Classifier.from_model(classifier.to_model()), with_words(texts)
    assert np.isfinite(classifier.scores(prepared, np.arange(2))).all()
    assert np.isfinite(loaded.contributions(corpus, 1, 0, words)).all()
    assert loaded.apply(*with_words([]), Monitor()).shape == classifier.scores(prepared, np.arange(0)).shape == (0, 3)


@every_kind
def test_learning_reports_progress_and_epochs_and_can_be_cancelled(kind):
    prepared, settings = usual(kind)[0], ClassifierSettings(features=kind)
    fractions, epochs = [], []
    monitor = Monitor(lambda fraction, _step: fractions.append(fraction))
    final = learn(prepared, TRAINING, LABELS[TRAINING], NAMES, settings, monitor, after_epoch=epochs.append)
    assert np.diff(fractions).min() > -1e-9
    assert np.array_equal(epochs[-1].scores(prepared, TEST), final.scores(prepared, TEST))
    monitor.cancel()
    with pytest.raises(Cancelled):
        learn(prepared, TRAINING, LABELS[TRAINING], NAMES, settings, monitor)


def test_a_model_that_would_be_too_large_keeps_its_most_telling_features(monkeypatch):
    monkeypatch.setattr("kugiri.classification.features._MOST_WEIGHTS", 3 * 80)
    monkeypatch.setattr("kugiri.classification.features._LEAST_COLUMNS", 1)
    prepared, classifier = learned(TEXTS)
    assert classifier.feature_count == 80 < usual("n-grams")[1].feature_count
    scores = Classifier.from_model(classifier.to_model()).apply(*with_words(TEXTS), Monitor())
    assert scores == pytest.approx(classifier.scores(prepared, np.arange(90)), abs=1e-5)
    assert scores.argmax(axis=1).tolist() == LABELS.tolist()


def test_a_substring_of_any_length_decides_where_no_n_gram_does():
    generator = np.random.default_rng(0)
    edges = ["".join(generator.choice(list("xyz"), 6)) for _ in range(91)]
    texts = [f"{edges[number]}{'a' * (14 + number % 2)}{edges[number + 1]}" for number in range(90)]
    prepared, classifier = learned(texts, TRAINING % 2, names="ab", features="substrings")
    assert classifier.scores(prepared, TEST).argmax(axis=1).tolist() == (TEST % 2).tolist()


def test_another_learner_takes_the_grafted_substrings():
    prepared, classifier = learned(TEXTS, features="substrings", learner="svm")
    assert not np.array_equal(classifier.general.weights, usual("substrings")[1].general.weights)
    assert classifier.scores(prepared, TEST).argmax(axis=1).tolist() == LABELS[TEST].tolist()


@pytest.mark.parametrize("combination", ["l2", "kl"])
def test_a_known_domain_keeps_its_own_meaning_and_an_unseen_one_gets_the_shared(combination):
    groups, labels = np.arange(240) % 4, np.arange(240) // 4 % 2
    signs = [["thin", "thick"], ["thick", "thin"], ["warm", "cold"], ["cold", "warm"]]
    texts = written(
        ["superb", "awful"][label] if number % 16 < 8 else signs[group][label]
        for number, (group, label) in enumerate(zip(groups, labels, strict=True))
    )
    domains = Variable("kind", ["laptops", "towels", "beds", "rugs"], groups.astype(np.int32))
    chosen = np.flatnonzero(groups < 3)
    classifier = learned(texts, labels[chosen], chosen, "+-", domains, features="fast", combination=combination)[1]
    loaded = Classifier.from_model(classifier.to_model())
    assert list(loaded.by_domain) == ["laptops", "towels", "beds"]

    corpus = Corpus.from_texts(["thin", "thin", "superb", "awful"])
    new = Variable("other", ["rugs", "towels", "laptops"], np.array([2, 1, 0, -1], np.int32))
    scores = loaded.apply(corpus, None, Monitor(), new)
    assert scores.argmax(axis=1).tolist() == [0, 1, 0, 1]
    parts = loaded.contributions(corpus, 1, 0, domain="towels")
    assert parts.sum() + loaded.by_domain["towels"].bias[0] == pytest.approx(scores[1, 0], abs=1e-5)


def test_words_need_a_layer():
    with pytest.raises(InputError, match="reads words"):
        usual("words")[1].apply(Corpus.from_texts(["excellent"]), None, Monitor())


@pytest.mark.parametrize("kind", ["n-grams", "substrings"])
def test_a_damaged_model_is_refused(kind):
    model = usual(kind)[1].to_model()
    damaged = [replace(model, details={**model.details, name: None}) for name in ("class_names", "domains", "reasons")]
    for name, array in model.arrays.items():
        wrong = np.full_like(array, -1 if array.dtype.kind == "i" else np.nan)
        damaged += [replace(model, arrays={**model.arrays, name: other}) for other in (wrong, array[:-1], array[None])]
    for change in {"bits": 3}, {"bits": 40}, {"longest": 10**9}, {"shortest": 0}, {"unit": "lines"}, {"more": 1}:
        if families := [family | change for family in model.details["n_grams"]]:
            damaged.append(replace(model, details={**model.details, "n_grams": families}))
    for each in damaged:
        with pytest.raises(InputError, match="damaged"):
            Classifier.from_model(each)
    with pytest.raises(InputError, match="not a classifier"):
        Classifier.from_model(replace(model, kind="classes"))
