"""The text that words are learned from: a corpus's distinct clauses, shuffled.

Repeats are left out because footers and forwarded lines would become words.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, ranges
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import EDGE
from kugiri.segmentation.units import EDGE_KEY, Units
from kugiri.structures.span_table import number_spans

LONGEST_CLAUSE = 200
"""A longer run is learned from in pieces: the sampler forgets a whole clause before it cuts it again."""


class Clauses(NamedTuple):
    """One sequence of units, with an edge before and after each clause. Gap `i` lies before unit `i`."""

    units: Ints
    """Dense ids; the edge is 0."""
    kinds: Array
    edges: Ints
    """Where the edges are: clause `c` lies between `edges[c]` and `edges[c + 1]`."""
    keys: Ints
    """The key of each id."""


class Origins(NamedTuple):
    """For each clause of the corpus, its span of units, and where its copy begins in `Clauses` or -1."""

    starts: Ints
    ends: Ints
    copies: Ints


def distinct_clauses(
    units: Units,
    most_units: int,
    generator: np.random.Generator,
    monitor: Monitor,
    urgency: Callable[[Ints], Array] = np.zeros_like,
) -> tuple[Clauses, Origins]:
    """Return a random sample of the distinct clauses, with at most `most_units` in all.

    `urgency` rates clauses by their positions in the text, and those it rates highest are taken first.
    """
    starts, ends = _clause_spans(units.kinds)
    numbers, firsts = number_spans(units.keys, starts, ends, monitor)
    sizes, chosen = (ends - starts)[firsts] + 1, generator.permutation(len(firsts))
    if sizes.sum() >= most_units:
        ratings = np.zeros(len(firsts), np.int8)
        np.maximum.at(ratings, numbers, urgency(units.starts[starts]).astype(np.int8))
        chosen = chosen[np.argsort(-ratings[chosen], kind="stable")]
        chosen = generator.permutation(chosen[np.cumsum(sizes[chosen]) < most_units])
    edges = np.append(0, np.cumsum(sizes[chosen])).astype(np.int32)

    taken = np.append(0, ranges(starts[firsts[chosen]], ends[firsts[chosen]] + 1))
    keys, kinds = units.keys[taken], units.kinds[taken]
    keys[edges], kinds[edges] = EDGE_KEY, EDGE
    places = np.arange(len(keys) + 1, dtype=np.int32)
    ids, examples = number_spans(keys, places[:-1], places[1:], monitor.part(1, 1))
    copies = np.full(len(firsts), -1, np.int32)
    copies[chosen] = edges[:-1] + 1
    return Clauses(ids, kinds, edges, keys[examples]), Origins(starts, ends, copies[numbers])


def inner_gaps(clauses: Clauses) -> Ints:
    """Return the gaps between two units of one clause: those that are to be decided."""
    inside = clauses.kinds != EDGE
    return (np.flatnonzero(inside[1:] & inside[:-1]) + 1).astype(np.int32)


def _clause_spans(kinds: Array) -> tuple[Ints, Ints]:
    changes = np.flatnonzero(np.diff(kinds == EDGE)) + 1
    starts, ends = changes[::2], changes[1::2]
    pieces = (ends - starts - 1) // LONGEST_CLAUSE + 1
    starts = np.repeat(starts, pieces) + ranges(np.zeros_like(pieces), pieces) * LONGEST_CLAUSE
    return starts.astype(np.int32), np.minimum(starts + LONGEST_CLAUSE, np.repeat(ends, pieces)).astype(np.int32)
