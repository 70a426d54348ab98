"""Searches a sorted array for keys that come nearly in order."""

import numpy as np

from kugiri.arrays import Ints
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

_STRIDE = 32


def places_among(values: Ints, keys: Ints) -> Ints:
    """Return `np.searchsorted(values, keys)`. Each search walks on from the last, so none misses the cache."""
    places = np.empty(len(keys), np.int32)
    over_blocks(lambda start, stop: _walk(values, keys[start:stop], places[start:stop]), len(keys), Monitor(), 1 << 18)
    return places


@kernel
def _walk(values: Ints, keys: Ints, places: Ints) -> None:
    place = 0
    for row, key in enumerate(keys):
        while place > 0 and values[unsigned(place - 1)] >= key:
            place -= 1
        step = _STRIDE
        while place + step <= len(values) and values[unsigned(place + step - 1)] < key:
            place, step = place + step, 2 * step
        while step > 1:  # halving with no branch to mispredict
            step >>= 1
            beyond = min(place + step, len(values))
            place = beyond if beyond > 0 and values[unsigned(beyond - 1)] < key else place
        places[row] = place
