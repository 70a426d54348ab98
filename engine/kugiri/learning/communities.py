"""Communities of a small graph, by modularity (Newman and Girvan 2004) with the Louvain method (Blondel et al. 2008).

A graph is a symmetric matrix of weights.
"""

import numpy as np

from kugiri.arrays import Array, Floats

_TRIES = 10


def adjacency(vertex_count: int, edges: Array) -> Floats:
    """Return the graph with these rows of two vertices as its edges."""
    graph = np.zeros((vertex_count, vertex_count))
    graph[edges[:, 0], edges[:, 1]] = graph[edges[:, 1], edges[:, 0]] = 1
    return graph


def modularity(graph: Floats, communities: Array) -> float:
    if not graph.any():
        return float("nan")
    between = _contracted(graph, communities) / graph.sum()
    return float(between.trace() - (between.sum(axis=1) ** 2).sum())


def find_communities(graph: Floats, seed: int) -> Array:
    """Return each vertex's community, the largest being 0. The best of several tries is kept."""
    if not graph.any():
        return np.arange(len(graph))
    random = np.random.default_rng(seed)
    best = max((_louvain(graph, random) for _ in range(_TRIES)), key=lambda found: round(modularity(graph, found), 9))
    _numbers, firsts, sizes = np.unique(best, return_index=True, return_counts=True)
    return np.argsort(np.lexsort([firsts, -sizes]))[best]


def _louvain(graph: Floats, random: np.random.Generator) -> Array:
    """Unlike the paper's, each round first lets single vertices move again, which mends early merges."""
    communities = np.arange(len(graph))
    while True:
        settled = _settled(graph, communities, random)
        coarse = _contracted(graph, settled)
        communities = _settled(coarse, np.arange(len(coarse)), random)[settled]
        if communities.max() == settled.max():
            return communities


def _settled(graph: Floats, communities: Array, random: np.random.Generator) -> Array:
    """Move vertices to their neighbours' communities while modularity grows, and number what is left from 0."""
    degrees, total = graph.sum(axis=1).tolist(), float(graph.sum())
    neighbours = [[(other, float(row[other])) for other in np.flatnonzero(row).tolist()] for row in graph]
    belongs, volumes, moved = communities.tolist(), np.bincount(communities, degrees).tolist(), True
    while moved:
        moved = False
        for vertex in random.permutation(len(graph)).tolist():
            own, degree = belongs[vertex], degrees[vertex]
            volumes[own] -= degree
            gains = {own: 1e-9 - degree * volumes[own] / total}  # On a tie it stays.
            for other, weight in neighbours[vertex]:
                if other != vertex:
                    theirs = belongs[other]
                    gains[theirs] = gains.get(theirs, -degree * volumes[theirs] / total) + weight
            belongs[vertex] = max(gains, key=gains.__getitem__)
            volumes[belongs[vertex]] += degree
            moved |= belongs[vertex] != own
    return np.unique(belongs, return_inverse=True)[1]


def _contracted(graph: Floats, communities: Array) -> Floats:
    membership = np.eye(communities.max() + 1)[communities]
    return membership.T @ graph @ membership
