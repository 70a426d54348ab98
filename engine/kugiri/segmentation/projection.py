"""Carries cuts and classes between the distinct clauses that are learned from and the text that they came from."""

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct, ranges
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.tag_scores import CLASS
from kugiri.labels import Labels
from kugiri.segmentation.clauses import Origins
from kugiri.segmentation.units import Units

_ABSENT = -1


def word_spans(copy: SearchCopy, starts: Ints, ends: Ints, cuts: Mask) -> tuple[Ints, Ints]:
    """Return the stored spans of the words that begin at each cut unit. White space makes no word."""
    firsts = np.flatnonzero(cuts)
    starts, ends = starts[firsts], ends[np.append(firsts[1:], len(cuts))[: len(firsts)] - 1]
    solid = ends > starts
    return copy.stored(starts[solid]), copy.stored(ends[solid])


class Projection:
    """Some sentences of the text: those of the given spans whose clauses are all in the sample."""

    def __init__(self, copy: SearchCopy, units: Units, origins: Origins, starts: Array, ends: Array) -> None:
        places = np.zeros(len(units.starts), np.int32)  # Every edge stands for the sample's first one.
        lengths = origins.ends - origins.starts
        copies = ranges(origins.copies, origins.copies + lengths)
        places[ranges(origins.starts, origins.ends)] = np.where(np.repeat(origins.copies, lengths) < 0, _ABSENT, copies)

        firsts = np.searchsorted(units.ends, copy.searched(starts), "right")
        stops = np.searchsorted(units.starts, copy.searched(ends))
        absent = np.append(0, np.cumsum(places == _ABSENT))
        self.sentences = np.flatnonzero((absent[stops] == absent[firsts]) & (stops > firsts))
        """The numbers of the spans that were taken."""
        wanted = np.zeros(len(places), bool)
        wanted[ranges(firsts[self.sentences], stops[self.sentences])] = True
        wanted &= units.ends > units.starts
        self._copy, self._starts, self._ends = copy, units.starts[wanted], units.ends[wanted]
        self._places, self._sentence_ends = places[wanted], ends[self.sentences]
        self._after_gap = self._starts != np.append(-1, self._ends[:-1])

    def words(self, cuts: Mask, classes: Labels | None = None) -> Layer:
        """Return the layer of the sample's cuts, and of the classes of its units."""
        opening = cuts[self._places] | self._after_gap
        starts, ends = word_spans(self._copy, self._starts, self._ends, opening)
        sentences = distinct(np.append(0, np.searchsorted(starts, self._sentence_ends))).astype(np.int32)
        return Layer(starts, ends, sentences, {CLASS: classes.take(self._places[opening])} if classes else {})

    def mark(self, gold: Layer, tags: Ints | None, known_cuts: Array, known_tags: Ints) -> None:
        """Write what a gold layer says of these sentences into the sample's arrays."""
        inside = self._places > 0
        places, starts = self._places[inside], self._copy.stored(self._starts[inside])
        words = np.searchsorted(gold.starts, starts, "right") - 1
        known_cuts[places] = gold.starts[words] == starts
        if tags is not None:
            known_tags[places] = tags[words]
