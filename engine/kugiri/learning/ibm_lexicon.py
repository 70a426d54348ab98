"""From counts of links to the probabilities of translations, smoothed for the rare words of a small corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.monitor import Monitor
from kugiri.structures.key_table import number_keys

_FROM_STEM = 1.0
_FROM_ANY = 1.0
_ALIKE = 0.3


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each field has a part for each side."""

    couples: Ints
    frequencies: tuple[Floats, Floats]
    """How often each word occurs in the text that was learned from."""
    stems: tuple[Ints, Ints]
    """A number for each word's beginning. Equal numbers on the two sides mean equal spellings."""

    def estimated(self, links: Floats) -> tuple[Floats, tuple[Floats, Floats]]:
        numbers, stem_couples = self._stem_couples
        stem_links = np.bincount(numbers, links)
        alike = _ALIKE * (stem_couples[0] == stem_couples[1])
        linked = [np.bincount(self.couples[side], links, len(self.stems[side])) for side in (0, 1)]
        translations, nulls = np.empty((len(links), 2), np.float32), []
        for side, other in (0, 1), (1, 0):
            weights = self.frequencies[side] + 1.0
            of_stem = np.bincount(self.stems[side], weights)
            given = np.bincount(self.stems[other], linked[other])[stem_couples[other]]
            by_stem = (stem_links + alike + _FROM_ANY / np.count_nonzero(of_stem)) / (given + _FROM_ANY)
            prior = by_stem[numbers] * (weights / of_stem[self.stems[side]])[self.couples[side]]
            translations[:, side] = (links + _FROM_STEM * prior) / (linked[other] + _FROM_STEM)[self.couples[other]]
            unlinked = np.maximum(self.frequencies[side] - linked[side], 0) + 0.1
            nulls.append((unlinked / unlinked.sum()).astype(np.float32))
        return translations, (nulls[0], nulls[1])

    @cached_property
    def _stem_couples(self) -> tuple[Ints, Ints]:
        stems = np.stack([self.stems[side][self.couples[side]] for side in (0, 1)])
        keys = stems[0].astype(np.int64) << 32 | stems[1]
        numbers, firsts = number_keys(lambda start, stop: keys[start:stop], len(keys), Monitor())
        return numbers, stems[:, firsts]
