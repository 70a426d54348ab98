import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.learning.network.optimiser import Rates
from kugiri.learning.network.passes import Dropout, Pass
from kugiri.learning.network.weights import Dense, Network
from kugiri.monitor import Monitor
from kugiri.syntax.analyser import given_arcs, given_tags
from kugiri.syntax.projective import lifted, lower
from kugiri.syntax.transitions.deletion import deletion
from kugiri.syntax.transitions.losses import Objective
from kugiri.syntax.transitions.parsing import parsing
from kugiri.syntax.transitions.search import search
from kugiri.syntax.transitions.states import ARC_EAGER, ARC_STANDARD, NONE, ROOT, nothing_given
from kugiri.syntax.transitions.tagging import tagging
from kugiri.syntax.transitions.training import Plan, Recipe, Start, Trainer
from kugiri.syntax.transitions.transducer import Sentences, Transducer, shape_for

PARSERS = {"standard": parsing(ARC_STANDARD, 3), "eager": parsing(ARC_EAGER, 3)}


def ints(values):
    return np.array(values, np.int32)


def plain_tags(count):
    return tagging(ints([[tag, 0] for tag in range(count)]))


def untrained(system, seed=0, reaches=(1, 2)):
    generator = np.random.default_rng(seed)
    network = Network.random(shape_for(system, 10, 16, reaches, 32), np.ones(10), generator)
    network.dense.output *= 4
    network.dense.facts *= 8
    return network


def words(count, given=None):
    features = np.random.default_rng(count).integers(-1, 10, (count, 3), np.int32)
    return Sentences(features, ints([0, count]), nothing_given(count) if given is None else given)


def ancestors(heads, word):
    found = []
    while word != ROOT:
        assert word >= 0 and len(found) < len(heads)
        found.append(word := heads[word])
    return found


def is_projective_tree(heads):
    above = [ancestors(heads, word) for word in range(len(heads))]
    spans = [(head, range(min(word, head) + 1, max(word, head))) for word, head in enumerate(heads) if head != ROOT]
    return list(heads).count(ROOT) == 1 and all(head in above[word] for head, span in spans for word in span)


@st.composite
def trees(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = {word: draw(st.sampled_from(order[:place])) if place else ROOT for place, word in enumerate(order)}
    return ints([heads[word] for word in sorted(heads)])


@pytest.mark.parametrize("beam", [0, 2, 30])
@pytest.mark.parametrize("task", ["tagging", "standard", "eager", "deletion"])
def test_gradients_agree_with_differences(task, beam):
    system = {"tagging": plain_tags(3), "deletion": deletion(), **PARSERS}[task]
    bounds, answers = ints([0, 4, 7]), ints([1, 0, 1, 1, 0, 1, 0])
    right = given_tags(answers, np.full(7, NONE))
    if task in PARSERS:
        right = given_arcs(ints([1, ROOT, 3, 1, ROOT, 0, 1]), answers, bounds)
    network, features = untrained(system), words(7).features
    objective = Objective(local=0.3, paths=1.0) if beam else Objective(local=1.0, anchor=0.1)

    def run():
        passed = Pass(network, features, bounds, Dropout(0.2, 0.2, np.random.default_rng(1)))
        return passed, search(system, passed, bounds, right, beam, objective=objective)

    (passed, found), dense = run(), Dense(network.shape)
    errors, embeddings = passed.back(found.lessons, dense), np.zeros((11, 16))
    np.add.at(embeddings, features, errors[:, None])
    ours, generator = network.dense, np.random.default_rng(2)
    matrices = [network.embeddings, *ours.windows, ours.slots, ours.facts, ours.output]
    gradients = [embeddings[:-1], *dense.windows, dense.slots, dense.facts, dense.output]
    for weights, gradient in zip(matrices, gradients, strict=True):
        size, before, misses = np.linalg.norm(gradient), weights.copy(), []
        for _trial in range(5):
            step = gradient / size + generator.standard_normal(weights.shape) / weights.size**0.5
            losses = []
            for sign in 1, -1:
                weights[:] = before + sign * 5e-4 * step
                losses.append(run()[1].loss)
            misses.append(abs((losses[0] - losses[1]) / 1e-3 - (gradient * step).sum()))
        weights[:] = before
        assert np.median(misses) < 0.02 * size  # A step may cross a kink, or change the beam.


def test_a_wide_beam_agrees_with_enumeration():
    system, sentence = plain_tags(3), words(4)
    network = untrained(system)
    passed = Pass(network, sentence.features, sentence.bounds)
    facts, tokens = np.split(passed.table, [network.shape.facts])
    facts = facts.reshape(4, system.values, -1)

    def score(tags, normalised):
        total, earlier = 0, [NONE, NONE, *tags]
        for word, tag in enumerate(tags):
            values = [value for each in (earlier[word + 1], earlier[word]) for value in (each + 1, int(each != NONE))]
            scores = np.maximum(tokens[word] + facts[range(4), values].sum(axis=0), 0) @ passed.output[:, :3]
            total += scores[tag] - normalised * np.logaddexp.reduce(scores)
        return total

    paths = list(itertools.product(range(3), repeat=4))
    for normalised in True, False:
        best = max(paths, key=lambda tags: score(tags, normalised))
        assert tuple(Transducer(system, network, normalised).decode(sentence, 81, Monitor())[0]) == best
    right = given_tags(ints(paths[40]), np.full(4, NONE))
    loss = search(system, passed, sentence.bounds, right, 81, objective=Objective(paths=1.0)).loss
    everything = np.logaddexp.reduce([score(tags, False) for tags in paths])
    assert loss == pytest.approx(everything - score(paths[40], False), abs=1e-3)


def test_the_compression_chosen_has_the_words_likely_enough_to_be_kept():
    system, sentence, differed = deletion(), words(4), False
    paths = ints(list(itertools.product(range(2), repeat=4))[1:])
    for seed in range(8):
        network = untrained(system, seed)
        passed = Pass(network, sentence.features, sentence.bounds)
        asked = (given_tags(path, NONE) for path in paths)
        losses = [
            search(system, passed, sentence.bounds, each, 16, objective=Objective(paths=1.0)).loss for each in asked
        ]
        agreed = np.argmax(paths @ (np.exp(np.negative(losses)) @ paths - 0.4))
        assert np.array_equal(Transducer(system, network, False).decode(sentence, 16, Monitor())[0], paths[agreed])
        differed |= agreed != np.argmin(losses)
    assert differed


def test_only_the_global_model_escapes_label_bias():
    """Andor et al., section 3: a b c is tagged A B C and a b e is tagged A D E, by a model that cannot look ahead."""
    tags = ints([0, 1, 2, 0, 3, 4])
    both = Sentences(ints([[0], [1], [2], [0], [1], [3]]), ints([0, 3, 6]), given_tags(tags, np.full(6, NONE)))
    untagged, start = both._replace(given=nothing_given(6)), Start(np.full(4, 1e9), np.zeros(4, bool), np.zeros((0, 0)))
    recipe = Recipe((), 2.0, Rates(0.03, 0.1, 0.0), token_dropout=0, hidden_dropout=0, feature_dropout=0)

    def trained(global_epochs):
        trainer = Trainer(plain_tags(5), recipe, start, Plan(16, 5, global_epochs, 8), [1])
        return list(trainer.epochs(both, Monitor()))[-1]

    def chances(model, objective):
        for sentence in map(both.take, ints([[0], [1]])):
            passed = Pass(model.network, sentence.features, sentence.bounds)
            yield np.exp(-search(model.system, passed, sentence.bounds, sentence.given, 125, objective=objective).loss)

    local, whole = trained(0), trained(20)
    assert 0.9 < sum(chances(local, Objective(local=1.0))) <= 1
    assert not np.array_equal(local.decode(untagged, 1, Monitor())[0], tags)
    assert min(chances(whole, Objective(paths=1.0))) > 0.9
    assert np.array_equal(whole.decode(untagged, 8, Monitor())[0], tags)


@pytest.mark.parametrize("name", PARSERS)
@given(trees(), st.integers(0, 99), st.sampled_from([1, 4]))
def test_any_projective_tree_can_be_asked_for(name, heads, seed, beam):
    bounds, parser = ints([0, len(heads)]), Transducer(PARSERS[name], untrained(PARSERS[name], seed), False)
    heads = lifted(heads, bounds)
    assert is_projective_tree(heads)
    labels = np.where(heads == ROOT, NONE, np.random.default_rng(seed).integers(3, size=len(heads)))
    found = parser.decode(words(len(heads), given_arcs(heads, labels, bounds)), beam, Monitor())
    assert np.array_equal(found, [labels, heads])


@pytest.mark.parametrize("name", PARSERS)
@given(st.data(), st.integers(1, 12), st.sampled_from([1, 4]), st.booleans())
def test_there_is_one_tree_whatever_is_asked_for(name, data, length, beam, normalised):
    heads = ints(data.draw(st.lists(st.just(NONE) | st.integers(ROOT, length - 1), min_size=length, max_size=length)))
    parser = Transducer(PARSERS[name], untrained(PARSERS[name], length), normalised)
    asked = given_arcs(heads, np.full(length, NONE), ints([0, length]))
    assert is_projective_tree(parser.decode(words(length, asked), beam, Monitor())[1])


@pytest.mark.parametrize("name", PARSERS)
def test_any_one_decided_head_is_reached(name):
    parser = Transducer(PARSERS[name], untrained(PARSERS[name]), False)
    for word, head in itertools.product(range(6), [ROOT, *range(6)]):
        if word != head:
            asked = given_arcs(ints([head if each == word else NONE for each in range(6)]), NONE, ints([0, 6]))
            assert parser.decode(words(6, asked), 8, Monitor())[1, word] == head


@given(trees())
def test_lifted_arcs_only_rise_and_lowering_keeps_a_tree(heads):
    bounds = ints([0, len(heads)])
    raised = lifted(heads, bounds)
    assert all(head in ancestors(heads, word) for word, head in enumerate(raised))
    assert np.array_equal(raised, heads) == is_projective_tree(heads)
    lower(raised, bounds, ints(np.arange(len(heads)) % 2), ints(np.where(raised == ROOT, NONE, heads % 2)))
    assert all(ancestors(raised, word)[-1] == ROOT for word in range(len(heads))) and (raised == ROOT).sum() == 1
