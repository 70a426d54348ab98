"""The order of a metadata column's values."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Ints


def value_ranks(values: Sequence[str]) -> Ints:
    """Return each value's place when the column is sorted."""
    return np.arange(len(values), dtype=np.int32)
