"""The segments of an index as cache files, plain or compact: `index`, then `index.1` and so on."""

import itertools
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.search_copy import Offsets
from kugiri.corpus.segments import Segment
from kugiri.monitor import Monitor
from kugiri.project.bundle import Bundle, require
from kugiri.project.cache import Cache, discard, documents_of, symbols_in
from kugiri.project.labels import all_below, ints
from kugiri.structures.fm_index import FMIndex
from kugiri.structures.text_index import PlainIndex, TextIndex


@dataclass(frozen=True)
class SegmentFiles:
    """Each file is right by itself, so no list of them has to be kept in step."""

    cache: Cache
    fold_case: bool

    def read(self) -> list[Segment]:
        found = (self.cache.read(self._name(slot), _segment_of, self._name(0)) for slot in itertools.count())
        return list(itertools.takewhile(bool, found))  # type: ignore[arg-type]

    def keep(self, slot: int, segment: Segment, monitor: Monitor, *, compact: bool) -> None:
        """Store a segment that has just been sorted, in the place of those from its slot on."""
        assert isinstance(segment.text, PlainIndex)
        (symbols, suffixes), offsets = segment.text, segment.offsets
        arrays: dict[str, Array] = {"ids": segment.ids, "alphabet": segment.alphabet, "holders": segment.holders}
        arrays |= {"starts": offsets.starts, "merges": offsets.merges}
        if compact:
            arrays |= FMIndex.of(symbols, suffixes, len(segment.alphabet), monitor).arrays
        else:
            arrays |= {"symbols": symbols, "suffixes": suffixes}
        self.cache.write(self._name(slot), Bundle(self._name(0), {"compact": compact}, arrays), monitor)
        self.discard_from(slot + 1)

    def discard_from(self, slot: int) -> None:
        while discard(self.cache.project, self._name(slot)):
            slot += 1

    def _name(self, slot: int) -> str:
        return ("index" if self.fold_case else "index-with-case") + f".{slot}" * bool(slot)


def _segment_of(bundle: Bundle, sealed: bool) -> Segment:
    (ids, alphabet, starts), merges = documents_of(bundle), ints(bundle.arrays["merges"])
    require(sealed or (all_below(merges, starts[-1]) and (np.diff(merges) >= 0).all()))
    text: TextIndex
    if bundle.details["compact"]:
        ints(bundle.arrays["counts"], max(len(alphabet), 2))
        text = compact = FMIndex.from_arrays(bundle.arrays)
        require(len(compact) == starts[-1] and (sealed or compact.is_sound()))
    else:
        suffixes = ints(bundle.arrays["suffixes"], starts[-1])
        require(sealed or all_below(suffixes, len(suffixes)))
        text = PlainIndex(symbols_in(bundle, alphabet, starts, sealed), suffixes)
    return Segment(ids, alphabet, Offsets(starts, merges), ints(bundle.arrays["holders"], len(alphabet)), text)
