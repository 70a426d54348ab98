"""Blocked Gibbs sampling of words, a clause at a time: forward filtering and backward sampling.

See Mochihashi, Yamada and Ueda (2009). Most pairs of candidate words were never seen together, so the
forward pass sums the weight that backs off to the unigram once for each position, and looks up only pairs
of which both words are in the vocabulary.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.pitman_yor import dish_weight, new_table_weight, total_weight
from kugiri.learning.random import RandomState, uniform
from kugiri.segmentation.characters import EDGE
from kugiri.segmentation.clauses import LONGEST_CLAUSE, Clauses
from kugiri.segmentation.lattice import LONGEST_WORD
from kugiri.segmentation.spelling import Spelling, spelling_probability
from kugiri.segmentation.word_model import (
    CUSTOMERS,
    FOLLOWER_TABLES,
    FOLLOWERS,
    TABLES,
    WordModel,
    add_words,
    remove_words,
)
from kugiri.structures.pair_table import COUNT, VALUE, fetch, find

_PADDING = LONGEST_WORD
"""Rows of zeros before a clause's first, so that every position can look back over all lengths."""
_OPENING, _CONTINUING, _GAP_WEIGHT, _BACKING_OFF = range(4)


class Trellis(NamedTuple):
    """Scratch for one clause, with a row for each position. A word is in the row of its end."""

    positions: Floats
    """The spelling probability of the next unit as a word's first and as a later one; the gap's weight; and the
    weight of all paths to here that go on to the unigram restaurant."""
    unigrams: Floats
    """By length less one, as is the next."""
    forward: Floats
    """Each word's part of the weight that backs off."""
    known_counts: Ints
    """How many of the words are in the vocabulary. The next three list them."""
    known_lasts: Ints
    known_words: Ints
    known_weights: Floats
    """The weight of all paths through the word, over the total weight of its own restaurant."""


def trellis() -> Trellis:
    shape = _PADDING + LONGEST_CLAUSE + 1, LONGEST_WORD
    unigrams, forward, weights = np.zeros((3, *shape))
    lasts, words = np.zeros((2, *shape), np.int32)
    return Trellis(np.zeros((shape[0], 4)), unigrams, forward, np.zeros(shape[0], np.int32), lasts, words, weights)


@kernel
def resample(
    model: WordModel,
    spelling: Spelling,
    clauses: Clauses,
    strings: Ints,
    edges: Ints,
    gap_weights: Floats,
    cuts: Array,
    scratch: Trellis,
    random: RandomState,
) -> float:
    """Cut again each clause between `edges`, and return their log probability.

    A word's probability is multiplied by the weight of the gap where it begins.
    """
    log_probability = 0.0
    for clause in range(len(edges) - 1):
        first, last = wide(edges[clause]), wide(edges[clause + 1])
        for position in range(last, edges[min(clause + 2, len(edges) - 1)]):
            for length in range(1, 4):
                prefetch(model.words, 4 * strings[unsigned(position), length])
        remove_words(model, clauses, strings, cuts, first, last, random)
        filter_forwards(model, spelling, clauses, strings, gap_weights, first + 1, last, scratch)
        sample_backwards(model, spelling, clauses, strings, first + 1, last, scratch, cuts, random)
        log_probability += add_words(model, spelling, clauses, strings, cuts, first, last, random)
    return log_probability


@kernel
def filter_forwards(
    model: WordModel,
    spelling: Spelling,
    clauses: Clauses,
    strings: Ints,
    gap_weights: Floats,
    first: int,
    stop: int,
    scratch: Trellis,
) -> None:
    words, pairs, positions = model.words, model.pairs, scratch.positions
    per_customer = 1 / total_weight(model.unigram, model.totals[CUSTOMERS])
    new_word = new_table_weight(model.unigram, model.totals[TABLES]) * per_customer
    positions[_PADDING, _BACKING_OFF] = new_table_weight(model.bigram, words[0, FOLLOWER_TABLES])
    scratch.known_words[_PADDING, 0], scratch.known_weights[_PADDING, 0], scratch.known_counts[_PADDING] = 0, 1.0, 1
    _list_known_words(model, strings, first, stop, scratch)

    for end in range(first + 1, stop + 1):
        row, unit = end - first + _PADDING, unsigned(end - 1)
        here, kind = unsigned(row), unsigned(clauses.kinds[unit])
        newest, alone = positions[unsigned(row - 1)], spelling.units[unsigned(clauses.units[unit])]
        newest[_OPENING] = alone * spelling.transitions[EDGE, kind]
        newest[_CONTINUING] = alone * spelling.transitions[unsigned(clauses.kinds[unsigned(end - 2)]), kind]
        newest[_GAP_WEIGHT] = gap_weights[unit]

        # First every string counts as a new word, which takes no look-up and no branch.
        backing_off, spelt = 0.0, new_word * spelling.transitions[kind, EDGE]
        for last in range(LONGEST_WORD):
            start = positions[unsigned(row - last - 1)]
            first_kind = unsigned(clauses.kinds[unsigned(max(end - last - 1, 0))])
            scratch.unigrams[here, last] = unigram = spelt * start[_OPENING] * spelling.corrections[first_kind, last]
            scratch.forward[here, last] = weight = unigram * start[_BACKING_OFF] * start[_GAP_WEIGHT]
            backing_off += weight
            spelt *= start[_CONTINUING]

        for slot in range(scratch.known_counts[here]):
            word, last = unsigned(scratch.known_words[here, slot]), unsigned(scratch.known_lasts[here, slot])
            before = unsigned(row - wide(last) - 1)
            seated = dish_weight(model.unigram, words[word, CUSTOMERS], words[word, TABLES])
            scratch.unigrams[here, last] += seated * per_customer
            weight = scratch.unigrams[here, last] * positions[before, _BACKING_OFF]
            for context in range(scratch.known_counts[before]):
                pair = find(pairs, scratch.known_words[before, context], wide(word))
                seen = dish_weight(model.bigram, pairs[pair, COUNT], pairs[pair, VALUE])
                weight += scratch.known_weights[before, context] * seen
            weight *= positions[before, _GAP_WEIGHT] / total_weight(model.bigram, words[word, FOLLOWERS])
            scratch.known_weights[here, slot] = weight
            weight *= new_table_weight(model.bigram, words[word, FOLLOWER_TABLES])
            backing_off += weight - scratch.forward[here, last]
            scratch.forward[here, last] = weight

        positions[here, _BACKING_OFF] = backing_off
        if not 1e-100 < backing_off < 1e100:
            _rescale(scratch, row, 1 / backing_off)


@inline
def _list_known_words(model: WordModel, strings: Ints, first: int, stop: int, scratch: Trellis) -> None:
    """Also start to load every pair of them that the forward pass will look up."""
    for end in range(first + 1, stop + 1):
        row, count = end - first + _PADDING, 0
        for last in range(LONGEST_WORD):  # A string that reaches past the clause is in no vocabulary.
            word = strings[unsigned(max(end - last - 1, 0)), last]
            scratch.known_words[unsigned(row), unsigned(count)] = word
            scratch.known_lasts[unsigned(row), unsigned(count)] = last
            count += model.words[word, CUSTOMERS] > 0
        scratch.known_counts[unsigned(row)] = count
        for slot in range(count):
            before = unsigned(row - scratch.known_lasts[unsigned(row), slot] - 1)
            for context in range(3):  # the usual most, as a loop of unforeseen length costs more than spare fetches
                fetch(model.pairs, scratch.known_words[before, context], scratch.known_words[unsigned(row), slot])


@inline
def _rescale(scratch: Trellis, latest: int, factor: float) -> None:
    """Scale all that later positions read. Weights are otherwise only ever compared within a row."""
    for row in range(latest - LONGEST_WORD + 1, latest + 1):
        scratch.positions[row, _BACKING_OFF] *= factor
        for slot in range(LONGEST_WORD):
            scratch.forward[row, slot] *= factor
            scratch.known_weights[row, slot] *= factor


@kernel
def sample_backwards(
    model: WordModel,
    spelling: Spelling,
    clauses: Clauses,
    strings: Ints,
    first: int,
    stop: int,
    scratch: Trellis,
    cuts: Array,
    random: RandomState,
) -> None:
    words, pairs = model.words, model.pairs
    unigram = new_table_weight(model.unigram, model.totals[TABLES])
    unigram *= spelling_probability(spelling, clauses, stop, stop + 1)
    unigram += dish_weight(model.unigram, words[0, CUSTOMERS], words[0, TABLES])
    unigram /= total_weight(model.unigram, model.totals[CUSTOMERS])
    for gap in range(first, stop):
        cuts[unsigned(gap)] = 0
    end, following = stop, 0
    while end > first:
        here = unsigned(end - first + _PADDING)
        weights = scratch.forward[here]
        for slot in range(scratch.known_counts[here]):
            pair = find(pairs, scratch.known_words[here, slot], following)
            seen = dish_weight(model.bigram, pairs[pair, COUNT], pairs[pair, VALUE])
            weights[unsigned(scratch.known_lasts[here, slot])] += scratch.known_weights[here, slot] * seen / unigram
        for last in range(1, LONGEST_WORD):
            weights[last] += weights[last - 1]
        drawn, chosen = uniform(random) * weights[LONGEST_WORD - 1], 0
        for last in range(LONGEST_WORD - 1):
            chosen += weights[last] < drawn
        unigram = scratch.unigrams[here, unsigned(chosen)]
        end -= chosen + 1
        cuts[unsigned(end)], following = 1, wide(strings[unsigned(end), unsigned(chosen)])
