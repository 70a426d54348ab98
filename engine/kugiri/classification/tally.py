"""Counts each document's features by bucket. No document's counts depend on another document, or on a label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints
from kugiri.classification.families import Family, Finder, Text
from kugiri.classification.hashing import Counts, count_codes
from kugiri.monitor import Monitor
from kugiri.threads import blocks, in_parallel

_BLOCKS_AT_ONCE = 32


class Tally(NamedTuple):
    counts: Sequence[Counts]
    """For each family."""
    lengths: Ints
    """The characters in each document."""


def tally(text: Text, families: Sequence[Family], monitor: Monitor) -> Tally:
    """One pass over the text for each family, on every core. The result takes five bytes a count."""
    steps = len(families)
    parts = (monitor.part(step / steps, (step + 1) / steps) for step in range(steps))
    return Tally([_count_all(text, family.finder(text), next(parts)) for family in families], text.lengths)


def count_block(find: Finder, first: int, stop: int) -> Counts:
    found = find(first, stop)
    return count_codes(found.codes, found.firsts)


def _count_all(text: Text, find: Finder, monitor: Monitor) -> Counts:
    pieces = text.blocks()
    whole = Counts(np.zeros(len(text.copy.starts), np.int64), np.empty(0, np.int32), np.empty(0, np.int8))
    for start, stop in blocks(len(pieces), _BLOCKS_AT_ONCE):
        part = monitor.part(start / len(pieces), stop / len(pieces))
        counted = in_parallel(lambda block: count_block(find, *block), pieces[start:stop], part)
        size = len(whole.buckets) + sum(len(counts.buckets) for counts in counted)
        for array in whole.buckets, whole.counts:
            array.resize(size, refcheck=False)  # in place, so that the counts are never held twice
        for (first, last), counts in zip(pieces[start:stop], counted, strict=True):
            whole.starts[first : last + 1] = whole.starts[first] + counts.starts
            own = slice(whole.starts[first], whole.starts[last])
            whole.buckets[own], whole.counts[own] = counts.buckets, counts.counts
    return whole
