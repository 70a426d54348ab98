"""From cuts between units to words in the stored text."""

import numpy as np

from kugiri.arrays import Ints, Mask, ranges
from kugiri.corpus.layer import Layer
from kugiri.corpus.scores import score_words
from kugiri.corpus.search_copy import SearchCopy
from kugiri.segmentation.clauses import Origins
from kugiri.segmentation.units import Units


def word_spans(copy: SearchCopy, starts: Ints, ends: Ints, cuts: Mask) -> tuple[Ints, Ints]:
    """Return the stored spans of the words that begin at each cut unit. White space makes no word."""
    firsts = np.flatnonzero(cuts)
    starts, ends = starts[firsts], ends[np.append(firsts[1:], len(cuts))[: len(firsts)] - 1]
    solid = ends > starts
    return copy.stored(starts[solid]), copy.stored(ends[solid])


class ReferenceScorer:
    """Scores cuts of the distinct clauses, over those sentences of a reference that the sample holds whole."""

    def __init__(self, reference: Layer, copy: SearchCopy, units: Units, origins: Origins) -> None:
        gaps = np.zeros(len(units.starts), np.int32)  # Gap 0 lies before an edge, so it is always cut.
        lengths = origins.ends - origins.starts
        copies = np.where(np.repeat(origins.copies, lengths) < 0, -1, ranges(origins.copies, origins.copies + lengths))
        gaps[ranges(origins.starts, origins.ends)] = copies

        starts, ends = map(copy.searched, reference.sentence_spans)
        firsts, stops = np.searchsorted(units.ends, starts, "right"), np.searchsorted(units.starts, ends)
        absent = np.append(0, np.cumsum(gaps < 0))
        whole = np.flatnonzero(absent[stops] == absent[firsts])
        wanted = np.zeros(len(gaps), bool)
        wanted[ranges(firsts[whole], stops[whole])] = True
        self._reference, self._copy = reference.take_sentences(whole), copy
        self._starts, self._ends, self._gaps = units.starts[wanted], units.ends[wanted], gaps[wanted]
        self._opening = np.diff(np.flatnonzero(wanted), prepend=-2) > 1

    def f1(self, cuts: Mask) -> float:
        starts, ends = word_spans(self._copy, self._starts, self._ends, cuts[self._gaps] | self._opening)
        return score_words(self._reference, Layer(starts, ends, np.array([0, len(starts)], np.int32))).f1
