"""Draws the words and classes of a clause together (Uchiumi, Tsukahara and Mochihashi 2015).

The paper's forward pass sums over the previous word and class for each word and class. Here the previous class
is summed out once for each word that has followers, and once for all the others that end at a position.
What backs off to the unigrams is pooled too, so only pairs of known words are looked up.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.random import RandomState, uniform
from kugiri.learning.seating import ALL, Seating, collect_flow, divide_flow, first_tally, predict
from kugiri.segmentation.clauses import LONGEST_CLAUSE
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE
from kugiri.segmentation.method import UNKNOWN
from kugiri.segmentation.methods.gold import CUT, JOIN
from kugiri.segmentation.methods.nested_model import Path
from kugiri.segmentation.methods.word_bigrams import BIGRAM, UNIGRAM

# The rows of `Trellis.vectors`.
_NEW_WORD, _OLD_WORD, _ONWARD, _POOLED = range(4)


class Guide(NamedTuple):
    """What steers a draw, beside the model."""

    gaps: Array
    """JOIN, CUT or UNKNOWN."""
    tags: Ints
    word_weight: float


class Trellis(NamedTuple):
    """Scratch for one clause and its closing edge, by position, length less one of a word ending there, and class."""

    spelt: Floats
    """The base probability of each word."""
    transitions: Floats
    """`transitions[class, previous class]`."""
    forward: Floats
    """The weight of all paths through a word, over the product of `scales` before its end."""
    scales: Floats
    backing_off: Floats
    """At each position, the weight that goes on to each class's unigram restaurant."""
    known_words: Ints
    """At each position, the words ending there that have followers."""
    known_weights: Floats
    known_counts: Ints
    vectors: Floats


def trellis(class_count: int) -> Trellis:
    size = LONGEST_CLAUSE + 2
    return Trellis(
        spelt=np.zeros((size, LONGEST_WORD)),
        transitions=np.ones((class_count, class_count + 1)),
        forward=np.zeros((size, LONGEST_WORD, class_count)),
        scales=np.ones(size),
        backing_off=np.zeros((size, class_count)),
        known_words=np.zeros((size, LONGEST_WORD), np.int32),
        known_weights=np.zeros((size, LONGEST_WORD, class_count)),
        known_counts=np.zeros(size, np.int32),
        vectors=np.zeros((4, class_count + 1)),
    )


@kernel
def filter_forwards(words: Seating, strings: Ints, guide: Guide, first: int, last: int, scratch: Trellis) -> float:
    """Fill the trellis from `first` through the edge at `last`, and return the log of the weight of all paths."""
    _begin(words, scratch)
    log_weight = 0.0
    for end in range(1, last - first + 2):
        scratch.scales[end] = 1.0
        if first + end > last or guide.gaps[unsigned(first + end)] != JOIN:
            scratch.scales[end] = _arrive(words, strings, guide, first, end, scratch)
            log_weight += np.log(scratch.scales[end])
            _depart(words, end, scratch)
    return log_weight


@inline
def _begin(words: Seating, scratch: Trellis) -> None:
    new_word, old_word, flow = scratch.vectors[_NEW_WORD], scratch.vectors[_OLD_WORD], scratch.backing_off[0]
    for label in range(len(flow)):
        new_word[label], flow[label] = 1.0, scratch.transitions[label, len(flow)]
    divide_flow(words, wide(UNIGRAM), first_tally(words, wide(UNIGRAM), wide(0), wide(ALL)), new_word, old_word)
    followers = first_tally(words, wide(BIGRAM), wide(0), wide(ALL))
    divide_flow(words, wide(BIGRAM), followers, flow, scratch.known_weights[0, 0])
    scratch.known_words[0, 0], scratch.known_counts[0] = 0, 1


@kernel
def _arrive(words: Seating, strings: Ints, guide: Guide, first: int, end: int, scratch: Trellis) -> float:
    """Weigh each word that ends at a position, and return their sum. List those in the vocabulary as known."""
    new_word, old_word = scratch.vectors[_NEW_WORD], scratch.vectors[_OLD_WORD]
    total, factor, allowed = 0.0, guide.word_weight, True
    for last in range(min(LONGEST_WORD, end)):
        start, position = unsigned(end - last - 1), unsigned(first + end - last - 1)
        word, tag, flow = wide(strings[position, last]), guide.tags[position], scratch.forward[unsigned(end), last]
        factor /= scratch.scales[start]
        usable = allowed & (guide.gaps[position] != JOIN)
        allowed &= guide.gaps[position] != CUT
        tally = first_tally(words, wide(UNIGRAM), wide(0), word) if usable and word != UNIQUE else 0
        scratch.known_words[unsigned(end), last] = word if tally else UNIQUE
        for label in range(len(flow)):
            flow[label] = new_word[label] * scratch.spelt[unsigned(end), last]
        collect_flow(words, wide(UNIGRAM), tally, old_word, flow)
        for label in range(len(flow)):
            flow[label] *= scratch.backing_off[start, label]
        for slot in range(scratch.known_counts[start] if tally else 0):
            pair = first_tally(words, wide(BIGRAM), wide(scratch.known_words[start, slot]), word)
            collect_flow(words, wide(BIGRAM), pair, scratch.known_weights[start, slot], flow)
        for label in range(len(flow)):
            flow[label] = flow[label] * factor if usable & ((tag == UNKNOWN) | (tag == label)) else 0.0
            total += flow[label]
    return total


@kernel
def _depart(words: Seating, end: int, scratch: Trellis) -> None:
    """Pass the words that end at a position through the class transitions, and into their followers' restaurants."""
    onward, pooled, here = scratch.vectors[_ONWARD], scratch.vectors[_POOLED], unsigned(end)
    count, known = len(scratch.transitions), 0
    for label in range(count):
        scratch.backing_off[here, label] = pooled[label] = 0.0
    for last in range(min(LONGEST_WORD, end)):
        word = wide(scratch.known_words[here, last])
        if word == UNIQUE:
            for label in range(count):
                pooled[label] += scratch.forward[here, last, label]
            continue
        _transit(scratch.transitions, scratch.forward[here, last], onward)
        followers = first_tally(words, wide(BIGRAM), word, wide(ALL))
        divide_flow(words, wide(BIGRAM), followers, onward, scratch.known_weights[here, unsigned(known)])
        for label in range(count):
            scratch.backing_off[here, label] += onward[label]
        scratch.known_words[here, unsigned(known)] = word
        known += 1
    _transit(scratch.transitions, pooled, onward)
    for label in range(count):
        scratch.backing_off[here, label] += onward[label]
    scratch.known_counts[here] = known


@inline
def _transit(transitions: Floats, before: Floats, after: Floats) -> None:
    for label in range(len(transitions)):
        total = 0.0
        for previous in range(len(transitions)):
            total += transitions[label, previous] * before[previous]
        after[label] = total


@kernel
def sample_backwards(
    words: Seating, strings: Ints, first: int, last: int, scratch: Trellis, path: Path, random: RandomState
) -> None:
    """Draw the clause's part of `path` from a filled trellis, which this uses up."""
    end = last - first + 1
    while True:
        length, label = _draw_word(scratch.forward[unsigned(end)], min(LONGEST_WORD, end), random)
        base = scratch.spelt[unsigned(end), length - 1]
        end -= length
        for position in range(first + end, first + end + length):
            path.cuts[unsigned(position)], path.classes[unsigned(position)] = position == first + end, label
        if end == 0:
            return
        word = wide(strings[unsigned(first + end), length - 1])
        unigram = predict(words, wide(UNIGRAM), wide(0), label, word, base)
        for size in range(min(LONGEST_WORD, end)):
            previous = wide(strings[unsigned(first + end - size - 1), size])
            bigram = unigram if previous == UNIQUE else predict(words, wide(BIGRAM), previous, label, word, unigram)
            for before in range(len(scratch.transitions)):
                scratch.forward[unsigned(end), size, before] *= bigram * scratch.transitions[label, before]


@inline
def _draw_word(weights: Floats, longest: int, random: RandomState) -> tuple[int, int]:
    """Return a length and a class, drawn by their weights. Rounding never picks one that has none."""
    total = 0.0
    for last in range(longest):
        for label in range(weights.shape[1]):
            total += weights[last, label]
    drawn, chosen = uniform(random) * total, (wide(1), wide(0))
    for last in range(longest):
        for label in range(weights.shape[1]):
            if weights[last, label] > 0:
                drawn, chosen = drawn - weights[last, label], (last + 1, label)
                if drawn < 0:
                    return chosen
    return chosen
