"""A first segmentation from the variation of branching entropy (nVBE: Magistry and Sagot 2012).

A string is autonomous if its neighbours are less predictable than those of its parts were.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.segmentation.clauses import LONGEST_CLAUSE, Clauses
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE, Lattice
from kugiri.threads import over_blocks

_COHESION = 0.2
_COUNT_DISCOUNT = 0.7
_CLAUSES_AT_ONCE = 1 << 13


def autonomies(clauses: Clauses, lattice: Lattice, monitor: Monitor) -> Floats:
    """Return `scores[position, length - 1]` for the strings inside clauses, less the mean for their length."""
    scores = np.zeros(lattice.strings.shape, np.float32)
    counts = lattice.counts.astype(np.float32)
    # The last row is that of UNIQUE.
    facts = np.empty((len(counts) + 1, 4), np.float32)
    facts[:-1] = np.stack([lattice.left_entropies, lattice.right_entropies, np.log(counts), counts**-0.5], axis=1)
    facts[UNIQUE] = 0, 0, 0, 1
    discounted = np.log(np.append(counts, 1).astype(np.float32) - np.float32(_COUNT_DISCOUNT))

    def score(first: int, stop: int) -> Floats:
        sums = np.zeros((2, LONGEST_WORD))
        nearby = np.empty((LONGEST_CLAUSE, LONGEST_WORD, 3), np.float32)
        _score(lattice.strings, clauses.edges[first : stop + 1], facts, discounted, nearby, scores, sums)
        return sums

    nothing = np.zeros((2, LONGEST_WORD))
    totals, weights = sum(over_blocks(score, len(clauses.edges) - 1, monitor, _CLAUSES_AT_ONCE), nothing)
    scores -= (totals / np.maximum(weights, 1e-9)).astype(np.float32)
    return scores


def most_autonomous_cuts(clauses: Clauses, scores: Floats, monitor: Monitor) -> Array:
    """Return, for each gap, whether it is cut on the path whose words have the most autonomy per unit."""
    cuts = (clauses.units == 0).astype(np.uint8)

    def decode(first: int, stop: int) -> None:
        best, lengths = np.zeros(LONGEST_CLAUSE + 1, np.float32), np.zeros(LONGEST_CLAUSE + 1, np.int32)
        _viterbi(scores, clauses.edges[first : stop + 1], best, lengths, cuts)

    over_blocks(decode, len(clauses.edges) - 1, monitor, _CLAUSES_AT_ONCE)
    return cuts


@kernel
def _score(
    strings: Ints, edges: Ints, facts: Floats, discounted: Floats, nearby: Floats, scores: Floats, sums: Floats
) -> None:
    """Also add to `sums` the scores and weights by length; a distinct string weighs the root of its count."""
    for clause in range(len(edges) - 1):
        first = edges[clause] + 1
        size = edges[clause + 1] - first
        for start in range(size - 1, -1, -1):
            for last in range(min(LONGEST_WORD, size - start)):
                string = strings[unsigned(first + start), last]
                for fact in range(3):
                    nearby[unsigned(start), last, fact] = facts[string, fact]
                score = facts[string, 0] + facts[string, 1]
                if last:
                    score -= nearby[unsigned(start + 1), last - 1, 0] + nearby[unsigned(start), last - 1, 1]
                    score += np.float32(_COHESION) * (discounted[string] - _loosest_parts(nearby, start, last))
                scores[unsigned(first + start), last] = score
                sums[0, last] += score * facts[string, 3]
                sums[1, last] += facts[string, 3]


@inline
def _loosest_parts(nearby: Floats, start: int, last: int) -> np.float32:
    """Return the greatest log product of the counts of two parts of a string."""
    greatest = np.float32(0)
    for left in range(last):
        parts = nearby[unsigned(start), left, 2] + nearby[unsigned(start + left + 1), unsigned(last - left - 1), 2]
        greatest = max(greatest, parts)
    return greatest


@kernel
def _viterbi(scores: Floats, edges: Ints, best: Floats, lengths: Ints, cuts: Array) -> None:
    for clause in range(len(edges) - 1):
        first = edges[clause] + 1
        size = edges[clause + 1] - first
        best[size] = 0
        for start in range(size - 1, -1, -1):
            top, chosen = np.float32(-np.inf), 1
            for length in range(1, min(LONGEST_WORD, size - start) + 1):
                score = scores[unsigned(first + start), unsigned(length - 1)] * np.float32(length)
                score += best[unsigned(start + length)]
                top, chosen = (score, length) if score > top else (top, chosen)
            best[unsigned(start)], lengths[unsigned(start)] = top, chosen
        start = 0
        while start < size:
            cuts[first + start] = 1
            start += wide(lengths[start])
