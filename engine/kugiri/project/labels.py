"""Columns of labels in a bundle: their values go into its JSON, and their codes into its arrays."""

from collections.abc import Mapping

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.labels import Labels
from kugiri.project.bundle import Bundle, require


def with_columns(bundle: Bundle, group: str, columns: Mapping[str, Labels]) -> Bundle:
    values = {name: list(labels.values) for name, labels in columns.items()}
    codes = {f"{group}.{name}": labels.codes.astype(np.int32, copy=False) for name, labels in columns.items()}
    return Bundle(bundle.kind, {**bundle.details, group: values}, {**bundle.arrays, **codes})


def columns_of(bundle: Bundle, group: str, rows: int | None) -> dict[str, Labels]:
    """Without the number of `rows`, the codes are trusted and not read."""
    columns = {}
    for name, values in dict(bundle.details[group]).items():
        codes = ints(bundle.arrays[f"{group}.{name}"], rows)
        require(isinstance(values, list) and set(map(type, values)) <= {str})
        require(rows is None or all_below(codes, len(values)))
        columns[name] = Labels(values, codes)
    return columns


def ints(array: Array, length: int | None = None) -> Ints:
    """Return a stored array that has to be a row of 32-bit integers."""
    require(array.dtype == np.int32 and array.ndim == 1 and length in (None, len(array)))
    return array


def all_below(array: Array, limit: int) -> bool:
    """Tell whether every entry can index an array of `limit` entries."""
    return not len(array) or 0 <= array.min() <= array.max() < limit
