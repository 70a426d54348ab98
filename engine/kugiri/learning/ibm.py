"""The chance of each link under IBM Model 1 (Brown et al. 1993), or an HMM with a null word (Och and Ney 2003).

Direction 0 explains the source's words by the target's, and direction 1 the target's by the source's.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.ibm_grids import LONGEST, Grids
from kugiri.learning.lanes import LANES, load, padded, spread, store, total

NULL = 0.2
"""The HMM's chance that a word translates nothing."""
JUMPS = 2 * LONGEST + 2
"""A jump of `d` places has column `LONGEST + d`."""

_PLACES = LONGEST + 1
_AHEAD = 24
_EMITTED, _LEAVING, _LINKED, _NOTES = range(4)
_SCALE, _CARRIED, _STAYING = range(3)


class Tables(NamedTuple):
    translations: Floats
    """For each couple and direction, the probability of the word that is explained, given the other."""
    nulls: tuple[Floats, Floats]
    """For each direction, the probability of each word, given the null word."""
    jumps: Floats
    """For each direction, the weight of each jump. IBM 1 has no rows."""


class Expected(NamedTuple):
    posteriors: Floats
    """For each cell and direction, the chance that the word that is explained came from the other."""
    jumps: Floats
    """For each direction, how often each jump is expected to be made."""


def expected(grids: Grids, tables: Tables, first: int, last: int) -> Expected:
    """Return what the tables expect of a range of grids. The HMM takes time I·J·(I + J) for I by J words."""
    posteriors = np.empty((grids.offsets[last] - grids.offsets[first], 2), np.float32)
    jumps, work = np.zeros_like(tables.jumps), padded(2 * 4 * _PLACES, _PLACES).reshape(2, 4, _PLACES, _PLACES)
    backwards = np.ascontiguousarray(np.roll(tables.jumps[:, ::-1], -1, axis=1))
    reach = np.cumsum(tables.jumps, axis=1, dtype=np.float64)
    _expect(grids, tables, backwards, reach, first, last, work, posteriors, jumps)
    return Expected(posteriors, jumps * tables.jumps)


@kernel
def _expect(
    grids: Grids,
    tables: Tables,
    backwards: Floats,
    reach: Floats,
    first: int,
    last: int,
    work: Floats,
    posteriors: Floats,
    jumps: Floats,
) -> None:
    """`work` has matrices for each direction, with a row for each word explained and a column for each place.

    Place 0 lies before the sentence. `backwards` is the jumps mirrored, and `reach` their running sum.
    """
    last_cell = len(grids.cells) - 1
    for grid in range(first, last):
        sizes = (
            wide(grids.firsts[0, grid + 1] - grids.firsts[0, grid]),
            wide(grids.firsts[1, grid + 1] - grids.firsts[1, grid]),
        )
        if sizes[0] * sizes[1] == 0:  # a part of a very lopsided pair
            continue
        for side in range(2):
            nulls, words, start = tables.nulls[side], grids.words[side], grids.firsts[side, grid]
            for word in range(sizes[side]):
                work[side, _NOTES, _STAYING, word] = nulls[words[start + word]]
                store(work[side, _EMITTED], word, sizes[1 - side] // LANES * LANES, spread(np.float32(0)))
                work[side, _EMITTED, word, 0] = 0
        cell = grids.offsets[grid]
        for row in range(sizes[0]):
            for column in range(sizes[1]):
                prefetch(tables.translations, 2 * grids.cells[unsigned(min(cell + _AHEAD, last_cell))])
                couple = unsigned(grids.cells[unsigned(cell)])
                work[0, _EMITTED, unsigned(row), unsigned(column + 1)] = tables.translations[couple, 0]
                work[1, _EMITTED, unsigned(column), unsigned(row + 1)] = tables.translations[couple, 1]
                cell += 1
        for side in range(2):
            count, places = sizes[side], sizes[1 - side] + 1
            if len(jumps):
                _forward(work[side], count, places, tables.jumps, reach, side)
                _backward(work[side], count, places, backwards, jumps, side)
            else:
                _regardless_of_order(work[side], count, places)
        cell = grids.offsets[grid] - grids.offsets[first]
        for row in range(sizes[0]):
            for column in range(sizes[1]):
                posteriors[unsigned(cell), 0] = work[0, _LINKED, unsigned(row), unsigned(column + 1)]
                posteriors[unsigned(cell), 1] = work[1, _LINKED, unsigned(column), unsigned(row + 1)]
                cell += 1


@inline
def _regardless_of_order(work: Floats, count: int, places: int) -> None:
    emitted, linked = work[_EMITTED], work[_LINKED]
    for word in range(count):
        chance = work[_NOTES, _STAYING, word]
        for place in range(0, places, LANES):
            chance += total(load(emitted, word, place))
        for place in range(0, places, LANES):
            store(linked, word, place, load(emitted, word, place) * spread(np.float32(1) / chance))


@inline
def _forward(work: Floats, count: int, places: int, jumps: Floats, reach: Floats, side: int) -> None:
    """A null word keeps the place of the word before. So each place carries one sum, for both of its states."""
    emitted, leaving, linked, notes = work[_EMITTED], work[_LEAVING], work[_LINKED], work[_NOTES]
    for place in range(0, places, LANES):
        store(notes, _SCALE, place, spread(np.float32(0)))
        store(notes, _CARRIED, place, spread(np.float32(0)))
    for place in range(places):
        notes[_SCALE, place] = (1 - NULL) / (reach[side, LONGEST - place + places - 1] - reach[side, LONGEST - place])
    notes[_CARRIED, 0] = 1
    for word in range(count):
        for place in range(0, places, LANES):
            store(leaving, word, place, load(notes, _CARRIED, place) * load(notes, _SCALE, place))
        chance = staying = np.float32(NULL) * notes[_STAYING, word]
        for place in range(0, places, LANES):
            arriving = _spread_by(jumps, side, leaving, word, places, place) * load(emitted, word, place)
            store(linked, word, place, arriving)
            chance += total(arriving)
        notes[_STAYING, word], rescale = staying / chance, spread(np.float32(1) / chance)
        for place in range(0, places, LANES):
            arriving = load(linked, word, place) * rescale
            store(linked, word, place, arriving)
            store(emitted, word, place, load(emitted, word, place) * rescale)
            store(notes, _CARRIED, place, arriving + load(notes, _CARRIED, place) * spread(staying / chance))


@inline
def _backward(work: Floats, count: int, places: int, backwards: Floats, jumps: Floats, side: int) -> None:
    """Turn the forward sums into posteriors, and add each jump's expected count, less its own weight."""
    emitted, leaving, linked, notes = work[_EMITTED], work[_LEAVING], work[_LINKED], work[_NOTES]
    for place in range(0, places, LANES):
        store(notes, _CARRIED, place, spread(np.float32(1)))
    for word in range(count - 1, -1, -1):
        for place in range(0, places, LANES):
            store(linked, word, place, load(linked, word, place) * load(notes, _CARRIED, place))
            store(emitted, word, place, load(emitted, word, place) * load(notes, _CARRIED, place))
        for place in range(0, places, LANES):
            moving = _spread_by(backwards, side, emitted, word, places, place) * load(notes, _SCALE, place)
            store(notes, _CARRIED, place, moving + load(notes, _CARRIED, place) * spread(notes[_STAYING, word]))
    for origin in range(places):
        for place in range(0, places, LANES):
            taken = spread(np.float32(0))
            for word in range(count):
                taken += spread(leaving[unsigned(word), unsigned(origin)]) * load(emitted, word, place)
            store(jumps, side, LONGEST - origin + place, load(jumps, side, LONGEST - origin + place) + taken)


@inline
def _spread_by(jumps: Floats, side: int, masses: Floats, word: int, places: int, place: int) -> Floats:
    """Return the lanes that a row of masses sends to the places from `place` on."""
    arriving = spread(np.float32(0))
    for origin in range(places):
        arriving += spread(masses[unsigned(word), unsigned(origin)]) * load(jumps, side, LONGEST - origin + place)
    return arriving
