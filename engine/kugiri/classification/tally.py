"""Counts each document's features by bucket. No document's counts depend on another document, or on a label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Ints
from kugiri.classification.families import Family, Finder, Text
from kugiri.classification.hashing import Counts, count_codes
from kugiri.monitor import Monitor
from kugiri.threads import blocks, in_parallel, thread_count

_BLOCKS_A_THREAD = 4


class Tally(NamedTuple):
    counts: Sequence[Counts]
    """For each family."""
    lengths: Ints
    """The characters in each document."""


def tally(text: Text, families: Sequence[Family], monitor: Monitor) -> Tally:
    """One pass over the text for each family, on every core. The result takes four bytes a count."""
    steps = len(families)
    parts = (monitor.part(step / steps, (step + 1) / steps) for step in range(steps))
    return Tally([_count_all(text, family.finder(text), next(parts)) for family in families], text.lengths)


def count_block(find: Finder, first: int, stop: int) -> Counts:
    found = find(first, stop)
    return count_codes(found.codes, found.firsts)


def _count_all(text: Text, find: Finder, monitor: Monitor) -> Counts:
    pieces = text.blocks()
    whole = Counts(np.zeros(len(text.copy.starts), np.int64), np.empty(0, np.int32))
    for start, stop in blocks(len(pieces), _BLOCKS_A_THREAD * thread_count()):
        part = monitor.part(start / len(pieces), stop / len(pieces))
        counted = in_parallel(lambda block: count_block(find, *block), pieces[start:stop], part)
        size = len(whole.entries) + sum(len(counts.entries) for counts in counted)
        whole.entries.resize(size, refcheck=False)  # in place, so that the counts are never held twice
        for (first, last), counts in zip(pieces[start:stop], counted, strict=True):
            whole.starts[first : last + 1] = whole.starts[first] + counts.starts
            whole.entries[whole.starts[first] : whole.starts[last]] = counts.entries
    return whole
