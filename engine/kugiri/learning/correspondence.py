"""Correspondence analysis of a table of counts (Greenacre 2007)."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats


class Correspondence(NamedTuple):
    rows: Floats
    columns: Floats
    """Principal coordinates: distances among the rows, or among the columns, are their χ² distances."""
    shares: Floats
    """Of the inertia, for each axis."""


def correspondence(counts: Array) -> Correspondence:
    """No row or column may be empty. Each axis is turned so that the first column is on its negative side."""
    joint = counts / counts.sum()
    row_masses, column_masses = joint.sum(axis=1), joint.sum(axis=0)
    expected = np.outer(row_masses, column_masses)
    left, spreads, right = np.linalg.svd((joint - expected) / np.sqrt(expected), full_matrices=False)
    axes = min(counts.shape) - 1
    scales = (spreads * np.where(right[:, 0] > 0, -1, 1))[:axes]
    return Correspondence(
        left[:, :axes] * scales / np.sqrt(row_masses)[:, None],
        right.T[:, :axes] * scales / np.sqrt(column_masses)[:, None],
        scales**2 / max((scales**2).sum(), 1e-300),
    )
