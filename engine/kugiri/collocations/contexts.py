"""A node as ranges of tokens, and the stretches of text in which other words meet it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.collocations.settings import WINDOW, CollocationSettings
from kugiri.corpus.hits import Hits
from kugiri.learning.tally import Stretches, tally
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.monitor import Monitor
from kugiri.structures.ascending import places_among


@dataclass(frozen=True, eq=False)
class Node:
    """What collocates are sought for. Each occurrence is the tokens that a hit touches."""

    text: str
    firsts: Ints
    stops: Ints
    uncounted: int = 0
    """The hits that touch no token, or begin in the same one as the hit before."""

    @classmethod
    def of_word(cls, vocabulary: Vocabulary, word: int) -> Self:
        firsts = np.flatnonzero(vocabulary.words == word).astype(np.int32)
        return cls(vocabulary.text(word), firsts, firsts + 1)

    @classmethod
    def of_hits(cls, vocabulary: Vocabulary, text: str, hits: Hits) -> Self:
        tokens = vocabulary.tokens
        firsts, stops = places_among(tokens.ends, hits.starts + 1), places_among(tokens.starts, hits.ends)
        touching = stops > firsts
        firsts, stops = firsts[touching], stops[touching]
        kept = firsts != _shifted(firsts, 1, -1)
        return cls(text, firsts[kept], stops[kept], len(hits) - int(np.count_nonzero(kept)))

    def __len__(self) -> int:
        return len(self.firsts)


@dataclass(frozen=True, eq=False)
class Contexts:
    """A vocabulary's tokens, cut into units. For windows these are the sentences, which no window leaves."""

    vocabulary: Vocabulary
    within: str
    bounds: Ints
    """The first token of each unit, then the number of tokens."""
    frequencies: Ints
    """How many units hold each word; for windows, its count."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, within: str, bounds: Ints, monitor: Monitor) -> Self:
        if within == WINDOW:
            return cls(vocabulary, within, bounds, vocabulary.counts)
        units = Stretches.between(bounds)
        return cls(vocabulary, within, bounds, tally(vocabulary.words, units, len(vocabulary), monitor).parts)

    @property
    def windowed(self) -> bool:
        return self.within == WINDOW

    @property
    def total(self) -> int:
        """The N of the measures."""
        return len(self.vocabulary.words) if self.windowed else len(self.bounds) - 1

    @property
    def part_counts(self) -> Ints:
        """How many parts hold each word. Parts are what Jaccard counts: the units, or for windows the documents."""
        return self.vocabulary.documents if self.windowed else self.frequencies

    @cached_property
    def units(self) -> Stretches:
        units = Stretches.between(self.bounds)
        if not self.windowed:
            return units
        return units._replace(parts=places_among(self.vocabulary.document_bounds, units.firsts + 1) - 1)

    def around(self, node: Node, settings: CollocationSettings) -> tuple[Stretches, Stretches]:
        """Return a stretch before each occurrence and one after it. In a unit they reach to the next occurrence."""
        opening, closing, parts = self.units.take(places_among(self.bounds, node.firsts + 1) - 1)
        firsts, stops = node.firsts, node.stops
        if self.windowed:
            spilling = np.flatnonzero(stops > closing)
            closing[spilling] = self.bounds[np.searchsorted(self.bounds, stops[spilling])]
            earliest, latest = firsts - settings.left, stops + settings.right
        else:
            stops = np.maximum.accumulate(stops)
            earliest, latest = _shifted(stops, 1, 0), _shifted(firsts, -1, self.bounds[-1])
        return (
            Stretches(np.minimum(np.maximum(earliest, opening), firsts), firsts, parts),
            Stretches(stops, np.maximum(np.minimum(latest, closing), stops), parts),
        )


def _shifted(values: Ints, by: int, filler: int) -> Array:
    shifted = np.roll(values, by)
    shifted[slice(1) if by > 0 else slice(-1, None)] = filler
    return shifted
