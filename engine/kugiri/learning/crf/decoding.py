"""Applies a chain: the best tags, and how likely they and the others are."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import wide
from kugiri.jit import kernel
from kugiri.learning.crf.batches import Batch, batched, score
from kugiri.learning.crf.chain import UNKNOWN, Chain, Weights
from kugiri.learning.crf.trellis import Links, Trellis, best_path, constrain, forward_backward
from kugiri.structures.sparse import SparseRows


class Decoded(NamedTuple):
    """Each array has a row for each token."""

    tags: Ints
    """The best path."""
    confidence: Floats
    """The marginal probability of the tag."""
    following: Floats
    """Its probability given the tag before. A run of tags is as likely as its first `confidence` times these."""
    marginals: Floats
    """By tag. It has no columns unless it was asked for."""


def best_tags(chain: Chain, features: SparseRows, firsts: Ints) -> Ints:
    return decode(chain, features, firsts).tags


def marginals(chain: Chain, features: SparseRows, firsts: Ints) -> Floats:
    return decode(chain, features, firsts, every_tag=True).marginals


def decode(
    chain: Chain, features: SparseRows, firsts: Ints, known: Ints | None = None, *, every_tag: bool = False
) -> Decoded:
    """Tag the sequences, keeping to the `known` tags where they are not `UNKNOWN`."""
    if features.column_count > len(chain.places):
        raise ValueError("the chain has fewer features")
    features, count, links = features.for_kernels(), features.row_count, Links.of(chain.transitions)
    known = np.full(count, UNKNOWN, np.int32) if known is None else known.astype(np.int32)
    confidence, following = np.empty((2, count), np.float32)
    shares = np.empty((count, chain.tag_count * every_tag), np.float32)
    decoded = Decoded(np.empty(count, np.int32), confidence, following, shares)
    leanings = np.zeros(chain.tag_count, np.float32)
    for sequences in batched(firsts, np.arange(len(firsts) - 1)):
        batch = Batch.of(chain, features, firsts, known, sequences)
        trellis = Trellis.of(batch.longest, chain.tag_count)
        _decode(batch, chain.weights, links, leanings, trellis, int(firsts[sequences[0]]), decoded)
    return decoded


@kernel
def _decode(
    batch: Batch, weights: Weights, links: Links, leanings: Floats, trellis: Trellis, origin: int, decoded: Decoded
) -> None:
    for sequence in range(len(batch.firsts) - 1):
        first, stop = wide(batch.firsts[sequence]), wide(batch.firsts[sequence + 1])
        known, path, constrained = batch.known[first:stop], decoded.tags[origin + first : origin + stop], False
        score(batch, first, stop - first, weights, trellis.scores)
        for tag in known:
            constrained |= tag != UNKNOWN
        if constrained:
            constrain(trellis.scores, known, leanings)
        best_path(trellis, links, path)
        forward_backward(trellis, links, known, constrained)
        for step in range(len(path)):
            token, tag = origin + first + step, path[step]
            decoded.confidence[token] = trellis.forward[step, tag] * trellis.backward[step, tag]
            decoded.following[token] = decoded.confidence[token]
            if step:
                onward = links.ahead[path[step - 1], tag] * trellis.chances[step, tag]
                decoded.following[token] = onward / trellis.backward[step - 1, path[step - 1]]
            for other in range(decoded.marginals.shape[1]):
                decoded.marginals[token, other] = trellis.forward[step, other] * trellis.backward[step, other]
