"""Draws a small graph by stress majorisation (Gansner, Koren and North 2004), and packs its components together."""

import numpy as np

from kugiri.arrays import Array, Floats

_BETWEEN_COMMUNITIES = 1.7
"""The length of such an edge, where one inside a community is 1."""
_CURL = 0.82
"""Long paths count for less than their length, so that a chain curls up and leaves a dense core its room."""
_TRIES, _STEPS = 4, 120
_CELL, _GAP = 0.2, 1.1
"""The side of a square of the packing grid, and the room between components."""
_TURNS = 8


def lay_out(graph: Floats, communities: Array, seed: int, aspect: float) -> Floats:
    """Return a point for each vertex. Together they fill a box about `aspect` times as wide as it is high."""
    random, points = np.random.default_rng(seed), np.zeros((len(graph), 2))
    lengths = np.where(communities[:, None] == communities, 1, _BETWEEN_COMMUNITIES)
    distances = _shortest_paths(np.where(graph > 0, lengths + _room_for_hubs(graph), np.inf)) ** _CURL
    reach = np.isfinite(distances)
    components = [np.flatnonzero(row) for vertex, row in enumerate(reach) if row.argmax() == vertex]
    taken = np.empty((0, 2))
    for members in sorted(components, key=len, reverse=True):
        among = np.ix_(members, members)
        drawn = min((_majorised(distances[among], random) for _ in range(_TRIES)), key=lambda each: each[0])[1]
        points[members] = _packed(_levelled(drawn), graph[among], taken, aspect)
        taken = np.vstack([taken, _outline(points[members], graph[among])])
    return points


def _room_for_hubs(graph: Floats) -> Floats:
    """Edges are longer where many meet, or a hub's neighbours would have too short a circle to stand on."""
    degrees = np.sqrt(np.count_nonzero(graph, axis=1))
    return 0.22 * np.maximum(degrees[:, None] + degrees - 3, 0)


def _shortest_paths(lengths: Floats) -> Floats:
    np.fill_diagonal(lengths, 0)
    for through in range(len(lengths)):
        np.minimum(lengths, lengths[:, through, None] + lengths[through], out=lengths)
    return lengths


def _majorised(distances: Floats, random: np.random.Generator) -> tuple[float, Floats]:
    """Return the stress and the points. It starts from classical scaling, shaken so that twin vertices part."""
    count = len(distances)
    if count < 3:
        return 0, np.column_stack([distances[0], np.zeros(count)])
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = vectors[:, -2:] * np.sqrt(np.maximum(values[-2:], 0)) + random.normal(0, 0.6, (count, 2))
    weights = (1 - np.eye(count)) / (distances + np.eye(count)) ** 2
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    for _ in range(_STEPS):
        apart = np.abs((spots := points @ (1, 1j))[:, None] - spots)
        pulls = weights * distances / np.maximum(apart, 1e-9)
        points = inverse @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    return float((weights * (apart - distances) ** 2).sum()), points


def _levelled(points: Floats) -> Floats:
    """Centre points, and turn their longest extent to lie level."""
    centred = points - points.mean(axis=0)
    levelled = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    return levelled - (levelled.min(axis=0) + levelled.max(axis=0)) / 2


def _outline(points: Floats, graph: Floats) -> Floats:
    """Return the vertices, and points along the edges."""
    first, second = np.nonzero(np.triu(graph))
    along = [points[first] + share * (points[second] - points[first]) for share in (0.25, 0.5, 0.75)]
    return np.vstack([points, *along])


def _packed(points: Floats, graph: Floats, taken: Floats, aspect: float) -> Floats:
    """Turn and move a component to where it clears the others and makes the whole grow least."""
    if not len(taken):
        return points
    low, high, scale = taken.min(axis=0), taken.max(axis=0), np.array([1 / aspect, 1])
    margin = 2 * (np.hypot(*points.T).max() + _GAP + 2 * _CELL)
    origin, shape = low - margin, tuple(((high - low + 2 * margin) / _CELL).astype(int) + 2)
    places = origin + _CELL * np.moveaxis(np.indices(shape), 0, -1)
    near = _spread(_marked(taken - origin, shape), _disc(_GAP))
    choices = []
    for angle in np.arange(_TURNS) * 2 * np.pi / _TURNS:
        turned = points @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        free = places[~_spread(near, -np.unique(np.round(_outline(turned, graph) / _CELL), axis=0).astype(int))]
        sides = np.maximum(free + turned.max(axis=0), high) - np.minimum(free + turned.min(axis=0), low)
        costs = (sides * scale).max(axis=1) + 0.1 * np.hypot(*((free - (low + high) / 2) * scale).T)
        choices.append((costs.min(), turned + free[costs.argmin()]))
    return min(choices, key=lambda choice: choice[0])[1]


def _marked(points: Floats, shape: tuple[int, ...]) -> Array:
    cells = np.zeros(shape, bool)
    cells[tuple(np.round(points / _CELL).astype(int).T)] = True
    return cells


def _disc(radius: float) -> Array:
    reach = int(radius / _CELL)
    offsets = np.argwhere(np.ones((2 * reach + 1, 2 * reach + 1))) - reach
    return offsets[np.hypot(*offsets.T) * _CELL <= radius]


def _spread(cells: Array, offsets: Array) -> Array:
    """Return the marked cells moved by each offset in turn. The grid's margin is too wide for any to wrap round."""
    spread = np.zeros_like(cells)
    for offset in offsets.tolist():
        spread |= np.roll(cells, offset, axis=(0, 1))
    return spread
