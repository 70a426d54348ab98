"""What every method leaves behind: the counts of an HMM, which tag any text and guess new words by their spelling."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.classes.words import FIRST, LAST, LAST_TWO, SHAPE, Words
from kugiri.learning.hmm import Counts, Hmm, add_rows, likeliest_states
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

_FEATURES = [SHAPE, LAST, LAST_TWO, FIRST]
_FEATURE_STRENGTH = 3.0
"""How many words' worth of the overall class distribution each feature starts with."""
_SPELLING_STRENGTH = 1.0
"""How many occurrences a word's spelling is worth."""
_TRANSITION_PRIOR = 0.1
_LEAST_COUNT = 0.01


class Tagger(NamedTuple):
    """Keys ascend, and each has a row of counts by class."""

    transitions: Floats
    word_keys: Array
    word_counts: Floats
    feature_keys: Array
    feature_counts: Floats
    """Here each distinct word counts once, since a new word resembles the rare ones."""

    @classmethod
    def of(cls, words: Words, counts: Counts) -> "Tagger":
        shares = counts.emissions / counts.emissions.sum(axis=1, keepdims=True)
        keys, rows = np.unique(words.features[:, _FEATURES], return_inverse=True)
        feature_counts = np.zeros((len(keys), shares.shape[1]), np.float32)
        for column in rows.reshape(len(words), -1).T:
            add_rows(feature_counts, column.astype(np.int32), shares)
        return cls(counts.transitions, words.keys, counts.emissions, keys, feature_counts)

    @property
    def class_count(self) -> int:
        return self.word_counts.shape[1]

    def reordered(self, classes: Array) -> "Tagger":
        with_edge = np.append(classes, self.class_count)
        return self._replace(
            transitions=self.transitions[np.ix_(with_edge, with_edge)],
            word_counts=self.word_counts.take(classes, axis=1),
            feature_counts=self.feature_counts.take(classes, axis=1),
        )

    def tag(self, words: Words, monitor: Monitor) -> Ints:
        return likeliest_states(self.hmm(words, monitor.part(0, 0.2)), words.sentences, monitor.part(0.2, 1))

    def hmm(self, words: Words, monitor: Monitor | None = None) -> Hmm:
        """Return the HMM over these words. A word's counts are smoothed by naive Bayes over its spelling."""
        overall = self.feature_counts.sum(axis=0) + _LEAST_COUNT
        overall /= overall.sum()
        totals = self.word_counts.sum(axis=0) + _SPELLING_STRENGTH * len(self.word_keys) * overall

        def emissions(start: int, stop: int) -> Floats:
            guesses = np.tile(overall, (stop - start, 1))
            for feature in _FEATURES:
                counts = _rows(self.feature_keys, self.feature_counts, words.features[start:stop, feature])
                guesses *= counts / overall + _FEATURE_STRENGTH
                guesses /= guesses.sum(axis=1, keepdims=True)
            counts = _rows(self.word_keys, self.word_counts, words.keys[start:stop])
            return (counts + _SPELLING_STRENGTH * guesses) / totals

        transitions = self.transitions + _TRANSITION_PRIOR * np.append(totals / totals.mean(), 1)
        return Hmm.of(
            transitions / transitions.sum(axis=1, keepdims=True),
            np.concatenate(over_blocks(emissions, len(words), monitor or Monitor(), size=1 << 13)),
        )


def _rows(keys: Array, counts: Floats, wanted: Array) -> Floats:
    """Return the counts of each wanted key, which are 0 for an unknown one."""
    rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return counts[rows] * (keys[rows] == wanted)[:, None]
