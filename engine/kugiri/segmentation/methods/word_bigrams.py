"""Word bigrams under each class: a restaurant for each previous word, whose parent is the class's unigram one."""

from kugiri.intrinsics import wide
from kugiri.jit import inline, kernel
from kugiri.learning.random import RandomState
from kugiri.learning.seating import Seating, predict, seat, unseat

UNIGRAM, BIGRAM = range(2)
EDGE_PROBABILITY = 0.1
"""The base probability of the word that ends a clause, which has no spelling."""


@inline
def bigram_probability(words: Seating, previous: int, word: int, label: int, base: float) -> float:
    unigram = predict(words, wide(UNIGRAM), wide(0), label, word, base)
    return predict(words, wide(BIGRAM), previous, label, word, unigram)


@kernel
def add_bigram(words: Seating, previous: int, word: int, label: int, base: float, random: RandomState) -> bool:
    """Seat a word, and return whether it was drawn from the base measure."""
    unigram = predict(words, wide(UNIGRAM), wide(0), label, word, base)
    if not seat(words, wide(BIGRAM), previous, label, word, unigram, random):
        return False
    return seat(words, wide(UNIGRAM), wide(0), label, word, base, random)


@inline
def remove_bigram(words: Seating, previous: int, word: int, label: int, random: RandomState) -> bool:
    """Unseat a word, and return whether a draw from the base measure was undone."""
    if not unseat(words, wide(BIGRAM), previous, label, word, random):
        return False
    return unseat(words, wide(UNIGRAM), wide(0), label, word, random)
