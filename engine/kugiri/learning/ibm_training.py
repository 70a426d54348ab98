"""Trains the two directions of word alignment to agree (Liang, Taskar and Klein 2006)."""

from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.learning.ibm import JUMPS, Tables, expected
from kugiri.learning.ibm_grids import LONGEST, Grids
from kugiri.learning.ibm_lexicon import Lexicon
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_ONE = 1 << 24
"""Counts are summed as integers, so that they do not depend on which thread took which grids."""
_EVEN_SHARE = 0.5
"""The share of the jumps' weight that is not learned, and falls only slowly with distance."""


class Counts(NamedTuple):
    links: Floats
    """How often each couple is expected to be linked."""
    jumps: Floats


def tables_of(lexicon: Lexicon, counts: Counts, *, ordered: bool) -> Tables:
    even = 1 / (np.abs(np.arange(JUMPS) - LONGEST - 1) + 3.0)
    learned = counts.jumps / np.maximum(counts.jumps.sum(axis=1, keepdims=True), 1)
    jumps = ((1 - _EVEN_SHARE) * learned + _EVEN_SHARE * even / even.sum()).astype(np.float32)
    return Tables(lexicon.translations(counts.links), lexicon.nulls, jumps[: 2 * ordered])


def passes(grids: Grids, lexicon: Lexicon, ibm_passes: int, hmm_passes: int, monitor: Monitor) -> Iterator[Counts]:
    """Yield the counts after each pass."""
    counts, every = Counts(np.zeros(grids.couples.shape[1], np.float32), np.zeros((2, JUMPS))), ibm_passes + hmm_passes
    for number in range(every):
        tables = tables_of(lexicon, counts, ordered=number >= ibm_passes)
        counts = _counted(grids, tables, monitor.part(number / every, (number + 1) / every))
        yield counts


def _counted(grids: Grids, tables: Tables, monitor: Monitor) -> Counts:
    """A link counts by the product of its chances in the two directions."""
    idle, tallies = SimpleQueue[Array](), list[Array]()

    def count(block: tuple[int, int]) -> Floats:
        posteriors, jumps = expected(grids, tables, *block)
        try:
            tally = idle.get_nowait()
        except Empty:
            tallies.append(tally := np.zeros(len(tables.translations), np.int64))
        _add_products(posteriors, grids.cells[grids.offsets[block[0]] : grids.offsets[block[1]]], tally)
        idle.put(tally)
        return jumps

    jumps = np.array(in_parallel(count, grids.blocks(), monitor), np.float64).sum(axis=0)
    links = np.multiply(sum(tallies[1:], tallies[0]), 1 / _ONE, dtype=np.float32)
    return Counts(links, jumps if len(jumps) else np.zeros((2, JUMPS)))


@kernel
def _add_products(posteriors: Floats, cells: Ints, tally: Array) -> None:
    for cell in range(len(cells)):
        tally[unsigned(cells[cell])] += np.int64(posteriors[cell, 0] * posteriors[cell, 1] * np.float32(_ONE))
