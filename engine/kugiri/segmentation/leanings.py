"""What speaks for or against a cut, apart from the two models: the pieces beside it, numbers, and little text.

The weights are log odds. They were chosen once, for all languages, on the development corpora of `benchmarks`.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.segmentation.characters import DIGIT, NUMERAL
from kugiri.segmentation.lattice import UNIQUE, Lattice
from kugiri.segmentation.method import Sample
from kugiri.segmentation.pieces import pieces_at
from kugiri.segmentation.settings import SegmentationSettings

_BIAS = -1.75
_FREEDOM = 1.6
"""For the root of each piece's freedom."""
_RIGHT_FREEDOM = 0.9
"""An ending that is no word elsewhere holds on more firmly than such a beginning."""
_BOUND_LEFT = -0.3
"""For the share of the left piece's uses that are beside this right piece."""
_AUTONOMY = -0.1
"""For the lesser branching entropy of the two pieces joined."""
_SINGLE_UNIT = -0.175
_PRESENT_CUT = -0.25
"""Against whatever the gap is now, which the classifier has already counted."""
_BESIDE_DIGITS = 4.5
_AFTER_NUMERAL = 1.4

_GRANULARITY = 0.3
_START_MODEL = 0.8
# In little text most words are seen once, and the word model would rather spell them with known characters.
_LITTLE_TEXT = -0.45
_LITTLE_UNITS = 30_000
_AHEAD = 12


def leanings(sample: Sample, uses: Ints, cuts: Array, gaps: Ints, settings: SegmentationSettings) -> Floats:
    """Return the log odds to add at each of the gaps. `uses` counts the strings under `cuts`."""
    bias = _BIAS + _GRANULARITY * settings.granularity
    found = np.empty(len(gaps), np.float32)
    _lean(sample.lattice, sample.clauses.kinds, uses, cuts, gaps, settings.split_numbers, found)
    if sample.start_logits is not None:
        return found + bias + _START_MODEL * sample.start_logits[gaps]
    return found + (bias + _LITTLE_TEXT / (1 + len(cuts) / _LITTLE_UNITS))


@kernel
def _lean(lattice: Lattice, kinds: Array, uses: Ints, cuts: Array, gaps: Ints, numbers: bool, found: Floats) -> None:
    for example, gap in enumerate(gaps):
        for last in range(1, 4):
            prefetch(uses, 4 * lattice.strings[unsigned(min(gap + _AHEAD, len(cuts) - 1)), last])
        pieces = pieces_at(lattice.strings, uses, cuts, gap)
        leaning = _FREEDOM * (np.sqrt(pieces.left_freedom) + np.sqrt(pieces.right_freedom))
        leaning += _RIGHT_FREEDOM * pieces.right_freedom
        leaning += _BOUND_LEFT * pieces.pairings / (pieces.left_words + pieces.pairings + 1)
        if pieces.joined != UNIQUE:
            leaning += _AUTONOMY * min(lattice.left_entropies[pieces.joined], lattice.right_entropies[pieces.joined])
        leaning += _SINGLE_UNIT * ((pieces.left_length == 1) + (pieces.right_length == 1))
        leaning += _PRESENT_CUT * cuts[unsigned(gap)]
        before, after = kinds[unsigned(gap - 1)], kinds[unsigned(gap)]
        if numbers:
            leaning += _BESIDE_DIGITS * ((before == DIGIT) | (after == DIGIT))
            leaning += _AFTER_NUMERAL * (before == NUMERAL) * (1 - 2 * (after == NUMERAL))
        found[example] = leaning
