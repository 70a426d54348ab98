import collections
import itertools

import numpy as np
import pytest

from kugiri.learning.pitman_yor import Prior
from kugiri.learning.random import random_state
from kugiri.segmentation.characters import EDGE
from kugiri.segmentation.gibbs import filter_forwards, resample, sample_backwards, trellis
from kugiri.segmentation.lattice import UNIQUE
from kugiri.segmentation.spelling import estimate_spelling
from kugiri.segmentation.word_model import VOCABULARY, add_words, empty_model, remove_words
from tests.kugiri.segmentation.samples import clauses_of

UNIGRAM, BIGRAM = Prior(0.5, 1.0), Prior(0.6, 2.0)


class Seated:
    """A word model that holds the given words, with `|` for the edges."""

    def __init__(self, *cut_clauses):
        self.clauses, self.lattice, self.text = clauses_of(*(clause.replace(" ", "") for clause in cut_clauses))
        words = f"| {' | '.join(cut_clauses)} |".split()
        self.cuts = np.array([place == 0 for word in words for place in range(len(word))], np.uint8)
        self.model = empty_model(len(self.lattice.counts), len(self.clauses.keys), len(self.text), UNIGRAM, BIGRAM)
        self.kinds = self.clauses.kinds[self.lattice.examples[: len(self.clauses.keys)]]
        self.random = random_state(np.random.default_rng(0))
        self.spelling = estimate_spelling(self.model.spellings, self.kinds)
        self.given = self.model, self.spelling, self.clauses, self.lattice.strings
        add_words(*self.given, self.cuts, 0, len(self.text) - 1, self.random)

    def remove(self, first, last):
        remove_words(self.model, self.clauses, self.lattice.strings, self.cuts, first, last, self.random)

    def probability(self, previous, start, end):
        """Teh's predictive probability, written out plainly."""
        word, kinds = self.lattice.strings[start, end - start - 1], [EDGE, *self.clauses.kinds[start:end], EDGE]
        base = self.spelling.units[self.clauses.units[start:end]].prod()
        base *= self.spelling.transitions[kinds[:-1], kinds[1:]].prod()
        base *= self.spelling.corrections[kinds[1], end - start - 1]
        pairs = {(row[0], row[1]): row[2:] for row in self.model.pairs.tolist() if row[2]}
        unigram = predictive(UNIGRAM, *self.model.words[word, :2], *self.model.totals[:2], base)
        return predictive(BIGRAM, *pairs.get((previous, word), (0, 0)), *self.model.words[previous, 2:], unigram), word


def predictive(prior, customers, tables, all_customers, all_tables, base):
    weight = customers - prior.discount * tables + (prior.strength + prior.discount * all_tables) * base
    return weight / (prior.strength + all_customers)


def test_a_clause_is_drawn_as_enumeration_says():
    seated = Seated("abcab", "ab c", "ab ab c", "c ab", "a bc a", "ca b")
    seated.remove(0, 6)
    gap_weights = np.linspace(0.5, 3, len(seated.text), dtype=np.float32)
    expected = {}
    for inner in itertools.product([0, 1], repeat=4):
        starts = [1, *(gap for gap, cut in enumerate(inner, 2) if cut), 6, 7]
        expected[inner], previous = float(gap_weights[starts[:-2]].prod()), 0
        for start, end in itertools.pairwise(starts):
            probability, previous = seated.probability(previous, start, end)
            expected[inner] *= probability

    drawn, scratch = collections.Counter(), trellis()
    for _ in range(8000):
        filter_forwards(*seated.given, gap_weights, 1, 6, scratch)
        sample_backwards(*seated.given, 1, 6, scratch, seated.cuts, seated.random)
        drawn[tuple(seated.cuts[2:6])] += 1
    for inner, weight in expected.items():
        assert drawn[inner] / 8000 == pytest.approx(weight / sum(expected.values()), abs=0.015)


def test_counts_follow_the_cuts_through_sweeps_and_vanish_with_them():
    generator = np.random.default_rng(0)
    clauses = [" ".join(generator.choice(["ab", "c", "abd", "e"], size)) for size in [1, 60, *[4] * 30]]
    seated = Seated(*clauses, " ".join("a" * 200))
    edges, gap_weights = seated.clauses.edges, np.full(len(seated.text), 1e4, np.float32)
    for weights in gap_weights, 1 / gap_weights, gap_weights**0:
        assert np.isfinite(resample(*seated.given, edges, weights, seated.cuts, trellis(), seated.random))
        starts = np.append(np.flatnonzero(seated.cuts), len(seated.cuts))
        words = seated.lattice.strings[starts[:-1], np.diff(starts) - 1].tolist()
        pairs = collections.Counter(pair for pair in itertools.pairwise(words) if UNIQUE not in pair)
        assert {(row[0], row[1]): row[2] for row in seated.model.pairs.tolist() if row[2]} == pairs
        assert seated.model.totals[VOCABULARY] == len(set(words) - {UNIQUE}) + words.count(UNIQUE)
    seated.remove(0, len(seated.text) - 1)
    counts = seated.model.words, seated.model.pairs[:, 2:], seated.model.totals, *seated.model.spellings
    assert not any(array.any() for array in counts)
