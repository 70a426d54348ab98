"""Adds up the counts that blocks of a long sequence have made of its keys."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Array


def summed(parts: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Return the distinct keys in order, with their counts. Each part is such a pair too."""
    while len(parts) > 1:  # two at a time, since a stable sort merges two ascending runs in linear time
        parts = [_merged(parts[first : first + 2]) for first in range(0, len(parts), 2)]
    return parts[0] if parts else (np.empty(0, np.int64), np.empty(0, np.int64))


def _merged(parts: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    keys, counts = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
    return keys[firsts], np.add.reduceat(counts[order], firsts)
