"""The Poincaré disk, with points as complex numbers of size under 1."""

import cmath
import functools
import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from kugiri.arrays import Floats

Places = NDArray[np.complex128]
_Place = TypeVar("_Place", complex, Places)

EDGE = 1 - 1e-9
"""No point is further out than this, which is 21 units from the centre."""
_SIDES, _TILED = 5, 0.99


class Move(NamedTuple):
    """A rigid motion of the disk: the Möbius map that takes `centre` to the middle, and then a turn."""

    centre: complex = 0j
    turn: complex = 1 + 0j

    def __call__(self, places: _Place) -> _Place:
        return self.turn * (places - self.centre) / (1 - self.centre.conjugate() * places)

    @classmethod
    def carrying(cls, start: complex, end: complex) -> "Move":
        """Return the slide along the geodesic through two points that takes one to the other."""
        to_middle = cls(start)
        return to_middle.then(cls(-to_middle(end))).then(to_middle.inverse)

    @property
    def inverse(self) -> "Move":
        return Move(-self.turn * self.centre, self.turn.conjugate())

    def then(self, other: "Move") -> "Move":
        between = self.turn + other.centre * self.centre.conjugate()
        turn = other.turn * between / (self.turn * between.conjugate())
        return Move(self.inverse(other.centre), turn / abs(turn))


def distances(one: Places | complex, other: Places | complex) -> Floats:
    return 2 * np.arcsinh(np.abs(one - other) / np.sqrt((1 - np.abs(one) ** 2) * (1 - np.abs(other) ** 2)))


def part_of(place: complex, fraction: float) -> complex:
    """Return the point that lies a fraction of the way from the middle to a place."""
    return cmath.rect(math.tanh(fraction * math.atanh(min(abs(place), EDGE))), cmath.phase(place))


def geodesics(starts: Places, ends: Places, corners: int) -> Places:
    """Return a row of points for each pair, along the shortest way between them: an arc that would meet the rim at
    right angles."""
    starts = starts[:, None]
    straight = (ends[:, None] - starts) / (1 - starts.conj() * ends[:, None])  # as seen from each start
    # Even steps there would crowd at the start of the arc. This spreads them along it.
    stretch = np.abs(1 + starts.conj() * straight)
    shares = np.linspace(0, 1, corners)
    along = straight * shares / (shares + (1 - shares) * stretch)
    return (along + starts) / (1 + starts.conj() * along)


def tiling(move: Move) -> tuple[Places, Places]:
    """Return the ends of the sides of a tiling by equal right-angled pentagons, after a move.

    The tiling looks the same from every tile, so one patch of it serves however far the move goes.
    """
    while nearer := [step for step in _tile_steps() if abs(step(move.centre)) < abs(move.centre) - 1e-12]:
        move = nearer[0].then(move)
    starts, ends = _tiles_near_middle()
    return move(starts), move(ends)


@functools.cache
def _tile_steps() -> list[Move]:
    """Return the half turns about the middles of the central tile's sides, which swap it with its neighbours."""
    inradius = math.tanh(math.acosh(math.cos(math.pi / 4) / math.sin(math.pi / _SIDES)) / 2)
    to_middles = [Move(cmath.rect(inradius, math.tau * side / _SIDES)) for side in range(_SIDES)]
    return [each._replace(turn=-1).then(each.inverse) for each in to_middles]


@functools.cache
def _tiles_near_middle() -> tuple[Places, Places]:
    circumradius = math.tanh(math.acosh(1 / math.tan(math.pi / _SIDES)) / 2)
    corners = [cmath.rect(circumradius, math.tau * (side - 0.5) / _SIDES) for side in range(_SIDES + 1)]
    tiles, numbers, sides = [Move()], {(0, 0): 0}, []
    for number, tile in enumerate(tiles):
        for side, step in enumerate(_tile_steps()):
            middle = (beyond := step.then(tile))(0j)
            if abs(middle) > _TILED:
                continue
            other = numbers.setdefault((round(middle.real * 1e4), round(middle.imag * 1e4)), len(tiles))
            if other == len(tiles):
                tiles.append(beyond)
            if other > number:
                sides.append((tile(corners[side]), tile(corners[side + 1])))
    starts, ends = np.array(sides).T
    return starts, ends
