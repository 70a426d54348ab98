"""Distances and Riemannian steps in the Poincaré ball (Nickel and Kiela 2017), for kernels.

A point x is a row of a padded matrix. It is set against a centre y, which is the row `CENTRE` of a small `work`
matrix, whose row `PULL` gathers the Euclidean gradient at y. Distance is arcosh(1 + 2|x − y|² / (1 − |x|²)(1 − |y|²)).
"""

import math
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import inline
from kugiri.learning.lanes import LANES, load, padded, spread, store, total

CENTRE, PULL = range(2)
NOTE, _GAP, _ROOM, _SINH = range(4)
LEAST_ROOM = 1e-5
"""1 − |x|² is never less, so that float32 still tells points apart."""
LONGEST_STEP = 0.5
"""A step under 1 cannot reach the rim from anywhere."""


class Scratch(NamedTuple):
    targets: Ints
    """The rows that the centre is set against: the right one, and then the negative samples."""
    notes: Floats
    """For each target, the column `NOTE`, and then |x − y|², 1 − |x|² and sinh of the distance."""
    work: Floats


def scratch_for(negatives: int, dimensions: int) -> Scratch:
    return Scratch(np.empty(1 + negatives, np.int32), np.empty((1 + negatives, 4)), padded(2, dimensions))


def inside(points: Floats) -> Floats:
    """Return a copy in which no point is nearer to the rim than it may be, as racing threads can leave one."""
    squares = np.maximum(np.einsum("ij,ij->i", points, points), 1 - LEAST_ROOM)
    return points * np.sqrt((1 - LEAST_ROOM) / squares)[:, None]


@inline
def room_at(points: Floats, row: int) -> float:
    squares = spread(0)
    for at in range(0, points.shape[1], LANES):
        squares += load(points, row, at) * load(points, row, at)
    return max(1.0 - total(squares), LEAST_ROOM)


@inline
def measure(points: Floats, targets: Ints, scratch: Scratch, centre_room: float) -> None:
    """Note exp of each target's distance from the centre."""
    for place, row in enumerate(targets):
        gaps = squares = spread(0)
        for at in range(0, points.shape[1], LANES):
            point = load(points, row, at)
            difference = point - load(scratch.work, CENTRE, at)
            gaps += difference * difference
            squares += point * point
        notes = scratch.notes[unsigned(place)]
        notes[_GAP], notes[_ROOM] = total(gaps), max(1.0 - total(squares), LEAST_ROOM)
    for place in range(len(targets)):
        notes = scratch.notes[place]
        excess = max(2 * notes[_GAP] / (notes[_ROOM] * centre_room), 1e-12)
        notes[_SINH] = math.sqrt(excess * (excess + 2))
        notes[NOTE] = 1 + excess + notes[_SINH]


@inline
def approach(points: Floats, targets: Ints, scratch: Scratch, centre_room: float) -> None:
    """Move each measured target as far towards the centre as its note now says, and add its pull on the centre."""
    work = scratch.work
    for place, row in enumerate(targets):
        notes = scratch.notes[unsigned(place)]
        gap, room = notes[_GAP], notes[_ROOM]
        ratio = min(max(notes[NOTE], -LONGEST_STEP), LONGEST_STEP) / (notes[_SINH] * centre_room * room)
        own, other = 1 - ratio * room * (room + gap), ratio * room * room
        product = 1 - (room + centre_room + gap) / 2
        scale = _shrinkage(own * own * (1 - room) + 2 * own * other * product + other * other * (1 - centre_room))
        keep, take, pull = spread(own * scale), spread(other * scale), spread(4 * ratio)
        outwards = spread(gap * (1 / centre_room))
        for at in range(0, points.shape[1], LANES):
            point, centre = load(points, row, at), load(work, CENTRE, at)
            store(work, PULL, at, load(work, PULL, at) + pull * (point - centre - outwards * centre))
            store(points, row, at, keep * point + take * centre)


@inline
def pull_strength(work: Floats) -> float:
    squares = spread(0)
    for at in range(0, work.shape[1], LANES):
        squares += load(work, PULL, at) * load(work, PULL, at)
    return math.sqrt(1.0 * total(squares))


@inline
def follow_pull(points: Floats, row: int, work: Floats, strength: float, share: float) -> float:
    """Take the Riemannian step for a share of the pull. Return the product of the pull and the point as it was."""
    squares = products = spread(0)
    for at in range(0, points.shape[1], LANES):
        point = load(points, row, at)
        squares += point * point
        products += point * load(work, PULL, at)
    square, product = 1.0 * total(squares), 1.0 * total(products)
    half_room = max(1 - square, LEAST_ROOM) / 2
    step = half_room * min(share * half_room, LONGEST_STEP / (strength + 1e-30))
    scale = _shrinkage(square + step * (2 * product + step * strength * strength))
    keep, take = spread(scale), spread(step * scale)
    for at in range(0, points.shape[1], LANES):
        store(points, row, at, keep * load(points, row, at) + take * load(work, PULL, at))
    return product


@inline
def _shrinkage(square: float) -> float:
    return math.sqrt((1 - LEAST_ROOM) / square) if square > 1 - LEAST_ROOM else 1.0
