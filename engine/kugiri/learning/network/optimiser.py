"""Moves a network's weights against their gradient.

Dense weights follow Adam with decoupled decay (Kingma and Ba 2015; Loshchilov and Hutter 2019). An embedding follows
AdaGrad (Duchi et al. 2011) with one sum of squares, and only when its feature occurs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints, Mask
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.learning.network.layers import ABSENT, add_rows_back
from kugiri.learning.network.weights import Network

_MOMENTUM, _MEMORY = 0.9, 0.98
_FIRST_SQUARES = 1e-3


class Rates(NamedTuple):
    dense: float
    embeddings: float
    decay: float


class Gradient(NamedTuple):
    dense: Floats
    features: Ints
    errors: Floats
    """For each token, the gradient of every embedding in its row of `features`."""


class Optimiser:
    """The embeddings that are `frozen` never move."""

    def __init__(self, network: Network, rates: Rates, frozen: Mask) -> None:
        self._network, self._rates, self._steps = network, rates, 0
        self._means, self._squares = np.zeros((2, len(network.dense.flat)), np.float32)
        self._embedding_squares = np.where(frozen, np.inf, _FIRST_SQUARES).astype(np.float32)
        self._pending = np.zeros(network.embeddings.shape, np.float32)
        self._waiting = np.zeros(len(frozen), bool)

    def step(self, gradients: Sequence[Gradient], pace: float) -> None:
        """Follow the sum of the gradients, which are used up. `pace` multiplies the rates."""
        self._steps += 1
        network, rates, total = self._network, self._rates, gradients[0].dense
        for gradient in gradients[1:]:
            total += gradient.dense
        rate = pace * rates.dense * (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        _adam(total, self._means, self._squares, rate, 1 - pace * rates.dense * rates.decay, network.dense.flat)

        for gradient in gradients:
            add_rows_back(gradient.errors, gradient.features, self._pending)
        rows = np.concatenate([gradient.features.ravel() for gradient in gradients])
        rate = pace * rates.embeddings
        _adagrad(rows, self._waiting, self._pending, self._embedding_squares, rate, network.embeddings)


@kernel
def _adam(gradient: Floats, means: Floats, squares: Floats, rate: float, kept: float, weights: Floats) -> None:
    for place in range(len(weights)):
        at = unsigned(place)
        slope = gradient[at] + np.float32(1e-12)  # An idle weight's moments would decay into slow subnormal numbers.
        means[at] += np.float32(1 - _MOMENTUM) * (slope - means[at])
        squares[at] += np.float32(1 - _MEMORY) * (slope * slope - squares[at])
        change = np.float32(rate) * means[at] / (np.sqrt(squares[at]) + np.float32(1e-3))
        weights[at] = np.float32(kept) * weights[at] - change


@kernel
def _adagrad(rows: Ints, waiting: Mask, pending: Floats, squares: Floats, rate: float, embeddings: Floats) -> None:
    """Apply and clear the `pending` gradient of each of the rows, once however often it is listed."""
    width = embeddings.shape[1]
    for row in rows:
        if row != ABSENT:
            waiting[row] = True
    for row in rows:
        if row != ABSENT and waiting[row]:
            waiting[row], total = False, np.float32(0)
            for column in range(width):
                total += pending[unsigned(row), unsigned(column)] ** 2
            squares[row] += total / width
            step = np.float32(rate / np.sqrt(squares[row]))
            for column in range(width):
                embeddings[unsigned(row), unsigned(column)] -= step * pending[unsigned(row), unsigned(column)]
                pending[unsigned(row), unsigned(column)] = 0
