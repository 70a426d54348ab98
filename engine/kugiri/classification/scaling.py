"""How much each feature counts before any weight is learned, and rows of equal length.

A feature's scale grows with its rarity (idf) and with its naive Bayes log ratio (Wang and Manning 2012). With several
classes that is the ratio of the class which it favours most, so that one matrix serves every class and every learner.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.classification.columns import DOCUMENTS_AT_ONCE, PartedRows
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.threads import blocks, over_blocks

_RARITY_POWER, _RATIO_POWER = 0.5, 0.75
_PRIOR = 0.5
"""The documents of each class that are added to a feature's own, on average."""
_AHEAD = 24


def feature_scales(rows: SparseRows, labels: Ints, class_count: int, monitor: Monitor) -> Floats:
    """O(entries + classes × features) time, and no table of classes by features."""
    entries = np.bincount(labels, np.diff(rows.starts), class_count)
    documents, own = np.zeros((2, rows.column_count), np.int32)
    ratios = np.ones(rows.column_count, np.float32)
    _count_rows(rows, np.arange(len(labels)), documents, monitor)
    for label in np.flatnonzero((entries > 0) & (entries < entries.sum())).tolist():
        _count_rows(rows, np.flatnonzero(labels == label), own, monitor)
        _raise_ratios(own, documents, entries[label] / entries.sum(), _PRIOR * class_count, ratios)
        monitor.progress((label + 1) / class_count)
    rarity = 1 + np.log((len(labels) + 1) / (documents + 1).astype(np.float32))
    scales: Floats = rarity**_RARITY_POWER * np.log(ratios) ** _RATIO_POWER
    return scales


def weigh(parted: PartedRows, scales: Floats, factors: Floats | None, monitor: Monitor) -> SparseRows:
    """Scale the rows in place, and then by their factors, or else to a length of 1 that the families share."""
    rows, parts = parted
    families = (len(parts) - 1) // max(rows.row_count, 1)

    def weigh_block(start: int, stop: int) -> None:
        bounds = parts[start * families : stop * families + 1]
        squares = np.empty(len(bounds) - 1, np.float32)
        _scale(rows, bounds, scales, squares)
        own = 1 / np.sqrt(np.maximum(families * squares, 1e-12)) if factors is None else factors[start:stop]
        _multiply(rows.values, bounds, own)

    over_blocks(weigh_block, rows.row_count, monitor, DOCUMENTS_AT_ONCE)
    return rows


def _count_rows(rows: SparseRows, chosen: Array, documents: Ints, monitor: Monitor) -> None:
    for start, stop in blocks(len(chosen), 4 * DOCUMENTS_AT_ONCE):
        monitor.check()
        _count(rows, chosen[start:stop], documents)


@kernel
def _count(rows: SparseRows, chosen: Array, documents: Ints) -> None:
    for row in chosen:
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            prefetch(documents, wide(rows.columns[unsigned(min(entry + _AHEAD, len(rows.columns) - 1))]))
            documents[unsigned(rows.columns[unsigned(entry)])] += 1


@kernel
def _raise_ratios(own: Ints, documents: Ints, share: float, prior: float, ratios: Floats) -> None:
    """Raise each ratio to that of one class against the rest, and clear `own`. `share` is the class's part of all."""
    inside, outside = np.float32(1 / share), np.float32(1 / (1 - share))
    for column in range(len(own)):
        rate = np.float32(own[column]) * inside + np.float32(prior)
        others = np.float32(documents[column] - own[column]) * outside + np.float32(prior)
        ratios[column], own[column] = max(ratios[column], rate / others), 0


@kernel
def _scale(rows: SparseRows, bounds: Array, scales: Floats, squares: Floats) -> None:
    for part in range(len(squares)):
        total = np.float32(0)
        for entry in range(bounds[part], bounds[part + 1]):
            prefetch(scales, wide(rows.columns[unsigned(min(entry + _AHEAD, len(rows.columns) - 1))]))
            value = rows.values[unsigned(entry)] * scales[unsigned(rows.columns[unsigned(entry)])]
            rows.values[unsigned(entry)] = value
            total += value * value
        squares[part] = total


@kernel
def _multiply(values: Floats, bounds: Array, factors: Floats) -> None:
    for part in range(len(factors)):
        own = values[bounds[part] : bounds[part + 1]]
        for entry in range(len(own)):
            own[entry] *= factors[part]
