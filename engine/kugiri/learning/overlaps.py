"""Moves boxes as little as it can until they no longer overlap."""

import numpy as np

from kugiri.arrays import Floats

_ROUNDS, _ROUNDS_A_SEARCH = 20, 8
_NEARBY = 12
"""Boxes this close may come to overlap before the next search for neighbours."""


def pushed_apart(centres: Floats, reaches: Floats, room: Floats) -> Floats:
    """Return new centres for boxes of these half widths and heights, inside a room. A crowd may still overlap."""
    centres = np.clip(centres, reaches, room - reaches)
    all_firsts, all_seconds = np.triu_indices(len(centres), 1)
    all_needs = reaches[all_firsts] + reaches[all_seconds]
    for _ in range(_ROUNDS):
        depths = all_needs - np.abs(centres[all_firsts] - centres[all_seconds])
        shallowest = np.minimum(*depths.T)
        if not (shallowest > 0.5).any():
            break
        near = np.flatnonzero(shallowest > -_NEARBY)
        firsts, seconds, needs = all_firsts[near], all_seconds[near], all_needs[near]
        for _ in range(_ROUNDS_A_SEARCH):
            offsets = centres[firsts] - centres[seconds]
            depths = np.maximum(needs - np.abs(offsets), 0)
            # Each pair parts along the axis on which it overlaps less.
            pushes = 0.6 * depths * (depths <= depths[:, ::-1]) * np.where(offsets < 0, -1, 1)
            np.add.at(centres, firsts, pushes)
            np.subtract.at(centres, seconds, pushes)
            centres = np.clip(centres, reaches, room - reaches)
    return centres
