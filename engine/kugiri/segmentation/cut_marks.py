"""A token layer as a mark at each stored position, which is set where the gap before it is cut."""

import numpy as np

from kugiri.arrays import Array, Mask, distinct
from kugiri.corpus.corpus import DOCUMENT_END, Corpus
from kugiri.corpus.layer import WHITE_SPACE, Layer, line_ends


class CutMarks:
    """Turns marks into layers that keep the sentences of a base layer."""

    def __init__(self, corpus: Corpus, base: Layer) -> None:
        white = corpus.symbols_matching(WHITE_SPACE).copy()
        white[DOCUMENT_END] = True
        self.white: Mask = white[corpus.symbols]
        self._line_ends = line_ends(corpus)
        self._breaks = distinct(np.concatenate([[0], base.sentence_spans[0], self._line_ends])).astype(np.int32)

        starts, ends = base.starts[base.surface], base.ends[base.surface]
        depths = np.zeros(len(self.white) + 1, np.int8)
        depths[starts] += 1
        depths[ends] -= 1
        self.covered: Mask = np.cumsum(depths[:-1], dtype=np.int8) > 0
        """Which characters lie in a word of the base."""
        self.base: Mask = ~self.covered
        self.base[starts] = True

    def layer(self, cuts: Mask) -> Layer:
        """White space is part of a word only where it is joined on both sides, and a line end never is."""
        solid = ~self.white
        solid[:-1] |= ~(cuts[:-1] | cuts[1:])
        solid[self._line_ends] = False
        joined = solid[:-1] & solid[1:] & ~cuts[1:]
        starts, ends = _where(solid & np.append(True, ~joined)), _where(solid[:-1] & ~joined) + 1
        firsts = np.searchsorted(starts, self._breaks).astype(np.int32)
        return Layer(starts, ends, firsts[np.diff(firsts, prepend=-1) > 0])


def _where(marks: Mask) -> Array:
    return np.flatnonzero(marks).astype(np.int32)
