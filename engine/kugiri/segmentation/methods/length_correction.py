"""Corrects the lengths of spelt words to a Poisson distribution (Mochihashi, Yamada and Ueda 2009, section 4.3).

An n-gram model alone makes long words too rare. The paper estimates its distribution of lengths by
generating words; for trigrams it can be summed exactly.
"""

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.learning.seating import ALL, CONTEXT, CUSTOMERS, DISH, TABLES, Seating, occupied
from kugiri.segmentation.lattice import LONGEST_WORD
from kugiri.segmentation.methods.unit_trigrams import BIGRAM, TRIGRAM, UNIGRAM, Speller

_SHAPE, _RATE = 0.2, 0.1


def correct_lengths(speller: Speller, generator: np.random.Generator) -> None:
    """Draw a mean length for each kind of first unit from its gamma posterior, and set the corrections by it."""
    lengths = np.arange(1, LONGEST_WORD + 1)
    means = generator.gamma(_SHAPE + speller.lengths @ lengths) / (_RATE + speller.lengths.sum(axis=1))
    means = means.clip(0.1, LONGEST_WORD)[:, None]  # The prior alone may draw a mean that rules out every word.
    poisson = np.exp(-means) * np.cumprod(means / lengths, axis=1)
    speller.corrections[:] = poisson / length_probabilities(speller.seating, speller.unit_count)[1:]


def length_probabilities(seating: Seating, unit_count: int) -> Floats:
    """Return the probability that the trigrams spell a word of each length, from 0 to the limit.

    An unfinished word is `paired` if its last two units are a seen pair, and otherwise `loose` at its last unit.
    """
    _, _, units, shares, backing_off = _restaurants(seating, UNIGRAM, 1)
    unigrams = np.bincount(units, shares, unit_count) + backing_off / unit_count
    rows, firsts, seconds, shares, to_unigram = _restaurants(seating, BIGRAM, unit_count)
    through_unigram = to_unigram[firsts] * unigrams[seconds]
    bigrams = shares + through_unigram
    _, contexts, thirds, trigrams, to_bigram = _restaurants(seating, TRIGRAM, len(seating.tallies))
    pair_of_row = np.zeros(len(seating.tallies), np.int32)
    pair_of_row[rows] = np.arange(len(rows))
    sources, keys, to_bigram = pair_of_row[contexts], firsts * unit_count + seconds, to_bigram[rows]
    order = np.argsort(keys)
    targets = order[np.searchsorted(keys[order], seconds[sources] * unit_count + thirds)]

    paired, loose, ended = np.zeros(len(rows)), np.zeros(unit_count), np.zeros(LONGEST_WORD + 1)
    loose[0], ends = 1, np.flatnonzero(seconds == 0)
    for length in range(LONGEST_WORD + 1):
        after = loose + np.bincount(seconds, paired * to_bigram, unit_count)
        paired = after[firsts] * bigrams + np.bincount(targets, paired[sources] * trigrams, len(rows))
        loose = (after * to_unigram).sum() * unigrams - np.bincount(
            seconds, after[firsts] * through_unigram, unit_count
        )
        ended[length] = loose[0] + paired[ends].sum()
        loose[0] = paired[ends] = 0
    return ended.clip(1e-12)


def _restaurants(seating: Seating, level: int, context_count: int) -> tuple[Array, Array, Array, Floats, Floats]:
    """Return the row, context, unit and own share of each dish, and the share that each context leaves its parent."""
    discount, strength = seating.priors[level]
    rows = occupied(seating, level)
    names = seating.tallies[rows, DISH]
    wholes, dishes = seating.tallies[rows[names == ALL]], seating.tallies[rows[names >= 0]]
    totals, backing_off = np.ones((2, context_count))
    totals[wholes[:, CONTEXT]] = strength + wholes[:, CUSTOMERS]
    backing_off[wholes[:, CONTEXT]] = strength + discount * wholes[:, TABLES]
    contexts, units = dishes[:, CONTEXT].astype(np.int64), dishes[:, DISH].astype(np.int64)
    shares = (dishes[:, CUSTOMERS] - discount * dishes[:, TABLES]) / totals[contexts]
    return rows[names >= 0], contexts, units, shares, backing_off / totals
