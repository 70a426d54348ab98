"""Clusters of vectors to colour a map by: spherical k-means (Dhillon and Modha 2001), seeded by greedy k-means++."""

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.embeddings.neighbour_graph import Graph
from kugiri.monitor import Monitor

_SMOOTHINGS, _TRIES, _MOST_ROUNDS = 3, 6, 30


def cluster(rows: Floats, graph: Graph, count: int, seed: int, monitor: Monitor) -> tuple[Ints, Floats]:
    """Return each item's cluster, numbered from the largest, and its cosine with that cluster's middle.

    Each vector is first averaged with its neighbours', so that a border seldom runs between neighbours.
    """
    affinities, generator = graph.affinities().astype(np.float32), np.random.default_rng(seed)
    rows = own = _unit(rows - rows.mean(axis=0))
    for _smoothing in range(_SMOOTHINGS):
        rows = _unit(affinities @ rows + rows / 4)
        monitor.check()
    middles = rows[[generator.integers(len(rows))]]
    for _middle in range(min(count, len(rows) // 4) - 1):
        gaps = np.maximum(1 - (rows @ middles.T).max(axis=1).astype(float), 1e-9)
        tried = rows[generator.choice(len(rows), _TRIES, p=gaps / gaps.sum())]
        middles = np.vstack([middles, tried[np.minimum(1 - tried @ rows.T, gaps).sum(axis=1).argmin()]])
    members = np.full(len(rows), -1)
    for number in range(_MOST_ROUNDS):
        members, before = (rows @ middles.T).argmax(axis=1), members
        if (members == before).all():
            break
        middles = _unit((members == np.arange(len(middles))[:, None]).astype(np.float32) @ rows)
        monitor.progress(number / _MOST_ROUNDS)
    fits = (own @ middles.T)[np.arange(len(own)), members]
    return np.argsort(np.argsort(-np.bincount(members), kind="stable"))[members].astype(np.int32), fits


def _unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
