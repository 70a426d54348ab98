"""The immutable segments of an index, and how they cover a corpus that has changed since they were sorted.

A segment knows its documents by id, and has its own alphabet and positions. So it outlives any change to the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layout import Layout
from kugiri.corpus.positions import GONE, shifted, symbol_holders
from kugiri.corpus.search_copy import Offsets, SearchCopy
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import BitVector, bits_at
from kugiri.structures.suffix_array import suffix_array
from kugiri.structures.text_index import PlainIndex, TextIndex

_GROWTH = 2
"""A segment is more than so many times the size of the next, so that there are few (Bentley and Saxe 1980)."""


@dataclass(frozen=True, eq=False)
class Segment:
    """The index of the search copy of some documents."""

    ids: Ints
    alphabet: Ints
    offsets: Offsets
    holders: Ints
    """How many documents hold each symbol. Single characters have the most hits to tally otherwise."""
    text: TextIndex

    @classmethod
    def of(cls, ids: Ints, copy: SearchCopy, monitor: Monitor) -> Self:
        holders = symbol_holders(copy.symbols, copy.starts, len(copy.alphabet), monitor.part(0, 0.02))
        suffixes = suffix_array(copy.symbols, len(copy.alphabet), monitor.part(0.02, 1))
        return cls(ids, copy.alphabet, Offsets(copy.starts, copy.merges), holders, PlainIndex(copy.symbols, suffixes))

    def is_all_of(self, corpus: Corpus) -> bool:
        """Kernels take a layer's positions into its text unchecked, so one from a file must have the lengths too."""
        offsets = self.offsets
        return np.array_equal(self.ids, corpus.ids) and np.array_equal(offsets.stored(offsets.starts), corpus.starts)


@dataclass(frozen=True, eq=False)
class Placed:
    """A segment in a corpus."""

    segment: Segment
    numbers: Array
    """Each of its documents' number in the corpus, or -1 if that has been removed."""
    shifts: Ints
    """From each document's positions in the segment to those in the corpus's search copy."""

    @cached_property
    def is_intact(self) -> bool:
        return bool((self.numbers >= 0).all())

    def moved(self, positions: Ints, monitor: Monitor) -> Ints:
        """Return where positions of the segment are in the corpus, less those of removed documents."""
        if not len(positions) or self._shift == 0:
            return positions
        return positions + self._shift if self._shift else shifted(positions, self._ends, self.shifts, monitor)

    @cached_property
    def _shift(self) -> int | None:
        """That of all the documents, if they have one."""
        return int(self.shifts[0]) if self.is_intact and (self.shifts == self.shifts[0]).all() else None

    @cached_property
    def _ends(self) -> BitVector:
        return ends_of(self.segment.offsets)


@dataclass(frozen=True, eq=False)
class Cover:
    """Segments that between them hold each document of a corpus."""

    parts: Sequence[Placed]
    offsets: Offsets

    @classmethod
    def of(cls, corpus: Corpus, segments: Sequence[Segment]) -> Self:
        if len(segments) == 1 and segments[0].is_all_of(corpus):
            return cls([Placed(segments[0], np.arange(len(corpus)), np.zeros_like(corpus.ids))], segments[0].offsets)
        claims, lengths = _claims(corpus, segments), np.zeros(len(corpus) + 1, np.int32)
        for segment, numbers in zip(segments, claims, strict=True):
            lengths[numbers[numbers >= 0] + 1] = np.diff(segment.offsets.starts)[numbers >= 0]
        starts = np.cumsum(lengths, dtype=np.int32)
        parts = [
            Placed(segment, numbers, np.where(numbers < 0, GONE, starts[numbers] - segment.offsets.starts[:-1]))
            for segment, numbers in zip(segments, claims, strict=True)
        ]
        merges = [part.moved(part.segment.offsets.merges, Monitor()) for part in parts]
        return cls(parts, Offsets(starts, np.sort(np.concatenate([starts[:0], *merges]))))


def reusable(corpus: Corpus, segments: Sequence[Segment]) -> tuple[list[Segment], Ints]:
    """Return the first segments, which stay, and the ids of the documents that are to be sorted into one after them.

    A segment gives way once half of it is removed, or when it is little larger than what is to be sorted anyway.
    """
    claims, sizes = _claims(corpus, segments), np.diff(corpus.starts)
    live = [int(sizes[numbers[numbers >= 0]].sum()) for numbers in claims]
    wasted = (slot for slot, segment in enumerate(segments) if 2 * live[slot] < segment.offsets.starts[-1])
    kept = next(wasted, len(segments))
    while kept and live[kept - 1] <= _GROWTH * (int(corpus.starts[-1]) - sum(live[:kept])):
        kept -= 1
    lacking = np.ones(len(corpus), bool)
    for numbers in claims[:kept]:
        lacking[numbers[numbers >= 0]] = False
    return list(segments[:kept]), corpus.ids[lacking]


def ends_of(offsets: Offsets) -> BitVector:
    """The rank of a position in this vector is the number of its document."""
    return bits_at(offsets.starts[1:] - 1, int(offsets.starts[-1]))


def _claims(corpus: Corpus, segments: Sequence[Segment]) -> list[Array]:
    """Give each document to the first segment that has it. One that was removed and restored may be in two."""
    layout, claims = Layout(corpus.ids, corpus.starts), []
    free = np.append(np.diff(corpus.starts), np.int32(0))  # each document's size, until it is claimed
    for segment in segments:
        numbers = layout.numbers(segment.ids)
        numbers[free[numbers] != np.diff(segment.offsets.stored(segment.offsets.starts))] = -1
        free[numbers] = 0
        claims.append(numbers)
    return claims
