"""Random numbers for kernels (SplitMix64: Steele, Lea and Flood 2014).

The state is an argument, so that a result does not depend on which thread computed it.
"""

import numpy as np
from numpy.typing import NDArray

from kugiri.jit import inline

RandomState = NDArray[np.uint64]


def random_state(generator: np.random.Generator) -> RandomState:
    return generator.integers(2**63, size=8, dtype=np.uint64)  # The spare words keep threads off one cache line.


@inline
def uniform(state: RandomState) -> float:
    """Return a number from 0 up to, and without, 1."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = state[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed >> np.uint64(11)) * 2.0**-53
