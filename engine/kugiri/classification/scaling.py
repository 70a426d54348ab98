"""How much each feature counts before any weight is learned, and rows of equal lengths.

A feature's scale is the root of its idf times its naive Bayes log ratio (Wang and Manning 2012). With several
classes that is the ratio of the class which it favours most, so that one matrix serves every class and every learner.
"""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.classification.columns import DOCUMENTS_AT_ONCE, PartedRows
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.threads import blocks, over_blocks

_PRIOR = 0.7
"""The documents added to a feature's own on the smaller side of a ratio. The other gets more, in proportion."""
_DOUBT = 20
"""Ratios from few documents are mostly chance: a log ratio gains this over the second largest class's size."""
_AHEAD = 24


def feature_scales(rows: SparseRows, labels: Ints, domains: Sequence[Array], monitor: Monitor) -> tuple[Floats, Ints]:
    """Return each feature's scale, and how many rows hold it.

    Ratios are also taken within each domain's rows, where a feature may mean something else. The highest counts.
    """
    ratios, steps = np.ones(rows.column_count, np.float32), len(domains) + 1
    for step, inside in enumerate([*domains, np.arange(len(labels))]):
        documents = _raise_to_ratios(rows, labels, inside, ratios, monitor.part(step / steps, (step + 1) / steps))
    rarities = np.sqrt(1 + np.log((len(labels) + 1) / np.arange(1, len(labels) + 2))).astype(np.float32)
    doubt = np.float32(_DOUBT / max(np.sort(np.bincount(labels, minlength=2))[-2], 1))
    return rarities[documents] * (np.log(ratios) + doubt), documents


def weigh(parted: PartedRows, scales: Floats, factors: Floats | None, monitor: Monitor) -> SparseRows:
    """Scale the rows in place, and then by their factors, or else each family's part to length 1."""
    rows, parts = parted
    families = (len(parts) - 1) // max(rows.row_count, 1)

    def weigh_block(start: int, stop: int) -> None:
        bounds = parts[start * families : stop * families + 1]
        squares = np.empty(len(bounds) - 1, np.float32)
        _scale(rows, bounds, scales, squares)
        own = 1 / np.sqrt(np.maximum(squares, 1e-12)) if factors is None else factors[start:stop]
        _multiply(rows.values, bounds, own)

    over_blocks(weigh_block, rows.row_count, monitor, DOCUMENTS_AT_ONCE)
    return rows


def _raise_to_ratios(rows: SparseRows, labels: Ints, inside: Array, ratios: Floats, monitor: Monitor) -> Ints:
    """Raise `ratios` to each class's among some rows, and return how many of those hold each feature.

    O(entries + classes × features) time, and no table of classes by features.
    """
    documents, own = np.zeros(rows.column_count, np.int32), np.zeros(rows.column_count, np.int32)
    entries = np.bincount(labels[inside], np.diff(rows.starts)[inside])
    classes = np.flatnonzero((entries > 0) & (entries < entries.sum()))
    _count_rows(rows, inside, documents, monitor)
    for done, label in enumerate(classes, 1):
        _count_rows(rows, inside[labels[inside] == label], own, monitor)
        share = entries[label] / entries.sum()
        _raise_to_class(own, documents, share, _PRIOR / min(share, 1 - share), ratios)
        monitor.progress(done / len(classes))
    return documents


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
def _raise_to_class(own: Ints, documents: Ints, share: float, prior: float, ratios: Floats) -> None:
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
