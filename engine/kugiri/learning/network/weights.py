"""A network's sizes and weights."""

import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.learning.lanes import LANES, padded

WINDOW = 3
"""A window layer reads a token, and one on either side of it."""


class Shape(NamedTuple):
    features: int
    width: int
    """Of a token's vector. It is whole lanes, as `hidden` is."""
    reaches: tuple[int, ...]
    """For each window layer, how far away the tokens on either side are."""
    slots: int
    """How many tokens a state points at."""
    facts: int
    """How many embeddings there are for what else a state knows."""
    hidden: int
    actions: int

    def matrices(self) -> list[tuple[int, int]]:
        """Return the shapes of the window layers, the slots, the facts and the output."""
        return [
            *[(self.width, WINDOW * self.width)] * len(self.reaches),
            (self.width, self.slots * self.hidden),
            (self.facts, self.hidden),
            (self.hidden, whole_lanes(self.actions)),
        ]


class Dense:
    """All weights but the embeddings, or their gradients: matrices that are views of one array."""

    def __init__(self, shape: Shape) -> None:
        sizes = list(map(math.prod, shape.matrices()))
        self.flat = padded(1, sum(sizes))[0]
        parts = map(np.reshape, np.split(self.flat, np.cumsum(sizes)), shape.matrices())
        *self.windows, self.slots, self.facts, self.output = parts


class Network:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.embeddings = padded(shape.features, shape.width)
        self.dense = Dense(shape)

    @classmethod
    def random(cls, shape: Shape, spreads: Floats, generator: np.random.Generator) -> Self:
        """Return an untrained network. `spreads` is the standard deviation of each embedding."""
        network = cls(shape)
        dense = network.dense
        generator.standard_normal(dtype=np.float32, out=network.embeddings)
        generator.standard_normal(dtype=np.float32, out=dense.flat)
        network.embeddings *= spreads[:, None]
        for window in dense.windows:
            window *= 0.5 / math.sqrt(WINDOW * shape.width)
        dense.slots *= 1 / math.sqrt(shape.slots * shape.width)
        dense.facts *= 0.05
        dense.output *= 0.5 / math.sqrt(shape.hidden)
        return network

    @classmethod
    def unpacked(cls, shape: Shape, arrays: Mapping[str, Array]) -> Self:
        """Undo `packed`, or raise ValueError. Finite 16-bit weights cannot add up to a score that is not finite."""
        embeddings, dense = arrays["embeddings"], arrays["dense"]
        if not (
            all(type(size) is int and 0 < size < 2**16 for size in (shape.width, shape.hidden, *shape.reaches))
            and shape.width % LANES == shape.hidden % LANES == 0
            and embeddings.shape == (shape.features, shape.width)
            and dense.shape == (sum(map(math.prod, shape.matrices())),)
            and embeddings.dtype == dense.dtype == np.float16
        ):
            raise ValueError("the weights do not fit the network")
        network = cls(shape)
        network.embeddings[:], network.dense.flat[:] = embeddings, dense
        if not np.isfinite(network.embeddings).all() or not np.isfinite(network.dense.flat).all():
            raise ValueError("a weight is not finite")
        return network

    def packed(self) -> dict[str, Array]:
        return {"embeddings": self.embeddings.astype(np.float16), "dense": self.dense.flat.astype(np.float16)}

    def copy(self) -> "Network":
        copy = Network(self.shape)
        copy.embeddings[:], copy.dense.flat[:] = self.embeddings, self.dense.flat
        return copy


def whole_lanes(width: int) -> int:
    return width + -width % LANES
