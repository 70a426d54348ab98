"""Memory-based learning, as TiMBL's IB1 does it (Daelemans and van den Bosch 2005).

An instance is a row of symbols. A query takes the class of the instances at its k nearest distances, in which each
feature counts by its gain ratio.
"""

from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.learning.memory_based_tree import FAR, Tree, grow_tree, nearest_distances
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans

RESOLUTION = 4096
"""The greatest distance. Distances are whole numbers, so that ties are exact."""

_PRIOR_COUNT = 2.0
"""How many instances' worth of the classes' overall shares each value starts with, so that a rare one says little."""


class Memory(NamedTuple):
    instances: Ints
    """The distinct rows."""
    counts: Ints
    """How often each was seen with each class."""

    @classmethod
    def of(cls, instances: Ints, classes: Array, class_count: int) -> Self:
        numbers, firsts = _number_rows(instances)
        counts = np.bincount(numbers * class_count + classes, minlength=len(firsts) * class_count)
        return cls(instances[firsts], counts.reshape(-1, class_count).astype(np.int32))

    @property
    def is_sound(self) -> bool:
        instances, counts = self
        shaped = instances.ndim == counts.ndim == 2 and len(instances) == len(counts) and instances.size > 0
        return bool(
            shaped and instances.dtype == counts.dtype == np.int32 and counts.min() >= 0 and counts.any(1).all()
        )


class Neighbours:
    """Searches a memory. Two values of a feature differ by 1 or, with `value_difference` (Cost and Salzberg's MVDM),
    by half the city-block distance between their shares of the classes.
    """

    def __init__(self, memory: Memory, *, value_difference: bool = False) -> None:
        coded = [np.unique(column, return_inverse=True) for column in memory.instances.T]
        self._values = [values for values, _codes in coded]
        tables = [np.column_stack([np.bincount(codes, each) for each in memory.counts.T]) for _values, codes in coded]
        ratios = np.array([gain_ratio(table) for table in tables])
        self.weights = np.floor(RESOLUTION * ratios / (ratios.sum() or 1))
        # For each feature, the coordinates of each value, and then those of a value never seen.
        if value_difference:
            self._places = list(map(_class_shares, tables, self.weights))
            scales, cap = np.ones(sum(places.shape[1] for places in self._places)), RESOLUTION
        else:
            self._places = list(map(_own_places, tables))
            scales, cap = self.weights, 1
        self._tree: Tree = grow_tree(self._points(memory.instances), memory.counts, scales, cap)

    def nearest(self, queries: Ints, k: int, monitor: Monitor) -> tuple[Array, Ints]:
        """Return each query's k least distances, ascending, and the classes seen at each. One lacking is `FAR`."""
        numbers, firsts = _number_rows(queries)
        distances, counts = nearest_distances(self._tree, self._points(queries[firsts]), k, monitor)
        return distances[numbers], counts[numbers]

    def votes(self, queries: Ints, k: int, monitor: Monitor) -> Floats:
        """Return each class's share of the votes, which are weighted by inverse distance."""
        distances, counts = self.nearest(queries, k, monitor)
        votes = (counts / (distances[:, :, None] + 1.0)).sum(1)
        return votes / votes.sum(1, keepdims=True)

    def _points(self, rows: Ints) -> Array:
        coordinates = []
        for column, values, places in zip(rows.T, self._values, self._places, strict=True):
            codes = values.searchsorted(column)
            coordinates.append(places[np.where(values.take(codes, mode="clip") == column, codes, -1)])
        return np.hstack(coordinates)


def gain_ratio(table: Array) -> float:
    """Return a feature's information gain over its own entropy (Quinlan 1993), from counts by value and class."""
    of_values = _entropy(table.sum(1))
    return max(of_values + _entropy(table.sum(0)) - _entropy(table.ravel()), 0.0) / of_values if of_values else 0.0


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def _own_places(table: Array) -> Array:
    """Rank the values by count. Any past the 32,767 commonest count as one, with those never seen."""
    ranks = np.argsort(np.argsort(-table.sum(1), kind="stable"))
    return np.minimum(np.append(ranks, len(table)), FAR).astype(np.int16)[:, None]


def _class_shares(table: Array, weight: float) -> Array:
    smoothed = np.vstack([table, np.zeros(table.shape[1])]) + _PRIOR_COUNT * table.sum(0) / table.sum()
    shares = smoothed / smoothed.sum(1, keepdims=True)
    return np.round(weight * (shares[:, :1] if table.shape[1] == 2 else shares / 2)).astype(np.int16)


def _number_rows(rows: Ints) -> tuple[Ints, Ints]:
    bounds = np.arange(len(rows) + 1, dtype=np.int32) * np.int32(rows.shape[1])
    return number_spans(np.ascontiguousarray(rows).ravel(), bounds[:-1], bounds[1:], Monitor())
