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
    lengths = ends - starts
    before = np.cumsum(lengths) - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - before, lengths)
