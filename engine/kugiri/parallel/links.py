"""Which words translate which."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.model import Model
from kugiri.parallel.pairs import Bitext


@dataclass(frozen=True, eq=False)
class Links:
    """Linked tokens, by their numbers in a bitext's two layers, in order of the source's and then the target's."""

    source: Ints
    target: Ints
    probability: Floats
    """The mean of the link's posterior probabilities in the two directions."""
    bounds: Ints
    """The first link of each pair, then the number of links."""

    def __len__(self) -> int:
        return len(self.source)

    def swapped(self) -> Self:
        order = np.argsort(self.target, kind="stable")
        return type(self)(self.target[order], self.source[order], self.probability[order], self.bounds)

    def of_pair(self, bitext: Bitext, pair: int) -> list[tuple[int, int]]:
        """Return a pair's links, with the words of each of its sentences counted from 0."""
        own = slice(*self.bounds[pair : pair + 2].tolist())
        source = self.source[own] - bitext.source.words.sentences[pair]
        target = self.target[own] - bitext.target.words.sentences[pair]
        return list(zip(source.tolist(), target.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Alignment:
    bitext: Bitext
    links: Links
    model: Model

    @cached_property
    def links_back(self) -> Links:
        return self.links.swapped()
