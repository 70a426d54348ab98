"""Rules and decoding, on trees and links that are given."""

import functools
import itertools
from dataclasses import replace

import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.parallel.links import Links
from kugiri.parallel.pairs import Bitext
from kugiri.translation.browsing import example_diagram, example_table, rule_table
from kugiri.translation.checking import translator_of
from kugiri.translation.decoding import decode
from kugiri.translation.drafts import drafts_of
from kugiri.translation.explaining import use_table
from kugiri.translation.forest import forest_of
from kugiri.translation.rules import LANGUAGE_MODEL, UNIFIED, WORDS
from kugiri.translation.settings import TUNING_CURVE, RuleChoice, TranslateSettings
from kugiri.translation.training import Parsed, learn_translator
from kugiri.translation.trees import NONE, Trees
from kugiri.translation.tuning import tune
from tests.toy_translations import log_probability

# A source word is form/tag/head/relation, and a target word is followed by the source word that it translates.
SLIDES = [
    ("the/DT/3/det old/JJ/3/amod man/NN/0/root", "el/1 hombre/3 viejo/2"),
    ("a/DT/3/det new/JJ/3/amod book/NN/0/root", "un/1 libro/3 nuevo/2"),
    ("user/NN/2/compound guide/NN/0/root", "guía/2 de usuario/1"),
    ("book/NN/2/compound club/NN/0/root", "club/2 de libro/1"),
    ("the/DT/2/det file/NN/0/root", "el/1 archivo/2"),
    ("a/DT/2/det name/NN/0/root", "un/1 nombre/2"),
    ("it/PRP/2/nsubj rains/VB/0/root", "llueve/2"),
    ("it/PRP/2/nsubj snows/VB/0/root", "nieva/2"),
    ("hails/VB/0/root", "graniza/1"),
]


def parsed(sources, targets=None):
    words = [[word.split("/") for word in sentence.split()] for sentence in sources]
    texts = [" ".join(word[0] for word in sentence) for sentence in words]
    bitext = Bitext.of_lines(texts, targets or texts)
    columns = list(map(Labels.of, zip(*itertools.chain(*words), strict=True)))[1:]
    return Parsed(
        bitext, replace(bitext.source.words, columns=dict(zip(["upos", "head", "deprel"], columns, strict=True)))
    )


def learned(pairs, **settings):
    targets = [[word.partition("/") for word in target.split()] for _source, target in pairs]
    training = parsed([source for source, _target in pairs], [" ".join(word[0] for word in each) for each in targets])
    firsts = zip(training.bitext.source.words.sentences, training.bitext.target.words.sentences, targets, strict=False)
    links = [
        (one + int(word[2]) - 1, other + place)
        for one, other, each in firsts
        for place, word in enumerate(each)
        if word[2]
    ]
    source, target = np.array(sorted(links), np.int32).reshape(-1, 2).T.copy()
    links = Links(source, target, np.ones(len(source)), source.searchsorted(training.bitext.source.words.sentences))
    return learn_translator(training, links, TranslateSettings(**settings), Monitor())[0]


def drafted(translator, *sources):
    bitext, trees = parsed(sources)
    return drafts_of(translator, bitext.source, trees, 30, np.ones(len(sources), bool), Monitor())


def listed(translator, rules, find=""):
    table = rule_table(translator, RuleChoice(rules=rules, find=find))
    return dict(zip(zip(table["source"], table["target"], strict=True), table["count"], strict=True))


@pytest.fixture(scope="module")
def slides():
    return learned(SLIDES)


def test_the_slides_rules_are_extracted_and_lead_to_their_examples(slides):
    assert {("(old) man", "hombre viejo"), ("man", "hombre")} <= listed(slides, "treelets").keys()
    assert listed(slides, "templates")["(x1:det) (x2:amod) *:NN", "x1 * x2"] == 2
    assert listed(slides, "inserting", "compound NN de")["(x1:compound) *:NN", "* de x1"] == 2
    assert listed(slides, "deleting", "vb") == {("(it) *:VB", "*"): 2}
    table = rule_table(slides, RuleChoice(rules="deleting", find="vb"))
    assert example_table(slides, table.rows[0])["target"] == ["llueve", "nieva"]
    assert example_diagram(slides, table.rows[0], 7).marked == {0, 1, 2}
    counts = rule_table(slides, RuleChoice())["count"]
    assert counts == sorted(counts, reverse=True)


def test_templates_reorder_insert_and_delete_among_words_never_seen_together(slides):
    sources = "the/DT/3/det new/JJ/3/amod file/NN/0/root", "file/NN/2/compound name/NN/0/root"
    sources += "it/PRP/2/nsubj hails/VB/0/root", "the/DT/3/det old/JJ/3/amod Kugiri/NN/0/root"
    drafts = drafted(slides, *sources)
    assert list(drafts) == ["el archivo nuevo", "nombre de archivo", "graniza", "el Kugiri viejo"]
    links = [drafts.links.of_pair(drafts.bitext, pair) for pair in range(4)]
    assert links == [[(0, 0), (1, 2), (2, 1)], [(0, 2), (1, 0)], [(1, 0)], [(0, 0), (1, 2), (2, 1)]]
    assert drafts.passed == 1 and ("Kugiri", "passed through", "Kugiri", "Kugiri", 0) in use_table(drafts, 3)
    name = "the/DT/4/det Ana/NN/4/compound de/NN/4/compound Sá/NN/0/root"
    assert list(drafted(slides, name)) == ["el Ana de Sá"]

    plain = learned(SLIDES, insert_and_delete=False)
    assert not listed(plain, "inserting") and not listed(plain, "deleting")
    assert ("(user) guide", "guía de usuario") in listed(plain, "treelets")
    first, _second, third, _fourth = drafted(plain, *sources)
    assert first == "el archivo nuevo" and sorted(third.split()) == ["graniza", "it"]


def every_translation(translator, forest):
    """Return the best score of each string that the forest has, but for the language model."""
    edges, spans = forest.edges, translator.spans(forest.edges.rules)
    scores = edges.features @ translator.weights[:LANGUAGE_MODEL]

    @functools.cache
    def strings(cell):
        best = {}
        for edge in range(*forest.firsts[cell : cell + 2]) if cell != NONE else ():
            symbols = translator.symbols[slice(*spans[edge])].tolist()
            choices = [strings(edges.slots[edge, ~each]).items() if each < 0 else [((each,), 0)] for each in symbols]
            for parts in itertools.product(*choices):
                words = sum((part for part, _score in parts), ())
                best[words] = max(best.get(words, -np.inf), scores[edge] + sum(score for _part, score in parts))
        return best if cell != NONE else {(): 0}

    return strings(forest.goals[0])


def random_pair(generator, length):
    order, words = generator.permutation(length), generator.choice(list("abcde"), length)
    heads = {word: order[generator.integers(place)] + 1 if place else 0 for place, word in enumerate(order)}
    source = " ".join(f"{word}/N/{heads[place]}/{'pq'[word > 'b']}" for place, word in enumerate(words))
    target = [f"{words[place].upper()}/{place + 1}" for place in generator.permutation(length) if words[place] != "a"]
    target.insert(generator.integers(len(target) + 1), generator.choice(["u", "v w"]))
    return source, " ".join(target)


@pytest.mark.parametrize("order", [2, 5])
def test_a_wide_beam_finds_what_exhaustive_search_does(order):
    generator = np.random.default_rng(order)
    pairs = [("the/D/3/det old/J/3/amod man/N/0/root", "el/1 hombre/3 viejo/2 ya")]
    pairs += [random_pair(generator, length) for length in (1, 2, 3)]
    translator = learned(pairs, order=order)
    unified = 0
    for source, _target in [*pairs, random_pair(generator, 2), random_pair(generator, 3)]:
        bitext, layer = parsed([source])
        forest = forest_of(translator, Trees.of(translator.inventory, bitext.source.forms, layer, layer.sentences))
        fluency = translator.weights[LANGUAGE_MODEL]
        scores = every_translation(translator, forest)
        scores = {words: score + fluency * log_probability(translator.grams, words) for words, score in scores.items()}
        found = decode(translator, forest, translator.weights, 300, 5)
        assert (found.features @ translator.weights)[0] == pytest.approx(max(scores.values()), abs=1e-3)
        for rank, features in enumerate(found.features):
            words = translator.symbols[found.symbols[found.owners == rank]].tolist()
            assert features[LANGUAGE_MODEL] == pytest.approx(log_probability(translator.grams, words), abs=1e-3)
        unified += forest.edges.features[:, UNIFIED].sum()
    assert unified


def test_any_tree_gets_a_draft_that_keeps_its_unknown_words():
    generator = np.random.default_rng(0)
    translator = learned([random_pair(generator, generator.integers(1, 12)) for _ in range(30)])
    flat = "z/N/0/root " + " ".join(["z/N/1/p"] * 30)
    sources = [flat, "a/N/0/p", *(random_pair(generator, 20)[0].replace("e/", "z/") for _ in range(3))]
    for source, draft in zip(sources, drafted(translator, *sources), strict=True):
        assert draft and draft.split().count("z") == source.count("z/")
    assert list(drafted(learned([("a/N/0/p", "b")]), "a/N/0/p")) == ["a"]


def test_a_damaged_model_is_refused_or_harmless(slides):
    model, generator = slides.to_model(), np.random.default_rng(0)
    source = "the/DT/3/det old/JJ/3/amod man/NN/0/root"
    assert list(drafted(translator_of(model), source)) == ["el hombre viejo"]
    refused = 0
    for name, array in model.arrays.items():
        changed = array.copy()
        changed.flat[generator.integers(array.size)] = np.inf if array.dtype.kind == "f" else 200
        for wrong in array[:-1], array.astype(float), changed:
            try:
                translator = translator_of(Model(model.kind, model.details, {**model.arrays, name: wrong}))
            except InputError:
                refused += 1
            else:
                assert next(iter(drafted(translator, source)))
    assert refused > 2.7 * len(model.arrays)


def test_tuning_mends_weights_that_prefer_long_drafts():
    generator = np.random.default_rng(0)

    def pair(noise):
        words = generator.choice(list("abcdef"), 5)
        source = " ".join(f"{word}/N/{place}/p" for place, word in enumerate(words))
        return source, " ".join(
            f"{word * 2}/{place}{' eh' * (generator.random() < noise)}" for place, word in enumerate(words, 1)
        )

    translator = learned([pair(0.2) for _ in range(30)], tuning_rounds=3, beam=10)
    weights = translator.weights.copy()
    weights[WORDS] = 1.5
    sources, targets = zip(*(pair(0) for _ in range(20)), strict=True)
    bitext, layer = parsed(sources)
    trees = Trees.of(translator.inventory, bitext.source.forms, layer, layer.sentences)
    words = [translator.vocabulary.index(word[:2]) for target in targets for word in target.split()]
    references, monitor = (np.array(words), np.arange(20).repeat(5)), Monitor()
    weights, score = tune(replace(translator, weights=weights), trees, references, generator, monitor)
    assert monitor.curves[TUNING_CURVE][0][1] < 60 and score > 90
    assert not any("eh" in draft for draft in drafted(replace(translator, weights=weights), *sources))
