"""The network run over some sentences, and the gradient of a loss carried back through it.

A token's vector is the sum of its features' embeddings, to which each window layer adds. It is multiplied once for
each slot that it may fill, so that a state's hidden layer is only a sum of rows (after Chen and Manning 2014).
"""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from kugiri.arrays import Array, Floats, Ints
from kugiri.learning.network.layers import ABSENT, activate, activate_back, add_rows, add_rows_back
from kugiri.learning.network.weights import WINDOW, Dense, Network

_RECTIFIED, _LINEAR = 0.0, -np.inf
"""The floors under what a window layer reads, and under what the slots do."""


class Dropout(NamedTuple):
    """The shares of the tokens' numbers and of the hidden units that are dropped in training."""

    tokens: float
    hidden: float
    generator: np.random.Generator

    def noise(self, rows: int, width: int) -> Array:
        return self.generator.bit_generator.random_raw(rows * width // 8).view(np.uint8).reshape(rows, width)


class Lessons(NamedTuple):
    """The states on which a loss depends."""

    rows: Ints
    """For each, its rows of `Pass.table`."""
    masks: Ints
    """For each, its row of `Pass.masks`."""
    errors: Floats
    """For each, the loss's derivative by the score of every action."""


class _Input(NamedTuple):
    """What a layer read."""

    values: Floats
    scales: Floats
    active: Floats


class Pass:
    """`features` lists each token's embeddings, and `sentences` is the first token of each, then their number."""

    def __init__(self, network: Network, features: Ints, sentences: Ints, dropout: Dropout | None = None) -> None:
        shape, dense, count = network.shape, network.dense, len(features)
        self._network, self._dropout, self._inputs = network, dropout, list[_Input]()
        self._dropped = round(256 * dropout.tokens) if dropout else 0
        self._windows = _windows(sentences, shape.reaches)

        values = np.zeros((count, shape.width), np.float32)
        add_rows(network.embeddings, features, values)
        for weights, rows in zip(dense.windows, self._windows, strict=True):
            products = self._activated(values, _RECTIFIED) @ weights
            values = values.copy()
            add_rows(products.reshape(-1, shape.width), rows, values)

        self.table = np.empty((shape.facts + count * shape.slots, shape.hidden), np.float32)
        """What may be added to a state's hidden layer: each fact, and then each token in each slot."""
        self.table[: shape.facts] = dense.facts
        np.matmul(self._activated(values, _LINEAR), dense.slots, out=self.table[shape.facts :].reshape(count, -1))

        self.output = dense.output
        self.masks = np.ones((1, shape.hidden), np.float32)
        """Factors for the hidden units. States that compete share a row, so that dropout favours none of them."""
        if dropout:
            dropped = round(256 * dropout.hidden)
            self.masks = (dropout.noise(count, shape.hidden) >= dropped) * np.float32(256 / (256 - dropped))

    def back(self, lessons: Lessons, gradient: Dense) -> Floats:
        """Fill in the gradient of the dense weights, and return that of each token's sum of embeddings."""
        shape, dense, count = self._network.shape, self._network.dense, len(self._inputs[0].values)
        hidden = np.zeros((len(lessons.rows), shape.hidden), np.float32)
        add_rows(self.table, lessons.rows, hidden)
        gates = self.masks[lessons.masks] * (hidden > 0)
        np.matmul((hidden * gates).T, lessons.errors, out=gradient.output)
        table = self.table  # Its room is used again: it is the largest array, and already in the cache.
        table[:] = 0
        add_rows_back(lessons.errors @ dense.output.T * gates, lessons.rows, table)
        gradient.facts[:] = table[: shape.facts]

        errors = np.zeros((count, shape.width), np.float32)
        self._layer_back(table[shape.facts :].reshape(count, -1), dense.slots, gradient.slots, errors)
        for weights, slopes, rows in zip(dense.windows[::-1], gradient.windows[::-1], self._windows[::-1], strict=True):
            products = np.zeros((count * WINDOW, shape.width), np.float32)
            add_rows_back(errors, rows, products)
            self._layer_back(products.reshape(count, -1), weights, slopes, errors)
        return errors

    def _activated(self, values: Floats, floor: float) -> Floats:
        noise = self._dropout.noise(*values.shape) if self._dropout else np.zeros((1, values.shape[1]), np.uint8)
        read = _Input(values, np.empty(len(values), np.float32), np.empty_like(values))
        activate(values, floor, noise, self._dropped, read.active, read.scales)
        self._inputs.append(read)
        return read.active

    def _layer_back(self, products: Floats, weights: Floats, gradient: Floats, errors: Floats) -> None:
        read = self._inputs.pop()
        np.matmul(read.active.T, products, out=gradient)
        activate_back(products @ weights.T, read.active, self._dropped, read.values, read.scales, errors)


def one_thread_a_product() -> AbstractContextManager[Any]:
    """Passes run side by side, so the threads of BLAS would only get in their way."""
    return threadpool_limits(1, "blas")


def _windows(sentences: Ints, reaches: tuple[int, ...]) -> Ints:
    """Return, for each layer and token, the rows of the layer's products that the token adds up."""
    lengths, places = np.diff(sentences), np.arange(WINDOW, dtype=np.int32)
    firsts, stops = (np.repeat(edges, lengths)[:, None] for edges in (sentences[:-1], sentences[1:]))
    tokens = np.arange(len(firsts), dtype=np.int32)[:, None] + np.array(reaches, np.int32)[:, None, None] * (places - 1)
    return np.where((tokens >= firsts) & (tokens < stops), tokens * WINDOW + places, ABSENT)
