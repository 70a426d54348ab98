"""A Pitman-Yor model of word bigrams, nested over spellings (Mochihashi, Yamada and Ueda 2009): its counts."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.pitman_yor import Prior, closes_table, dish_weight, new_table_weight, opens_table, total_weight
from kugiri.learning.random import RandomState
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import UNIQUE
from kugiri.segmentation.spelling import Spelling, SpellingCounts, count_spelling, no_spellings, spelling_probability
from kugiri.structures.pair_table import COUNT, VALUE, PairTable, claim, find, pair_table, release

# The columns of `WordModel.words`: a word as a dish of the unigram restaurant, and as a restaurant of its followers.
CUSTOMERS, TABLES, FOLLOWERS, FOLLOWER_TABLES = range(4)
# `WordModel.totals` has the first two for the whole unigram restaurant, and this.
VOCABULARY = 2


class WordModel(NamedTuple):
    words: Ints
    """A row for each string of the lattice. The last row is that of UNIQUE, and stays 0."""
    pairs: PairTable
    """Customers and tables of a word after a word. A pair with a unique word has one of each, and is not stored."""
    totals: Array
    spellings: SpellingCounts
    unigram: Prior
    bigram: Prior


def empty_model(string_count: int, unit_count: int, most_words: int, unigram: Prior, bigram: Prior) -> WordModel:
    words = np.zeros((string_count + 1, 4), np.int32)
    return WordModel(words, pair_table(most_words), np.zeros(8, np.int64), no_spellings(unit_count), unigram, bigram)


@kernel
def add_words(
    model: WordModel,
    spelling: Spelling,
    clauses: Clauses,
    strings: Ints,
    cuts: Array,
    first: int,
    last: int,
    random: RandomState,
) -> float:
    """Seat the words from the edge at `first` through the edge at `last`, and return their log probability."""
    words, pairs, totals = model.words, model.pairs, model.totals
    previous, start = 0, first + 1
    log_probability, probability = 0.0, 1.0
    while start <= last:
        end = _word_end(cuts, start, last)
        word = wide(strings[unsigned(start), unsigned(end - start - 1)])
        old = dish_weight(model.unigram, words[word, CUSTOMERS], words[word, TABLES])
        new = new_table_weight(model.unigram, totals[TABLES]) * spelling_probability(spelling, clauses, start, end)
        backed_off = new_table_weight(model.bigram, words[previous, FOLLOWER_TABLES])
        backed_off *= (old + new) / total_weight(model.unigram, totals[CUSTOMERS])

        seen, opens = 0.0, True
        if previous != UNIQUE and word != UNIQUE:
            pair = claim(pairs, previous, word)
            seen = dish_weight(model.bigram, pairs[pair, COUNT], pairs[pair, VALUE])
            opens = opens_table(seen, backed_off, random)
            pairs[pair, COUNT] += 1
            pairs[pair, VALUE] += opens
        probability *= (seen + backed_off) / total_weight(model.bigram, words[previous, FOLLOWERS])
        if probability < 1e-200:
            log_probability, probability = log_probability + np.log(probability), 1.0
        _count_follower(model, previous, 1, opens)
        if opens:
            _count_word(model, clauses, word, start, end, 1, opens_table(old, new, random))
        previous, start = word, end
    return log_probability + np.log(probability)


@kernel
def remove_words(
    model: WordModel, clauses: Clauses, strings: Ints, cuts: Array, first: int, last: int, random: RandomState
) -> None:
    """Unseat the words from the edge at `first` through the edge at `last`."""
    words, pairs = model.words, model.pairs
    previous, start = 0, first + 1
    while start <= last:
        end = _word_end(cuts, start, last)
        word = wide(strings[unsigned(start), unsigned(end - start - 1)])
        closes = True
        if previous != UNIQUE and word != UNIQUE:
            pair = find(pairs, previous, word)
            closes = closes_table(pairs[pair, COUNT], pairs[pair, VALUE], random)
            pairs[pair, COUNT] -= 1
            pairs[pair, VALUE] -= closes
            if pairs[pair, COUNT] == 0:
                release(pairs, pair)
        _count_follower(model, previous, -1, closes)
        if closes:
            closes = closes_table(words[word, CUSTOMERS], words[word, TABLES], random)
            _count_word(model, clauses, word, start, end, -1, closes)
        previous, start = word, end


@inline
def _word_end(cuts: Array, start: int, last: int) -> int:
    end = start + 1
    while end <= last and not cuts[unsigned(end)]:
        end += 1
    return end


@inline
def _count_follower(model: WordModel, previous: int, change: int, with_table: bool) -> None:
    change *= previous != UNIQUE
    model.words[previous, FOLLOWERS] += change
    model.words[previous, FOLLOWER_TABLES] += change * with_table


@inline
def _count_word(
    model: WordModel, clauses: Clauses, word: int, start: int, end: int, change: int, with_table: bool
) -> None:
    before = model.words[word, CUSTOMERS]
    model.words[word, CUSTOMERS] += change * (word != UNIQUE)
    model.totals[CUSTOMERS] += change
    if with_table:
        model.words[word, TABLES] += change * (word != UNIQUE)
        model.totals[TABLES] += change
        model.totals[VOCABULARY] += change * (min(before, model.words[word, CUSTOMERS]) == 0)
        count_spelling(model.spellings, clauses, start, end, change)
