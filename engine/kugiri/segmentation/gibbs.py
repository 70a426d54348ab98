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
from kugiri.structures.pair_table import COUNT, VALUE, find


class Trellis(NamedTuple):
    """Scratch for one clause. Rows are positions in it, and columns the length, less one, of a word that ends there."""

    forward: Floats
    """The weight of all paths through the word, over the total weight of the word's own restaurant."""
    unigrams: Floats
    backing_off: Floats
    """At each position, the weight that goes on to the unigram restaurant."""
    known_words: Ints
    """At each position, the words ending there that have followers."""
    known_weights: Floats
    known_counts: Ints


def trellis() -> Trellis:
    shape = LONGEST_CLAUSE + 1, LONGEST_WORD
    forward, unigrams, known_weights = np.zeros((3, *shape))
    known_words, known_counts = np.zeros(shape, np.int32), np.zeros(shape[0], np.int32)
    return Trellis(forward, unigrams, np.zeros(shape[0]), known_words, known_weights, known_counts)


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
    words, pairs, kinds = model.words, model.pairs, clauses.kinds
    per_customer = 1 / total_weight(model.unigram, model.totals[CUSTOMERS])
    new_word = new_table_weight(model.unigram, model.totals[TABLES]) * per_customer
    scratch.backing_off[0] = new_table_weight(model.bigram, words[0, FOLLOWER_TABLES])
    scratch.known_words[0, 0], scratch.known_weights[0, 0], scratch.known_counts[0] = 0, 1.0, 1

    for end in range(1, stop - first + 1):
        here = unsigned(end)
        backing_off, known = 0.0, 0
        spelt, next_kind = new_word, unsigned(EDGE)
        for last in range(min(LONGEST_WORD, end)):
            start = unsigned(end - last - 1)
            position = unsigned(first + end - last - 1)
            kind = unsigned(kinds[position])
            spelt *= spelling.transitions[kind, next_kind] * spelling.units[unsigned(clauses.units[position])]
            next_kind = kind
            word = strings[position, last]
            unigram = spelt * spelling.transitions[EDGE, kind] * spelling.corrections[kind, last]
            unigram += dish_weight(model.unigram, words[word, CUSTOMERS], words[word, TABLES]) * per_customer
            weight = unigram * scratch.backing_off[start]
            if words[word, CUSTOMERS]:
                for slot in range(scratch.known_counts[start]):
                    pair = find(pairs, scratch.known_words[start, slot], word)
                    seen = dish_weight(model.bigram, pairs[pair, COUNT], pairs[pair, VALUE])
                    weight += scratch.known_weights[start, slot] * seen
            weight *= gap_weights[position] / total_weight(model.bigram, words[word, FOLLOWERS])
            scratch.forward[here, last], scratch.unigrams[here, last] = weight, unigram
            backing_off += weight * new_table_weight(model.bigram, words[word, FOLLOWER_TABLES])
            scratch.known_words[here, unsigned(known)], scratch.known_weights[here, unsigned(known)] = word, weight
            known += words[word, FOLLOWERS] > 0
        scratch.backing_off[here], scratch.known_counts[here] = backing_off, known
        if not 1e-100 < backing_off < 1e100:
            _rescale(scratch, end, 1 / backing_off)


@inline
def _rescale(scratch: Trellis, end: int, factor: float) -> None:
    """Scale all that later positions read. `forward` is only ever compared within a row."""
    for position in range(max(end - LONGEST_WORD + 1, 0), end + 1):
        scratch.backing_off[position] *= factor
        for slot in range(scratch.known_counts[position]):
            scratch.known_weights[position, slot] *= factor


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
    following = 0
    unigram = new_table_weight(model.unigram, model.totals[TABLES])
    unigram *= spelling_probability(spelling, clauses, stop, stop + 1)
    unigram += dish_weight(model.unigram, words[0, CUSTOMERS], words[0, TABLES])
    unigram /= total_weight(model.unigram, model.totals[CUSTOMERS])
    end = stop - first
    while end > 0:
        sums, total = scratch.forward[unsigned(end)], 0.0
        for last in range(min(LONGEST_WORD, end)):
            word = strings[unsigned(first + end - last - 1), last]
            weight = new_table_weight(model.bigram, words[word, FOLLOWER_TABLES]) * unigram
            if words[word, FOLLOWERS]:
                pair = find(pairs, word, following)
                weight += dish_weight(model.bigram, pairs[pair, COUNT], pairs[pair, VALUE])
            total += sums[last] * weight
            sums[last] = total
        drawn, chosen = uniform(random) * total, 0
        for last in range(min(LONGEST_WORD, end) - 1):
            chosen += sums[last] < drawn
        unigram = scratch.unigrams[unsigned(end), unsigned(chosen)]
        end -= chosen + 1
        for position in range(first + end, first + end + chosen + 1):
            cuts[unsigned(position)] = position == first + end
        following = strings[unsigned(first + end), unsigned(chosen)]
