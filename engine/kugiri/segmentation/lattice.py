"""Numbers every repeated string of up to eight units, so that all later steps look strings up by position.

A string seen once needs no number: no other clause can have taught it. Most strings are such, and leaving
them out keeps the tables within the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.segmentation.clauses import Clauses
from kugiri.structures.pair_table import COUNT, VALUE, PairTable, claim, fetch, pair_table

LONGEST_WORD = 8
"""In units."""
UNIQUE = -1

_AHEAD = 16


class Lattice(NamedTuple):
    """A string may begin or end with an edge. Single units keep their own ids, and longer strings have higher ones."""

    strings: Ints
    """`strings[position, length - 1]` is the id of that string, or UNIQUE."""
    counts: Ints
    lengths: Ints
    examples: Ints
    """A position where each string begins."""
    left_entropies: Floats
    right_entropies: Floats
    """The branching entropy of the unit after each string, in nats. Each edge counts as a different neighbour."""


def build_lattice(clauses: Clauses, monitor: Monitor) -> Lattice:
    units = clauses.units
    strings = np.full((len(units), LONGEST_WORD), UNIQUE, np.int32)
    strings[:, 0] = units
    counts, examples = [np.bincount(units).astype(np.int32)], [np.empty(len(clauses.keys), np.int32)]
    examples[0][units] = np.arange(len(units))
    candidates = np.arange(len(units) - 1, dtype=np.int32)
    for length in range(2, LONGEST_WORD + 2):  # One more length gives the entropies of the longest words.
        table, rows = pair_table(len(candidates)), np.empty_like(candidates)
        _count_strings(units, strings, length, candidates, table, rows)
        found = np.empty((2, len(candidates) // 2), np.int32)
        count, remaining = _number_repeats(
            units, strings, length, candidates, table, rows, sum(map(len, counts)), found
        )
        counts.append(found[0, :count])
        examples.append(found[1, :count])
        candidates = candidates[:remaining]
        monitor.progress(1 - len(candidates) / len(units))

    lengths = np.repeat(np.arange(1, len(counts) + 1, dtype=np.int32), list(map(len, counts)))
    entropies = np.zeros((2, len(lengths)), np.float32)
    lattice = Lattice(strings, np.concatenate(counts), lengths, np.concatenate(examples), *entropies)
    _find_entropies(units, lattice)
    return lattice


@kernel
def _count_strings(units: Ints, strings: Ints, length: int, candidates: Ints, table: PairTable, rows: Ints) -> None:
    for slot, position in enumerate(candidates):
        ahead = candidates[unsigned(min(slot + _AHEAD, len(candidates) - 1))]
        fetch(table, strings[unsigned(ahead), length - 2], units[unsigned(ahead + length - 1)])
        row = claim(table, strings[unsigned(position), length - 2], units[unsigned(position + length - 1)])
        table[row, COUNT] += 1
        rows[slot] = row


@kernel
def _number_repeats(
    units: Ints, strings: Ints, length: int, candidates: Ints, table: PairTable, rows: Ints, first_id: int, found: Ints
) -> tuple[int, int]:
    """Number the strings counted twice, and note each one's count and position in `found`.

    Leave in `candidates` the positions where a longer string can repeat. Return the sizes of both.
    """
    count, remaining, previous = 0, 0, -2
    for slot, position in enumerate(candidates):
        prefetch(table, 4 * rows[unsigned(min(slot + _AHEAD, len(rows) - 1))])
        row = unsigned(rows[slot])
        if table[row, COUNT] < 2:
            continue
        if table[row, VALUE] == 0:
            table[row, VALUE] = first_id + count
            found[0, count], found[1, count] = table[row, COUNT], position
            count += 1
        if length <= LONGEST_WORD:
            strings[unsigned(position), length - 1] = table[row, VALUE]
        if previous == position - 1 and units[unsigned(position + length - 2)] != 0:
            candidates[unsigned(remaining)] = previous
            remaining += 1
        previous = position
    return count, remaining


@kernel
def _find_entropies(units: Ints, lattice: Lattice) -> None:
    """The entropy of counts c that sum to n is log n - Σ c log c / n, and unique strings add nothing to the sum."""
    left, right = lattice.left_entropies, lattice.right_entropies
    for string, count in enumerate(lattice.counts):
        position, length = lattice.examples[string], lattice.lengths[string]
        if length > 1:
            weight = count * np.log(count)
            left[lattice.strings[position + 1, length - 2]] += weight * (units[position] != 0)
            right[lattice.strings[position, length - 2]] += weight * (units[position + length - 1] != 0)
    for string, count in enumerate(lattice.counts):
        left[string] = max(np.log(count) - left[string] / count, 0.0)
        right[string] = max(np.log(count) - right[string] / count, 0.0)
