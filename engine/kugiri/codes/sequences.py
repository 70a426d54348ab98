"""Words that stand next to or near one another."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import matching
from kugiri.corpus.hits import Hits
from kugiri.corpus.text_units import TextUnits
from kugiri.monitor import Monitor


def adjacent(first: Hits, second: Hits) -> Hits:
    """Return the spans in which a hit of `second` follows one of `first`, with at most spaces between."""
    copy = first.index.copy
    is_space, following = matching(copy.alphabet, r"[ \t\xa0]"), first.ends.copy()
    waiting = np.flatnonzero(is_space[copy.symbols[following]])
    while len(waiting):
        following[waiting] += 1
        waiting = waiting[is_space[copy.symbols[following[waiting]]]]
    places = second.starts.searchsorted(following)
    joins = np.append(second.starts, np.int32(-1))[places] == following
    return Hits(first.index, first.starts[joins], second.ends[places[joins]])


class Reach(NamedTuple):
    """How far apart two words may be."""

    within: Sequence[TextUnits]
    """Both begin in the same one of each of these."""
    distance: int
    tokens: Callable[[Ints], Array] | None
    """The number of the word at each position. With none, any distance will do."""


class _Chains(NamedTuple):
    """Runs of words, in the order in which they end."""

    starts: Ints
    last_starts: Ints
    ends: Ints


def near(words: Sequence[Hits], reach: Reach, monitor: Monitor, *, ordered: bool) -> Hits:
    """Return a span for each hit that completes a run of all the words, each within reach of the one before.

    The best run to go on from is the one that ends latest, so each subset of the words needs only its runs' ends.
    """
    count = len(words)
    runs: dict[tuple[int, ...], _Chains] = {
        (number,): _Chains(hits.starts, hits.starts, hits.ends) for number, hits in enumerate(words)
    }
    for size in range(2, count + 1):
        for subset in [tuple(range(size))] if ordered else itertools.combinations(range(count), size):
            monitor.check()
            lasts = subset[-1:] if ordered else subset
            parts = [_extended(runs[tuple(n for n in subset if n != last)], words[last], reach) for last in lasts]
            runs[subset] = _merged(parts)
    index, found = words[0].index, runs[tuple(range(count))]
    # A line of the concordance lies in one document, though a run in a chapter may not.
    bounds = index.copy.starts
    starts = np.maximum(found.starts, bounds[bounds.searchsorted(found.last_starts, "right") - 1])
    order = np.argsort(starts, kind="stable")
    return Hits(index, starts[order], found.ends[order])


def _extended(runs: _Chains, word: Hits, reach: Reach) -> _Chains:
    before = runs.ends.searchsorted(word.starts, "right") - 1
    word, before = word.where(before >= 0), before[before >= 0]
    keep = np.ones(len(word), bool)
    for units in reach.within:
        keep &= units.holding(runs.last_starts[before]) == units.holding(word.starts)
    if reach.tokens:
        keep &= reach.tokens(word.starts) - reach.tokens(runs.ends[before] - 1) <= reach.distance
    return _Chains(runs.starts[before[keep]], word.starts[keep], word.ends[keep])


def _merged(parts: Sequence[_Chains]) -> _Chains:
    starts, last_starts, ends = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort([last_starts, ends])
    order = order[np.diff(ends[order], append=-1) != 0]
    return _Chains(starts[order], last_starts[order], ends[order])
