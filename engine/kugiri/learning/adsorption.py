"""Adsorption: labels spread over a graph by a random walk (Baluja et al. 2008; Talukdar et al. 2008).

A walk from a node takes that node's own label if it is a seed, or goes on to a neighbour, or is abandoned. It is
likelier to be abandoned at a node with many even edges, so that hubs do not join everything to everything.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kugiri.arrays import Floats, Mask
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_ROUNDS = 200


class Walk(NamedTuple):
    steps: "csr_array"
    """The chance of each edge, given that the walk goes on. A row sums to 1, unless its node has no edge."""
    entropies: Floats
    patience: float
    """The papers' β, above 1. The larger it is, the longer the walks."""

    @classmethod
    def over(cls, weights: "csr_array", patience: float = 2) -> "Walk":
        """Return the walk over a square matrix of positive weights."""
        steps = weights.multiply(1 / np.maximum(weights.sum(axis=1), 1e-30)[:, None]).tocsr()
        surprises = steps.copy()
        surprises.data *= -np.log(np.maximum(steps.data, 1e-30))
        return cls(steps, np.maximum(surprises.sum(axis=1), 0), patience)

    def chances(self, seeded: Mask) -> tuple[Floats, Floats]:
        """Return each node's chance of giving its own label, and of going on, from its edges' entropy."""
        going_on = np.log(self.patience) / np.log(self.patience + np.exp(self.entropies))
        # By the paper's rule a seed with one edge would give nothing, so it counts as having two.
        giving = seeded * (1 - going_on) * np.sqrt(np.maximum(self.entropies, np.log(2)))
        total = np.maximum(giving + going_on, 1)
        return (giving / total).astype(self.steps.dtype), (going_on / total).astype(self.steps.dtype)


def adsorb(walk: Walk, seeds: Floats, monitor: Monitor, tolerance: float = 1e-7) -> Floats:
    """Return, for each node and label, the chance that a walk from the node ends with the label.

    `seeds` has a row for each node: zeros, or its labels' shares. Each round costs O(edges × labels), and multiplies
    the error by at most the greatest chance of going on.
    """
    giving, going_on = walk.chances(seeds.sum(axis=1) > 0)
    given = labels = giving[:, None] * seeds.astype(walk.steps.dtype)
    for _round in range(_MOST_ROUNDS):
        labels, before = given + going_on[:, None] * (walk.steps @ labels), labels
        if (change := float(np.abs(labels - before).max(initial=0))) <= tolerance:
            break
        monitor.progress(max(float(np.log(change) / np.log(tolerance)), 0))
    return labels
