"""Lays a neighbour graph out on the Poincaré disk: t-SNE (van der Maaten and Hinton 2008) in the hyperbolic plane.

Neighbours pull, and everything pushes. The push of all the other points is estimated from a few: with the points in
the order of a space-filling curve, one is drawn from each doubling of the distance along it and stands for that whole
stretch. The estimate has no bias, sees near points almost one by one, and costs O(log n) a point.
"""

import cmath
import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.embeddings.disk import Move, Places
from kugiri.intrinsics import unsigned
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ROUNDS, _GATHERING, _EASING = 400, 100, (200, 300)
"""Until `_GATHERING` the pull is strong, so that groups form. After that the map is kept to the disk's size."""
_EARLY_PULL, _LATE_PULL = 4.0, 1.4
_RATE, _MOMENTUM, _STRONGEST = 1.3, 0.8, 0.6
"""The force on a point is capped, since one lucky draw can stand for thousands of points."""
_RESORTED = 4
"""How many rounds one order along the curve serves for."""


class _Links(NamedTuple):
    """A sparse matrix, by rows."""

    firsts: Ints
    others: Ints
    weights: Floats


class _Swarm(NamedTuple):
    places: Floats
    """Rows of x, y and 1 / (1 - x² - y²)."""
    order: Ints
    ordered: Floats
    """The places in that order."""
    pulls: Floats
    pushes: Floats
    """Rows of x, y and the item's part of the sum that normalises them."""


def project(affinities: "csr_array", start: Places, seed: int, monitor: Monitor) -> Places:
    """Return a place for each item, from a flat `start`. The affinities are symmetric, and sum to 1 an item."""
    size, generator = len(start), np.random.default_rng(seed)
    links = _Links(affinities.indptr.astype(np.int32), affinities.indices.astype(np.int32), affinities.data)
    reach = 1.1 + 0.24 * math.log(size)  # how far out all but a twentieth of the items are to lie
    unit = reach / (0.2 * math.sqrt(size) + 4)  # the hyperbolic length at which closeness is a half
    start = start + 1e-3 * (np.abs(start).mean() or 1) * generator.normal(size=2 * size).view(complex)
    places = _at_lengths(start, np.abs(start) * 0.3 * reach / np.quantile(np.abs(start), 0.95))
    speeds = np.zeros(size, complex)
    for number in range(_ROUNDS):
        if number % _RESORTED == 0:
            if number > _GATHERING:
                places, unit = _fitted(places, unit, reach)
            order = _curve_order(places * cmath.rect(1, generator.uniform(0, math.tau)))
        pull, push = _forces(places, order, links, unit, generator)
        force = _RATE * (pull + push / _strength(number))
        cooling = min(2.5 * (1 - number / _ROUNDS), 1)
        speeds = _MOMENTUM * speeds + force * (cooling / np.maximum(np.abs(force) / _STRONGEST, 1))
        steps = speeds * (unit / 2 / np.maximum(np.abs(speeds) * 2 * unit, 1))
        places = (places + steps) / (1 + places.conj() * steps)
        monitor.progress(number / _ROUNDS)
    return places


def _strength(number: int) -> float:
    """Return how many times t-SNE's own the pull is. It slackens at the end, so that crowds can sort themselves."""
    return _EARLY_PULL if number < _GATHERING else float(np.interp(number, _EASING, [_LATE_PULL, 1]))


def _fitted(places: Places, unit: float, reach: float) -> tuple[Places, float]:
    """Go a little way towards a map that is centred and has its reach. Scaling the unit too only bends the plane."""
    places = Move(complex(places.mean()) / 4)(places)
    lengths = 2 * np.arctanh(np.abs(places))
    factor = min(max(reach / float(np.quantile(lengths, 0.95)), 0.7), 1.3) ** 0.15
    return _at_lengths(places, lengths * factor), unit * factor


def _at_lengths(directions: Places, lengths: Floats) -> Places:
    return directions * (np.tanh(np.minimum(lengths, 12) / 2) / np.maximum(np.abs(directions), 1e-300))


def _curve_order(places: Places) -> Ints:
    """Return the points in Morton's order."""
    keys = np.zeros(len(places), np.uint32)
    for shift, axis in enumerate([places.real, places.imag]):
        bits: Array = ((axis + 1) * 32767).astype(np.uint32)
        for width, mask in (8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555):
            bits = (bits | bits << width) & mask
        keys |= bits << shift
    return (np.sort(keys.astype(np.int64) << 31 | np.arange(len(keys))) & 0x7FFFFFFF).astype(np.int32)


def _forces(
    places: Places, order: Ints, links: _Links, unit: float, generator: np.random.Generator
) -> tuple[Places, Places]:
    rows = np.column_stack([places.real, places.imag, 1 / (1 - places.real**2 - places.imag**2)])
    swarm = _Swarm(rows, order, rows.take(order, axis=0), np.empty((len(rows), 2)), np.empty_like(rows))
    draws = generator.integers(1 << 30, size=64)
    over_blocks(lambda start, stop: _sum_forces(swarm, links, draws, unit, start, stop), len(rows), Monitor(), 4096)
    right, up, closeness = swarm.pushes.T
    return swarm.pulls.view(complex)[:, 0], (right + 1j * up) / closeness.mean()


@inline
def _meeting(x: float, y: float, room: float, others: Floats, other: int, unit: float) -> tuple[float, float, float]:
    """Return t-SNE's closeness of two points, and the way from the other to this one, in units, as seen from here.

    The length is the chord 2 sinh(d / 2), which is the distance nearby and needs no logarithm.
    """
    right, up, scale = x - others[other, 0], y - others[other, 1], 2 * others[other, 2] / unit
    bend = (right * right + up * up) * room
    return 1 / (1 + 2 * bend * scale / unit), scale * (right + bend * x), scale * (up + bend * y)


@kernel
def _sum_forces(swarm: _Swarm, links: _Links, draws: Array, unit: float, start: int, stop: int) -> None:
    """Fill in the pulls and pushes of some ranks. `draws` has a random number for each side of each stretch."""
    size = len(swarm.order)
    for rank in range(start, stop):
        item, x, y, room = swarm.order[rank], swarm.ordered[rank, 0], swarm.ordered[rank, 1], swarm.ordered[rank, 2]
        right, up = 0.0, 0.0
        for link in range(links.firsts[item], links.firsts[item + 1]):
            close, away_x, away_y = _meeting(x, y, room, swarm.places, unsigned(links.others[unsigned(link)]), unit)
            pull = links.weights[unsigned(link)] * close
            right, up = right - pull * away_x, up - pull * away_y
        swarm.pulls[item, 0], swarm.pulls[item, 1] = right, up
        right, up, total, stretch, level = 0.0, 0.0, 0.0, 1, 0
        while stretch < size:
            for side in range(2):
                offset = stretch + ((draws[2 * level + side] + rank * 40503) & (stretch - 1))
                other = rank + offset if side else rank - offset
                if 0 <= other < size:
                    close, away_x, away_y = _meeting(x, y, room, swarm.ordered, unsigned(other), unit)
                    push = stretch * close * close
                    right, up, total = right + push * away_x, up + push * away_y, total + stretch * close
            stretch, level = 2 * stretch, level + 1
        swarm.pushes[item, 0], swarm.pushes[item, 1], swarm.pushes[item, 2] = right, up, total
