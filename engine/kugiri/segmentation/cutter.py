"""The saved model: a classifier that copies the learned cuts, and cuts any text in one pass.

It knows a trie of strings: the repeated ones of up to three units, and the learned words. Wherever one of
them occurs it votes on the eight gaps round its middle, and so does each run of four kinds. This is the
pointwise model of Neubig, Nakata and Mori (2011), with the votes of a string kept together as in Akabe et
al. (2024), so that a position costs a few look-ups and vector sums.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.logistic import sigmoid
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import EDGE, KIND_COUNT
from kugiri.segmentation.clauses import LONGEST_CLAUSE, Clauses
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE, Lattice
from kugiri.segmentation.units import Units
from kugiri.structures.pair_table import COUNT, PairTable, claim, fetch, find, pair_table
from kugiri.threads import blocks

VOTES = 8
KIND_PATTERNS = KIND_COUNT**4

_SHORT = 3
_PASSES = 2
_RATE = 0.2
_MARGIN = VOTES
_AHEAD = 16
_CLAUSES_AT_ONCE = 1 << 14


class Cutter(NamedTuple):
    parents: Ints
    """For each string, the number of the one that lacks its last unit, or -1. Parents come first."""
    keys: Ints
    """The key of that last unit."""
    votes: Floats
    """A row for each pattern of kinds, and then one for each string."""


def distil(clauses: Clauses, lattice: Lattice, shares: Floats, monitor: Monitor) -> Cutter:
    """Train a cutter to give each gap its share of cuts."""
    kept = _kept_strings(lattice, shares > 0.5)
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.int32)
    examples, lengths = lattice.examples[kept], lattice.lengths[kept]
    parents = np.where(lengths > 1, numbers[lattice.strings[examples, lengths - 2]], -1).astype(np.int32)
    # A string's votes share a cache line with the sums of their squared gradients.
    state = np.zeros((KIND_PATTERNS + len(parents), 2 * VOTES), np.float32)
    state[:, VOTES:] = 1
    strings, logits = numbers[lattice.strings], np.empty(LONGEST_CLAUSE + 2 + 2 * _MARGIN, np.float32)
    steps = blocks(len(clauses.edges) - 1, _CLAUSES_AT_ONCE) * _PASSES
    for done, (first, stop) in enumerate(steps):
        monitor.progress(done / len(steps))
        _train(strings, clauses.kinds, clauses.edges[first : stop + 1], shares, state, logits)
    return Cutter(parents, clauses.keys[clauses.units[examples + lengths - 1]], state[:, :VOTES].copy())


def trie_table(cutter: Cutter) -> PairTable:
    """Return the table from a parent and a key to one more than the string's number."""
    table = pair_table(len(cutter.keys))
    _fill_trie(cutter.parents, cutter.keys, table)
    return table


def cut_logits(cutter: Cutter, trie: PairTable, units: Units) -> Floats:
    """Return the log odds of a cut before each unit. They are infinite beside an edge."""
    strings = np.full((len(units.keys), LONGEST_WORD), UNIQUE, np.int32)
    _find_strings(trie, units.keys, units.kinds, np.arange(len(units.keys), dtype=np.int32), strings)
    logits, scratch = np.full(len(strings), np.inf, np.float32), np.empty(len(strings) + 2 * _MARGIN, np.float32)
    edges = np.flatnonzero(units.kinds == EDGE).astype(np.int32)
    _predict(strings, units.kinds, edges, cutter.votes, scratch, logits)
    return logits


def _kept_strings(lattice: Lattice, cuts: Mask) -> Mask:
    """Keep the short strings, and each repeated word with its prefixes."""
    starts = np.flatnonzero(cuts)
    lengths = np.diff(starts)
    long = (lengths > _SHORT) & (lengths <= LONGEST_WORD)
    words = lattice.strings[starts[:-1][long], lengths[long] - 1]
    words = np.flatnonzero(np.bincount(words[words != UNIQUE]) > 1)
    kept = lattice.lengths <= _SHORT
    kept[lattice.strings[lattice.examples[words]][np.arange(LONGEST_WORD) < lattice.lengths[words, None]]] = True
    return kept


@kernel
def _fill_trie(parents: Ints, keys: Ints, table: PairTable) -> None:
    for string in range(len(keys)):
        table[claim(table, parents[string], keys[string]), COUNT] = string + 1


@kernel
def _find_strings(trie: PairTable, keys: Ints, kinds: Array, positions: Ints, strings: Ints) -> None:
    """Walk the trie from every position, a length at a time so that look-ups can be prefetched."""
    count = len(positions) - 1
    for last in range(LONGEST_WORD):
        remaining = 0
        for slot in range(count):
            ahead = positions[unsigned(min(slot + _AHEAD, count - 1))]
            fetch(trie, strings[unsigned(ahead), last - 1], keys[unsigned(ahead + last)])
            position = positions[slot]  # At first the column before is the last one, which still holds -1.
            row = find(trie, strings[unsigned(position), last - 1], keys[unsigned(position + last)])
            strings[unsigned(position), last] = trie[row, COUNT] - 1
            positions[unsigned(remaining)] = position
            remaining += (trie[row, COUNT] > 0) & ((last == 0) | (kinds[unsigned(position + last)] != EDGE))
        count = remaining


@inline
def _kind_pattern(kinds: Array, position: int, last: int) -> int:
    pattern = 0
    for place in range(position, position + 4):
        pattern = pattern * KIND_COUNT + kinds[unsigned(min(place, last))]
    return pattern


@inline
def _first_gap(offset: int, length: int) -> int:
    """Return where in the scratch the votes begin of a string at an offset from its clause's first edge."""
    return _MARGIN + offset + (length + 1) // 2 - VOTES // 2


@inline
def _sum_votes(strings: Ints, kinds: Array, first: int, last: int, votes: Floats, scratch: Floats) -> None:
    for slot in range(last - first + 2 * _MARGIN):
        scratch[slot] = 0
    for position in range(first, last):
        _add(votes, _kind_pattern(kinds, position, last), scratch, _first_gap(position - first, 4))
        for length in range(1, LONGEST_WORD + 1):
            string = strings[unsigned(position), unsigned(length - 1)]
            if string < 0:
                break
            _add(votes, KIND_PATTERNS + string, scratch, _first_gap(position - first, length))


@inline
def _add(votes: Floats, row: int, scratch: Floats, gap: int) -> None:
    for vote in range(VOTES):
        scratch[unsigned(gap + vote)] += votes[unsigned(row), vote]


@kernel
def _predict(strings: Ints, kinds: Array, edges: Ints, votes: Floats, scratch: Floats, logits: Floats) -> None:
    for clause in range(len(edges) - 1):
        first, last = wide(edges[clause]), wide(edges[clause + 1])
        if last - first > 2:
            _sum_votes(strings, kinds, first, last, votes, scratch)
            for gap in range(first + 2, last):
                logits[unsigned(gap)] = scratch[unsigned(_MARGIN + gap - first)]


@kernel
def _train(strings: Ints, kinds: Array, edges: Ints, shares: Floats, state: Floats, scratch: Floats) -> None:
    """Take an AdaGrad step on the logistic loss of each clause."""
    for clause in range(len(edges) - 1):
        first, last = wide(edges[clause]), wide(edges[clause + 1])
        for position in range(last, edges[min(clause + 2, len(edges) - 1)]):
            for column in range(1, _SHORT):
                prefetch(state, 2 * VOTES * (KIND_PATTERNS + wide(strings[unsigned(position), column])))
        _sum_votes(strings, kinds, first, last, state, scratch)
        for slot in range(last - first + 2 * _MARGIN):
            gap = first + slot - _MARGIN
            scratch[slot] = sigmoid(scratch[slot]) - shares[unsigned(gap)] if first + 1 < gap < last else 0
        for position in range(first, last):
            _step(state, _kind_pattern(kinds, position, last), scratch, _first_gap(position - first, 4))
            for length in range(1, LONGEST_WORD + 1):
                string = strings[unsigned(position), unsigned(length - 1)]
                if string < 0:
                    break
                _step(state, KIND_PATTERNS + string, scratch, _first_gap(position - first, length))


@inline
def _step(state: Floats, row: int, gradients: Floats, gap: int) -> None:
    for vote in range(VOTES):
        gradient = gradients[unsigned(gap + vote)]
        state[unsigned(row), VOTES + vote] += gradient * gradient
        state[unsigned(row), vote] -= np.float32(_RATE) * gradient / np.sqrt(state[unsigned(row), VOTES + vote])
