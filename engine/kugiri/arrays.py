"""Names for the kinds of array that Kugiri passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Ints = NDArray[np.int32]
"""Positions in a text, row numbers, counts and ids."""
Symbols = NDArray[np.uint16] | NDArray[np.int32]
"""A text as dense ids: 16 bits each, unless it has more distinct symbols than that holds."""


def ranges(starts: Array, ends: Array) -> Array:
    """Return every position of the half-open ranges, one range after another."""
    filled = ends > starts
    starts, ends = starts[filled], ends[filled]
    lengths = (ends - starts).astype(np.int64)
    steps = np.ones(lengths.sum(), np.int64)  # summed steps, since np.repeat holds the GIL
    steps[np.cumsum(lengths) - lengths] = starts - np.append(1, ends[:-1]) + 1
    return np.cumsum(steps)


def distinct(values: Array) -> Array:
    """Return the distinct values in order. A plain `np.unique` hashes them instead, slowly and holding the GIL."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]
