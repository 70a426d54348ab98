"""Finds the spelling that a folded string usually has in the stored text."""

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.columns import LONGEST_SHOWN
from kugiri.corpus.index import Index
from kugiri.jit import kernel

_POLLED = 7


def usual_spellings(
    index: Index, suffixes: Ints, firsts: Ints, counts: Ints, lengths: Ints, offsets: Ints | int = 0
) -> tuple[Array, Array]:
    """Return a span of the stored text for each string, in the spelling that most of a few occurrences have.

    A string occurs `offsets` after each of the `counts` suffixes from rank `firsts` on.
    """
    spread = (np.arange(_POLLED) + 0.5) / _POLLED
    polled = suffixes[firsts[:, None] + (counts[:, None] * spread).astype(np.int32)]
    polled += np.reshape(offsets, (-1, 1))
    starts, ends = index.copy.stored(polled), index.copy.stored(polled + lengths[:, None])
    _elect(index.corpus.symbols, starts, ends)
    return starts[:, 0], ends[:, 0]


@kernel
def _elect(stored: Symbols, starts: Ints, ends: Ints) -> None:
    """Move to the front of each row the span whose text wins a majority vote (Boyer and Moore 1991)."""
    for row in range(len(starts)):
        winner = lead = 0
        for voter in range(starts.shape[1]):
            winner = voter if lead == 0 else winner
            one, other = starts[row, winner], starts[row, voter]
            length = min(ends[row, winner] - one, ends[row, voter] - other, LONGEST_SHOWN)
            same = 0
            while same < length and stored[one + same] == stored[other + same]:
                same += 1
            lead += 1 if same == length else -1
        starts[row, 0], ends[row, 0] = starts[row, winner], ends[row, winner]
