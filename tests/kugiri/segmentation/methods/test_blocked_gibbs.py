import collections
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.learning.random import random_state
from kugiri.learning.seating import ALL, CONTEXT, DISH, TABLES, occupied
from kugiri.monitor import Monitor
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE
from kugiri.segmentation.method import UNKNOWN
from kugiri.segmentation.methods.blocked_gibbs import Chain
from kugiri.segmentation.methods.class_bigrams import fill_transitions
from kugiri.segmentation.methods.forward_backward import Guide, filter_forwards, sample_backwards, trellis
from kugiri.segmentation.methods.gold import CUT, JOIN, clamped_gaps
from kugiri.segmentation.methods.length_correction import length_probabilities
from kugiri.segmentation.methods.nested_model import Path, remove_clause
from kugiri.segmentation.methods.unit_trigrams import STEP_COUNT, spell_clause
from kugiri.segmentation.methods.word_bigrams import EDGE_PROBABILITY
from tests.kugiri.segmentation.methods.cases import counts, restaurants, sample_of, spans

CLAUSES = "ab a b", "ab ab a", "a b ab", "ba ab", "b b aba", "ab a a", "a ba b"


def chain_over(clauses, class_count, sweeps=1):
    sample, _, cuts = sample_of(*clauses)
    guide = Guide(clamped_gaps(sample), sample.known_tags, 1.0)
    path = Path(cuts, (np.cumsum(cuts) % class_count).astype(np.int32))
    chain = Chain(sample, guide, path, class_count, np.random.default_rng(0))
    list(chain.run(sweeps, Monitor()))
    return sample, chain


def spelling_model(speller):
    """Return the trigram probability of a list of units, one step at a time."""
    unigram, bigram, trigram = (restaurants(speller.seating, level) for level in range(3))
    pairs = {tuple(speller.seating.tallies[row, [CONTEXT, DISH]]): row for row in occupied(speller.seating, 1)}

    def probability(units):
        padded, product = [None, 0, *units, 0], 1.0
        for before, previous, unit in zip(padded, padded[1:], padded[2:], strict=False):
            lower = bigram(previous, 0, unit, unigram(0, 0, unit, 1 / speller.unit_count))
            product *= trigram(pairs.get((before, previous)), 0, unit, lower)
        return product

    return probability


def enumerate_paths(sample, model, guide, last):
    """Return the weight of each allowed way through the first clause, by its cuts and the class of each unit."""
    spell, count = spelling_model(model.speller), model.class_count
    unigram, bigram, any_class, next_class = (
        restaurants(seating, level) for seating in (model.words, model.classes) for level in range(2)
    )
    weights = {}
    for inner in itertools.product([0, 1], repeat=last - 2):
        cuts = (1, *inner, 1)
        words = [(start + 1, end + 1) for start, end in spans(cuts)]
        if any(clamp not in (cut, UNKNOWN) for cut, clamp in zip(cuts, guide.gaps[1:], strict=False)):
            continue
        if max(end - start for start, end in words) > LONGEST_WORD:
            continue
        for labels in itertools.product(range(count), repeat=len(words)):
            weight, previous, before, classes = 1.0, 0, count, ()
            for (start, end), label in zip(words, labels, strict=True):
                word = sample.lattice.strings[start, end - start - 1]
                base = spell(sample.clauses.units[start:end])
                base *= model.speller.corrections[sample.clauses.kinds[start], end - start - 1]
                weight *= bigram(previous, label, word, unigram(0, label, word, base if word else EDGE_PROBABILITY))
                weight *= next_class(0, before, label, any_class(0, 0, label, 1 / count))
                weight *= guide.word_weight * (guide.tags[start] in (label, UNKNOWN))
                previous, before, classes = word, label, classes + (label,) * (end - start)
            if weight:
                weights[cuts, classes] = weight
    return weights


@pytest.mark.parametrize(
    ("clause", "class_count", "clamps", "tags"),
    [
        ("a b a b a", 1, {}, {}),
        ("ab ab ba ab ba", 1, {}, {}),
        ("a b a", 2, {}, {}),
        ("a b c ab", 3, {2: JOIN, 3: CUT}, {1: 2, 2: 2}),
    ],
)
def test_a_clause_is_drawn_from_the_enumerated_distribution(clause, class_count, clamps, tags):
    sample, chain = chain_over([clause, *CLAUSES * 2], class_count)
    model, path, strings, last = chain.model, chain.path, sample.lattice.strings, int(sample.clauses.edges[1])
    guide = Guide(clamped_gaps(sample), sample.known_tags, 1.3)
    guide.gaps[list(clamps)], guide.tags[list(tags)] = list(clamps.values()), list(tags.values())
    scratch, random = trellis(class_count), random_state(np.random.default_rng(1))
    remove_clause(model, sample.clauses, strings, path, 1, last, random)
    exact = enumerate_paths(sample, model, guide, last)
    total, draws, seen = sum(exact.values()), 8000, collections.Counter()

    spell_clause(model.speller, sample.clauses, 1, last, np.zeros((last, STEP_COUNT)), scratch.spelt)
    scratch.spelt[last, 0] = EDGE_PROBABILITY
    fill_transitions(model.classes, scratch.transitions, *np.zeros((2, class_count + 1)))
    assert filter_forwards(model.words, strings, guide, 1, last, scratch) == pytest.approx(np.log(total))
    filled = scratch.forward[: last + 1].copy()
    for _ in range(draws):
        scratch.forward[: last + 1] = filled
        sample_backwards(model.words, strings, 1, last, scratch, path, random)
        seen[tuple(path.cuts[1 : last + 1].tolist()), tuple(path.classes[1 : last + 1].tolist())] += 1
    assert set(seen) <= set(exact)
    for drawn, weight in exact.items():
        expected = draws * weight / total
        assert abs(seen[drawn] - expected) < 4 * expected**0.5 + 2


def test_the_lengths_of_spellings_are_summed_exactly():
    speller = chain_over(CLAUSES, 1)[1].model.speller
    spell = spelling_model(speller)
    exact = [sum(map(spell, itertools.product([1, 2], repeat=length))) for length in range(LONGEST_WORD + 1)]
    assert length_probabilities(speller.seating, speller.unit_count) == pytest.approx(exact)


@settings(max_examples=40)
@given(st.lists(st.text("abc", min_size=1, max_size=14).map(" ".join), min_size=1, max_size=8), st.integers(1, 3))
def test_the_counts_are_those_of_the_path_and_leave_with_it(clauses, class_count):
    sample, chain = chain_over(clauses, class_count, sweeps=2)
    model, path, strings = chain.model, chain.path, sample.lattice.strings
    words = [(int(strings[start, end - start - 1]), int(path.classes[start])) for start, end in spans(path.cuts)]
    bigrams = collections.Counter()
    for (previous, _), (word, label) in itertools.pairwise(words):
        bigrams.update((previous, label, dish) for dish in (word, ALL) if UNIQUE not in (previous, dish))
    assert counts(model.words, 1) == bigrams

    tables = collections.Counter()
    for (_, label, word), count in counts(model.words, 1, TABLES).items():
        tables[0, label, word] += count
    for (previous, _), (word, label) in itertools.pairwise(words):
        tables.update((0, label, dish) for dish in (word, ALL) if previous == UNIQUE != dish)
    assert counts(model.words, 0) == tables
    spelt = dict.fromkeys((ALL, 0), 0)
    for (_, _, word), count in counts(model.words, 0, TABLES).items():
        spelt[word] = spelt.get(word, 0) + count
    assert model.speller.lengths.sum() == spelt[ALL] - spelt[0] == counts(model.speller.seating, 1)[0, 0, ALL]

    random = random_state(np.random.default_rng(0))
    for first, last in itertools.pairwise(sample.clauses.edges.tolist()):
        remove_clause(model, sample.clauses, strings, path, first + 1, last, random)
    assert not any(seating.usage[1:].any() for seating in (model.words, model.classes, model.speller.seating))
