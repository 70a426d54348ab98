"""Learns the gaps that the units leave no choice about: inside a number or a cluster, and beside punctuation.

Their rules are nearly always right, so a small classifier of the characters round them only learns exceptions.
"""

from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, Symbols
from kugiri.intrinsics import wide
from kugiri.jit import kernel
from kugiri.learning.linear import binary
from kugiri.learning.linear.slot_rows import SlotRows
from kugiri.monitor import Monitor
from kugiri.segmentation.method import UNKNOWN
from kugiri.segmentation.stacked_features import feature
from kugiri.threads import over_blocks

_PRIOR = 4.5
"""The log odds that the base is right about one."""

_FEATURES = 1 << 20
_SLOTS = 6
_ANCHORS = 300
_PASSES, _RATE = 5, 0.7
_GAPS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class TightGaps:
    text: Symbols
    shapes: Ints
    """For each symbol, itself, or else one symbol for all digits."""
    kinds: Array
    """For each symbol."""
    positions: Ints
    cuts: Mask
    """The base's."""

    def logits(self, known: Array, generator: np.random.Generator, monitor: Monitor) -> Floats:
        """Return each gap's log odds of a cut, given the known ones."""
        labelled, logits = (
            np.flatnonzero(known != UNKNOWN),
            np.where(self.cuts, np.float32(_PRIOR), np.float32(-_PRIOR)),
        )
        if (known[labelled] == self.cuts[labelled]).all():
            return logits
        weights = self._learn(labelled, known[labelled], generator, monitor)

        def predict(start: int, stop: int) -> None:
            binary.predict(weights, self._examples(slice(start, stop)), logits[start:stop])

        over_blocks(predict, len(logits), monitor, _GAPS_AT_ONCE)
        return logits

    def _learn(self, labelled: Array, cuts: Array, generator: np.random.Generator, monitor: Monitor) -> binary.Weights:
        anchors = generator.integers(len(self.cuts), size=min(_ANCHORS, len(self.cuts) // 20))
        examples = self._examples(np.append(labelled, anchors))
        targets = np.append(cuts, self.cuts[anchors]).astype(np.float32)
        weights = binary.untrained(_FEATURES, 1, _RATE)
        weights.dense[0], weights.dense_squares[0] = _PRIOR, 1e12  # never learned
        for _pass in range(_PASSES):
            monitor.check()
            binary.train(weights, examples, targets, generator.permutation(len(targets)).astype(np.int32))
        return weights

    def _examples(self, chosen: Array | slice) -> SlotRows:
        cuts = self.cuts[chosen]
        sparse = np.empty((len(cuts), _SLOTS), np.int32)
        _describe(self.text, self.shapes, self.kinds, self.positions[chosen], cuts, sparse)
        return SlotRows(sparse, cuts[:, None] * np.float32(2) - 1)


@kernel
def _describe(text: Symbols, shapes: Ints, kinds: Array, positions: Ints, cuts: Mask, sparse: Ints) -> None:
    """Every feature holds the base's cut and both sides of the gap, so that no correction reaches far."""
    for example, gap in enumerate(positions):
        far_left, left = wide(shapes[text[gap - 2]]), wide(shapes[text[gap - 1]])
        right, far_right = wide(shapes[text[gap]]), wide(shapes[text[gap + 1]])
        pair, pair_of_kinds = left << 21 | right, wide(kinds[left]) << 8 | wide(kinds[right])
        for slot, (one, other) in enumerate(
            (
                (pair_of_kinds, wide(kinds[far_left]) << 8 | wide(kinds[far_right])),
                (pair_of_kinds, left),
                (pair_of_kinds, right),
                (pair, 0),
                (pair, far_left),
                (pair, far_right),
            )
        ):
            sparse[example, slot] = feature(2 * slot + cuts[example], one, other) & (_FEATURES - 1)
