"""The index of a corpus: its search copy, and that copy's suffixes in order."""

import bisect
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.search_copy import SearchCopy
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, any_between, bits_at, rank
from kugiri.structures.suffix_array import suffix_array
from kugiri.threads import over_blocks


@dataclass(frozen=True, eq=False)
class Index:
    """Finds any string in O(m log n). Its positions are those of the search copy."""

    corpus: Corpus
    copy: SearchCopy
    suffixes: Ints

    @classmethod
    def build(cls, corpus: Corpus, *, fold_case: bool = True, monitor: Monitor | None = None) -> Self:
        monitor = monitor or Monitor()
        copy = SearchCopy.of(corpus, fold_case=fold_case, monitor=monitor.part(0, 0.05))
        return cls(corpus, copy, suffix_array(copy.symbols, len(copy.alphabet), monitor.part(0.05, 1)))

    @cached_property
    def document_ends(self) -> BitVector:
        """The rank of a position in this vector is the number of its document."""
        return bits_at(self.copy.starts[1:] - 1, len(self.copy.symbols))

    def locate(self, text: str) -> tuple[Ints, int]:
        """Return where a string occurs, overlaps included and in no useful order, and its length in symbols."""
        wanted = self.copy.encode(text)
        if not wanted:
            return self.suffixes[:0], 0

        def prefix(position: int) -> list[int]:
            return self.copy.symbols[position : int(position) + len(wanted)].tolist()

        first = bisect.bisect_left(self.suffixes, wanted, key=prefix)
        return self.suffixes[first : bisect.bisect_right(self.suffixes, wanted, first, key=prefix)], len(wanted)

    def spans_containing(self, text: str, starts: Ints, ends: Ints) -> Mask:
        """Return which spans hold a string, in time that does not depend on their lengths."""
        positions, length = self.locate(text)
        return any_between(bits_at(positions, len(self.suffixes)), starts, ends - max(length - 1, 0))

    def within(self, positions: Ints, selected: Mask, monitor: Monitor) -> Ints:
        """Return those of the positions that lie in the selected documents, in the same order."""
        if selected.all():
            return positions
        document_ends = self.document_ends

        def keep(start: int, stop: int) -> Ints:
            kept = np.empty(stop - start, np.int32)
            return kept[: _keep_selected(positions[start:stop], document_ends, selected, kept)]

        return np.concatenate([positions[:0], *over_blocks(keep, len(positions), monitor)])


@kernel
def _keep_selected(positions: Ints, document_ends: BitVector, selected: Mask, kept: Ints) -> int:
    count = 0
    for position in positions:
        kept[unsigned(count)] = position
        count += selected[unsigned(rank(document_ends, position))]
    return count
