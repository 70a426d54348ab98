"""Exponential search (Bentley and Yao 1976): each answer is sought from the last, so ascending queries are cheap."""

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

_BLOCK = 1 << 17


def last_at_most(values: Ints, queries: Array) -> Ints:
    """Return, for each query, the place of the last of some ascending values that is not above it, or -1."""
    queries, places = np.ascontiguousarray(queries, np.int32), np.empty(len(queries), np.int32)
    over_blocks(lambda a, b: _gallop(values, queries[a:b], places[a:b]), len(queries), Monitor(), _BLOCK)
    return places


@kernel
def _gallop(values: Ints, queries: Ints, places: Ints) -> None:
    low = -1
    for number, query in enumerate(queries):
        if low >= 0 and values[unsigned(low)] > query:
            low = -1
        step = 1
        while low + step < len(values) and values[unsigned(low + step)] <= query:
            low += step
            step *= 2
        while step := step // 2:
            if low + step < len(values) and values[unsigned(low + step)] <= query:
                low += step
        places[number] = low
