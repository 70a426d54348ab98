"""Clusters of vectors to colour a map by: spherical k-means (Dhillon and Modha 2001), seeded by greedy k-means++."""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.directions import unit_rows
from kugiri.embeddings.neighbour_graph import Graph
from kugiri.monitor import Monitor

_SMOOTHINGS, _TRIES, _MOST_ROUNDS = 3, 6, 30


def cluster(
    points: Floats, linked: Array, graph: Graph, count: int, seed: int, monitor: Monitor
) -> tuple[Ints, Floats]:
    """Return each item's cluster, numbered from the largest, and its cosine with that cluster's middle.

    The middles come from the items that are `linked` in the graph. Each of those is first averaged with its neighbours,
    so that a border seldom runs between neighbours.
    """
    affinities, generator = graph.affinities().astype(np.float32), np.random.default_rng(seed)
    own = unit_rows(points - points.mean(axis=0))
    rows = own[linked]
    for _smoothing in range(_SMOOTHINGS):
        rows = unit_rows(affinities @ rows + rows / 4)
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
        middles = unit_rows((members == np.arange(len(middles))[:, None]).astype(np.float32) @ rows)
        monitor.progress(number / _MOST_ROUNDS)
    cosines = own @ middles.T
    clusters = cosines.argmax(axis=1)
    clusters[linked] = members
    numbers = np.argsort(np.argsort(-np.bincount(clusters), kind="stable")).astype(np.int32)
    return numbers[clusters], cosines[np.arange(len(own)), clusters]
