"""The weights of a chain. A common feature has one for every tag, and a rare one only for the tags seen with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, ranges
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.learning.lanes import LANES, padded
from kugiri.structures.sparse import SparseRows
from kugiri.threads import blocks

UNKNOWN = -1
"""The tag of a token that may have any."""
DENSE = -1
MOST_TAGS = 2048


@dataclass(frozen=True, kw_only=True)
class ChainSettings:
    learner: str = "crf"
    """Or "perceptron", which has no use for the penalties."""
    l1: float = 0.0
    l2: float = 0.5
    """The penalty is half of this times the sum of squares."""
    iterations: int = 100
    tolerance: float = 1e-2
    """L-BFGS stops when an iteration lowers the loss by less than this share."""
    passes: int = 8
    """Of the perceptron."""
    common: int = 30
    """A feature on this many tokens has a weight for every tag."""
    seed: int = 1


class Weights(NamedTuple):
    """Of features, or anything else that has a number for each of them."""

    dense: Floats
    """By common feature and tag, in whole lanes."""
    sparse: Floats


class Chain(NamedTuple):
    places: Ints
    """For each feature, its row of `dense` and then `DENSE`, or else where it starts and stops in `sparse`."""
    tags: Ints
    """The tag of each sparse weight."""
    dense: Floats
    sparse: Floats
    transitions: Floats
    """From a row's tag to a column's, and -inf where forbidden. The last of each is the edge of the sequence."""

    @classmethod
    def blank(cls, features: SparseRows, tags: Ints, allowed: Array, common: int) -> "Chain":
        """Return a chain of zeros, with room for the weights that these examples call for."""
        tag_count = len(allowed) - 1
        counts = np.zeros(features.column_count, np.int32)
        seen = np.zeros((len(counts), (tag_count + 7) // 8), np.uint8)
        _note_tags(features, tags, counts, seen)
        dense = np.flatnonzero(counts >= common)
        seen[dense] = 0
        lengths = np.bitwise_count(seen).sum(axis=1, dtype=np.int64)
        stops = np.cumsum(lengths)
        places = np.stack([stops - lengths, stops], axis=1).astype(np.int32)
        places[dense, 0], places[dense, 1] = np.arange(len(dense)), DENSE
        bits = (np.unpackbits(seen[start:stop], bitorder="little") for start, stop in blocks(len(seen), 1 << 16))
        cells = np.concatenate([np.empty(0, np.int64), *(np.flatnonzero(part.view(bool)) for part in bits)])
        return cls(
            places,
            (cells % (8 * seen.shape[1])).astype(np.int32),
            padded(len(dense), tag_count),
            np.zeros(len(cells), np.float32),
            np.where(allowed, 0, -np.inf).astype(np.float32),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Chain":
        """Return the chain whose `_asdict()` this is. Raises `ValueError` unless kernels can safely use it."""
        kinds = {"places": "i2", "tags": "i1", "dense": "f2", "sparse": "f1", "transitions": "f2"}
        if any(name not in arrays or f"{arrays[name].dtype.kind}{arrays[name].ndim}" != kinds[name] for name in kinds):
            raise ValueError("an array is missing or of another kind")
        places, tags, dense, sparse, transitions = (arrays[name] for name in cls._fields)
        count = len(transitions) - 1
        if not (
            0 < count <= MOST_TAGS
            and (places.shape[1], dense.shape[1], transitions.shape[1]) == (2, count + -count % LANES, count + 1)
            and len(tags) == len(sparse)
            and 0 <= tags.min(initial=0) <= tags.max(initial=0) < count
            and places[:, 0].min(initial=0) >= 0
            and np.where(
                places[:, 1] == DENSE,
                places[:, 0] < len(dense),
                (places[:, 0] <= places[:, 1]) & (places[:, 1] <= np.minimum(places[:, 0] + count, len(sparse))),
            ).all()
            and np.isfinite(dense).all()
            and np.isfinite(sparse).all()
            and (transitions < np.inf).all()
        ):
            raise ValueError("the arrays do not fit together")
        aligned = padded(len(dense), count)
        aligned[:] = dense
        places, tags = (np.array(array, np.int32, order="C") for array in (places, tags))
        return cls(places, tags, aligned, sparse.astype(np.float32), transitions.astype(np.float32))

    @property
    def tag_count(self) -> int:
        return len(self.transitions) - 1

    @property
    def weights(self) -> Weights:
        return Weights(self.dense, self.sparse)

    def blended(self, other: "Chain", share: float) -> "Chain":
        """Return the weighted mean with a chain that was learned alike without some features, and has this `share`."""
        dense, sparse = self.zeros()
        dense[:], sparse[:] = (1 - share) * self.dense, (1 - share) * self.sparse
        dense[self.places[other.places[:, 1] == DENSE, 0]] += share * other.dense
        sparse[ranges(*self.places[other.places[:, 0] < other.places[:, 1]].T)] += share * other.sparse
        transitions = (1 - share) * self.transitions + share * other.transitions
        return self._replace(dense=dense, sparse=sparse, transitions=transitions)

    def pruned(self, like: "Chain | None" = None) -> tuple["Chain", Mask]:
        """Return the chain without the weights that are 0 in `like` (by default, itself), and the features it keeps."""
        like = like or self
        dense, rows, weights = self.places[:, 1] == DENSE, np.count_nonzero(like.dense, axis=1) > 0, like.sparse != 0
        places = np.append(0, np.cumsum(weights))[np.where(dense[:, None], 0, self.places)]
        kept, old_rows = places[:, 0] < places[:, 1], self.places[dense, 0]
        kept[dense], places[dense, 0], places[dense, 1] = rows[old_rows], (np.cumsum(rows) - 1)[old_rows], DENSE
        aligned = padded(int(rows.sum()), self.tag_count)
        aligned[:] = self.dense[rows]
        places = places[kept].astype(np.int32)
        return Chain(places, self.tags[weights], aligned, self.sparse[weights], self.transitions), kept

    def zeros(self) -> Weights:
        return Weights(padded(*self.dense.shape), np.zeros_like(self.sparse))


@kernel
def _note_tags(features: SparseRows, tags: Ints, counts: Ints, seen: Array) -> None:
    """Count each feature's tokens, and set a bit in its row of `seen` for each tag that it meets."""
    for token in range(len(tags)):
        byte, bit = unsigned(max(tags[token], 0) >> 3), (tags[token] != UNKNOWN) << (tags[token] & 7)
        for at in range(features.starts[token], features.starts[token + 1]):
            feature = unsigned(features.columns[unsigned(at)])
            counts[feature] += 1
            seen[feature, byte] |= bit
