"""Counts the terms of each document, and turns the counts into an inverted file of tf-idf weights."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.key_table import gathered
from kugiri.structures.sparse import SparseRows, read_only
from kugiri.structures.sparse_transposing import row_blocks, transposed
from kugiri.threads import in_parallel

BYTES_AN_ENTRY = 32
"""At the peak, for each distinct term of each document."""

_LOGARITHMS = 1 + np.log(np.arange(256).clip(1), dtype=np.float32)


class Counted(NamedTuple):
    """Some neighbouring documents."""

    lengths: Array
    terms: Ints
    counts: Floats
    documents: Ints
    """How many of them hold each term."""


def counted(terms: Ints, bounds: Array, term_count: int) -> Counted:
    """Count each document's tokens, which lie between `bounds` in `terms`."""
    ends, room = np.zeros(len(bounds), np.int64), int(bounds[-1] - bounds[0]) + 1
    found = Counted(ends, np.empty(room, np.int32), np.empty(room, np.float32), np.zeros(term_count, np.int32))
    _count(read_only(terms, np.int32), bounds.astype(np.int64), np.full(term_count, -1, np.int32), found)
    return Counted(np.diff(ends), found.terms[: ends[-1]].copy(), found.counts[: ends[-1]].copy(), found.documents)


def rarest_first(documents: Array) -> Ints:
    """Return a column for each term, given how many documents hold it."""
    columns = np.empty(len(documents), np.int32)
    columns[np.argsort(documents.clip(max=2**16 - 1).astype(np.uint16), kind="stable")] = np.arange(len(documents))
    return columns


def inverted(parts: list[Counted], columns: list[Ints], column_count: int, monitor: Monitor) -> SparseRows:
    """Return each column's documents and counts, given the column of each part's terms. This empties `parts`."""
    starts = np.cumsum(np.concatenate([[0], *(part.lengths for part in parts)]))
    rows = SparseRows(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32), column_count)
    end = starts[-1]
    while parts:
        part = parts.pop()
        own = slice(end - len(part.terms), end)
        rows.columns[own] = gathered(columns[len(parts)], part.terms, monitor.part(0, 0))
        rows.values[own], end = part.counts, own.start
    return transposed(rows, monitor)


def rarity(postings: SparseRows, columns: Array | slice = slice(None)) -> Floats:
    """Return the smoothed inverse document frequency of some columns."""
    return unseen_rarity(postings) - np.log1p(postings.starts[1:][columns] - postings.starts[:-1][columns])


def unseen_rarity(postings: SparseRows) -> float:
    return 1 + float(np.log1p(postings.column_count))


def weigh(postings: SparseRows, monitor: Monitor) -> None:
    """Turn counts into (1 + ln count) × rarity, scaled so that each document has length 1."""
    rarities, squares = rarity(postings).astype(np.float32), np.zeros(postings.column_count)
    pieces = row_blocks(postings.starts)
    for first, stop in pieces:
        monitor.check()
        _weigh(postings, first, stop, rarities, squares)
    scales = (squares.clip(1e-30) ** -0.5).astype(np.float32)
    in_parallel(
        lambda piece: _scale(postings, postings.starts[piece[0]], postings.starts[piece[1]], scales), pieces, monitor
    )


@kernel
def _count(terms: Ints, bounds: Array, places: Ints, found: Counted) -> None:
    """`places` has each term's latest entry. One from an earlier document is as good as none."""
    used = 0
    for document in range(len(bounds) - 1):
        begun = used
        for token in range(bounds[document], bounds[document + 1]):
            prefetch(places, terms[unsigned(min(token + 16, len(terms) - 1))])
            term = unsigned(terms[unsigned(token)])
            found.terms[unsigned(used)], found.counts[unsigned(used)] = term, 0
            new = places[term] < begun
            place = places[term] + (used - places[term]) * new
            found.counts[unsigned(place)] += 1
            found.documents[term] += new
            places[term], used = place, used + new
        found.lengths[document + 1] = used


@kernel
def _weigh(postings: SparseRows, first: int, stop: int, rarities: Floats, squares: Floats) -> None:
    for column in range(first, stop):
        for entry in range(postings.starts[column], postings.starts[column + 1]):
            count = postings.values[unsigned(entry)]
            damped = _LOGARITHMS[unsigned(int(count))] if count < len(_LOGARITHMS) else 1 + np.log(count)
            postings.values[unsigned(entry)] = weight = damped * rarities[column]
            squares[unsigned(postings.columns[unsigned(entry)])] += weight * weight


@kernel
def _scale(postings: SparseRows, start: int, stop: int, scales: Floats) -> None:
    for entry in range(start, stop):
        postings.values[unsigned(entry)] *= scales[unsigned(postings.columns[unsigned(entry)])]
