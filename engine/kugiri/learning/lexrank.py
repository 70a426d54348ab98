"""A random walk between vectors, each step in proportion to their cosine (LexRank: Erkan and Radev 2004).

The graph of all pairs is never built. A step goes from a row to its columns and back, over the sparse matrix, so a
round costs O(entries) and drops no edge.
"""

from typing import TYPE_CHECKING

import numpy as np

from kugiri.arrays import Floats
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DAMPING = 0.85

_TOLERANCE = 1e-6
_ROUNDING = 1e-9
"""What is left of a row's edges when it has none, and its cosine with itself is taken away."""


def lexrank(vectors: "csr_array", edge_weights: Floats, teleport: Floats, monitor: Monitor) -> Floats:
    """Return the walk's stationary distribution. Rows have length 1, or are empty, and no entry is negative.

    An edge's cosine is multiplied by the mean weight of its ends (Wan 2008). A row with no edge always teleports.
    """
    own, transposed = vectors.multiply(vectors).sum(axis=1), vectors.T

    def along_edges(values: Floats) -> Floats:
        both = np.column_stack([values, edge_weights * values])
        plain, weighted = (vectors @ (transposed @ both) - own[:, None] * both).T
        return (edge_weights * plain + weighted) / 2

    degrees, teleport = along_edges(np.ones(len(teleport))), teleport / teleport.sum()
    leaving = np.divide(DAMPING, degrees, out=np.zeros_like(degrees), where=degrees > _ROUNDING)
    chances, change = teleport, 1.0
    while change > _TOLERANCE:
        monitor.progress(max(float(np.log(change) / np.log(_TOLERANCE)), 0))
        walked = along_edges(chances * leaving)
        chances, before = walked + (1 - walked.sum()) * teleport, chances
        change = float(np.abs(chances - before).sum())
    return chances
