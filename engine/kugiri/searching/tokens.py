"""A layer's words as spans of the search copy."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.corpus.index import Index
from kugiri.corpus.layer import Layer


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words that stand for a piece of the text, in order, and then an empty one at the text's last position."""

    index: Index
    starts: Ints
    ends: Ints
    opening: Mask
    """Which of them begin a sentence. The empty one does."""

    @classmethod
    def of(cls, index: Index, layer: Layer) -> Self:
        surface, last = layer.surface, np.int32(len(index.copy.symbols) - 1)
        starts, ends = (np.append(index.copy.searched(edges[surface]), last) for edges in (layer.starts, layer.ends))
        opening = np.zeros(len(starts), bool)
        opening[np.searchsorted(starts, index.copy.searched(layer.starts[layer.sentences[:-1]]))] = True
        opening[-1] = True
        return cls(index, starts, ends, opening)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def reaching_past(self, positions: Array) -> Array:
        """Return the word that holds each position, or else the next."""
        return np.searchsorted(self.ends[:-1], positions, "right")
