"""A pointwise classifier like KyTea's (Neubig, Nakata and Mori 2011), written apart from Kugiri's own.

It has KyTea's defaults: character and type n-grams of up to three within three places of the gap, and
LIBLINEAR's linear SVM. It has no dictionary and learns nothing from raw text.
"""

import numpy as np
import regex
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from kugiri.arrays import Array, Floats, Mask

_TYPES = [r"\p{Han}", r"\p{Hiragana}", r"[\p{Katakana}ー]", r"\p{Latin}", r"\d", r"\p{M}", r"\p{L}", r"\s"]
"""KyTea's, with marks and other letters added so that Thai has types too."""
_WINDOW = _LONGEST = 3


class NgramClassifier:
    def __init__(self, text: str) -> None:
        alphabet, characters = np.unique(list(text), return_inverse=True)
        types = np.array([_type(character) for character in alphabet.tolist()])[characters]
        columns, count = [], 0
        for sequence in (characters, types):
            grams = np.zeros_like(sequence)
            for length in range(1, _LONGEST + 1):
                grams = np.unique(grams * len(alphabet) + np.roll(sequence, 1 - length), return_inverse=True)[1]
                for offset in range(-_WINDOW, _WINDOW + 1 - length):
                    columns.append((np.roll(grams, -offset) + count).astype(np.int32))
                    count += grams.max() + 1
        rows = np.arange(len(text) + 1, dtype=np.int32) * len(columns)
        self._features = csr_array((np.ones(rows[-1]), np.stack(columns, axis=1).ravel(), rows))

    def margins(self, positions: Array, cuts: Mask) -> Floats:
        """Learn from the gaps before these positions, and return the margin for a cut before every position."""
        if len(set(cuts.tolist())) < 2:
            return np.ones(self._features.shape[0])
        model = LinearSVC(dual=True, tol=0.1, random_state=0).fit(self._features[positions], cuts)
        return self._features @ model.coef_[0] + model.intercept_[0]


def _type(character: str) -> int:
    return next((number for number, pattern in enumerate(_TYPES) if regex.match(pattern, character)), len(_TYPES))
