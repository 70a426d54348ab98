"""From counts of links to the probabilities of translations, smoothed for the rare words of a small corpus.

A word's translations back off to those of its stem, and a stem's to every stem, above all one that is spelt alike.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.key_table import number_keys

# Each of the first three is worth so many links.
_FROM_STEM = 3.0
_FROM_ANY = 3.0
_SPELT_ALIKE = 0.3
_ACROSS_KINDS = 0.05
"""What is left of the probability that a word translates a punctuation mark."""
_UNSEEN = 0.5
"""What is added to each word's frequency."""


class Words(NamedTuple):
    """One side's distinct words."""

    frequencies: Array
    """In the text that was learned from."""
    stems: Ints
    """Equal numbers on the two sides mean equal spellings."""
    punctuation: Mask


class _Side(NamedTuple):
    words: Ints
    """Of each couple."""
    stems: Ints
    shares: Floats
    """Each word's, of the occurrences of its stem."""
    punctuation: Mask
    any_stem: float


class Lexicon:
    def __init__(self, couples: Ints, source: Words, target: Words) -> None:
        self._stem_couples, firsts = numbered_couples(source.stems[couples[0]], target.stems[couples[1]])
        self._stem_couple_count = len(firsts)
        self._sides = _side(couples[0], source), _side(couples[1], target)
        self.nulls = _null(source), _null(target)
        """The null word gives each word as often as the text does."""

    def translations(self, links: Floats) -> Floats:
        """Return the probability of each couple's source word given its target word, and the reverse."""
        words, stems = (max(len(side.stems) for side in self._sides), max(side.stems.max() for side in self._sides) + 1)
        sums = np.zeros(self._stem_couple_count), np.zeros((2, words)), np.zeros((2, stems))
        translations = np.empty((len(links), 2), np.float32)
        _estimate(self._sides, self._stem_couples, links, *sums, translations)
        return translations


def numbered_couples(sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Return a number for each couple, and the first place that has each number."""

    def keys(start: int, stop: int) -> Array:
        return sources[start:stop].astype(np.int64) << 32 | targets[start:stop]

    return number_keys(keys, len(sources), Monitor())


def _side(of_couples: Ints, words: Words) -> _Side:
    weights = words.frequencies + _UNSEEN
    by_stem = np.bincount(words.stems, weights)
    shares, any_stem = weights / by_stem[words.stems], 1 / np.count_nonzero(by_stem)
    return _Side(np.ascontiguousarray(of_couples), words.stems, shares, words.punctuation, any_stem)


def _null(words: Words) -> Floats:
    weights = words.frequencies + _UNSEEN
    return (weights / weights.sum()).astype(np.float32)


@kernel
def _estimate(
    sides: tuple[_Side, _Side],
    stem_couples: Ints,
    links: Floats,
    of_stem_couples: Floats,
    of_words: Floats,
    of_stems: Floats,
    translations: Floats,
) -> None:
    """The three arrays of zeros take the sums of the links."""
    source, target = sides
    for couple in range(len(links)):
        of_stem_couples[unsigned(stem_couples[couple])] += links[couple]
        of_words[0, unsigned(source.words[couple])] += links[couple]
        of_words[1, unsigned(target.words[couple])] += links[couple]
    for side in range(2):
        for word in range(len(sides[side].stems)):
            of_stems[side, sides[side].stems[word]] += of_words[side, word]
    for side in range(2):
        own, other = sides[side], sides[1 - side]
        for couple in range(len(links)):
            word, given = unsigned(own.words[couple]), unsigned(other.words[couple])
            by_stem = of_stem_couples[unsigned(stem_couples[couple])] + _FROM_ANY * own.any_stem
            by_stem += _SPELT_ALIKE * (own.stems[word] == other.stems[given])
            prior = own.shares[word] * by_stem / (of_stems[1 - side, unsigned(other.stems[given])] + _FROM_ANY)
            chance = (links[couple] + _FROM_STEM * prior) / (of_words[1 - side, given] + _FROM_STEM)
            same_kind = own.punctuation[word] == other.punctuation[given]
            translations[couple, side] = chance * (1.0 if same_kind else _ACROSS_KINDS)
