"""Chooses the unlabelled documents that a classifier would learn most from.

A document is worth the doubt in all the documents that it is like, its own included, less what those already
labelled or chosen have settled: greedy facility location over an uncertain pool (Wei, Iyer and Bilmes 2015).
With no classifier every document is equally doubtful, and the choice is of typical documents that differ.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, distinct, ranges
from kugiri.classification.folds import BLANK
from kugiri.corpus.corpus import Corpus
from kugiri.monitor import Monitor
from kugiri.threads import blocks

_POOL, _LABELLED_COMPARED = 600, 400
_CHARACTERS = 1000
"""Of each document, to judge likeness by."""
_NEARLY_THE_SAME = 0.5
"""The cosine from which a document counts as a copy of another."""
_BITS, _GRAM_BITS = 10, 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def doubt(probabilities: Floats) -> Floats:
    """Return 1 less the lead of the most probable class over the next."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return np.asarray(1 - (first - second))


def most_useful(
    corpus: Corpus,
    digests: Array,
    open_to: Mask,
    labelled: Mask,
    doubts: Floats,
    count: int,
    seed: int,
    monitor: Monitor,
) -> Ints:
    """Return up to `count` of the documents that are `open_to` labelling, best first. `doubts` go by document."""
    random = np.random.default_rng(seed)
    candidates = random.permutation(np.flatnonzero(open_to & (digests != BLANK)))
    candidates = candidates[np.argsort(-doubts[candidates], kind="stable")]
    texts = np.concatenate([digests[labelled], digests[candidates]])
    novel = np.zeros(len(texts), bool)
    novel[np.unique(texts, return_index=True)[1]] = True
    novel = novel[len(texts) - len(candidates) :]
    pool = candidates[novel][:_POOL]
    known = random.permutation(np.flatnonzero(labelled))[:_LABELLED_COMPARED]
    sketches = _sketches(corpus, np.concatenate([pool, known]), monitor)
    likeness = np.clip(sketches @ sketches[: len(pool)].T / _NEARLY_THE_SAME, 0, 1)
    settled = likeness[len(pool) :].max(axis=0, initial=0)
    weights, chosen = doubts[pool].astype(np.float32) + np.float32(1e-6), list[int]()
    for _turn in range(min(count, len(pool))):
        monitor.check()
        gains = np.maximum(likeness[: len(pool)] - settled, 0) @ weights * weights * (1 - settled)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        settled = np.maximum(settled, likeness[chosen[-1]])
    return np.concatenate([pool[chosen], candidates[novel][_POOL:], candidates[~novel]])[:count].astype(np.int32)


def _sketches(corpus: Corpus, documents: Array, monitor: Monitor) -> Floats:
    """Return unit vectors whose products are near the cosines of the documents' tf-idf character 2- and 4-grams."""
    found = []
    for start, stop in blocks(len(documents), 100):
        monitor.check()
        found.append(_grams(corpus, documents[start:stop]) + (start << _GRAM_BITS))
    rows, grams = np.divmod(np.concatenate([np.empty(0, np.int64), *found]), 1 << _GRAM_BITS)
    weights = np.log((1.3 * len(documents) + 1) / np.bincount(grams)[grams]) * (1 - 2 * (grams & 1))
    places = rows << _BITS | grams >> (_GRAM_BITS - _BITS)
    sketches = np.bincount(places, weights, len(documents) << _BITS).reshape(-1, 1 << _BITS).astype(np.float32)
    return np.asarray(sketches / np.maximum(np.linalg.norm(sketches, axis=1, keepdims=True), np.float32(1e-9)))


def _grams(corpus: Corpus, documents: Array) -> Array:
    """Return each document's distinct hashed n-grams, with its place in the higher bits."""
    starts = corpus.starts[documents]
    lengths = np.minimum(corpus.starts[documents + 1] - starts - 1, _CHARACTERS)
    positions, rows = ranges(starts, starts + lengths), np.repeat(np.arange(len(documents)), lengths)
    ends, hashes, keys = (starts + lengths)[rows], np.zeros(len(positions), np.uint64), []
    for offset in range(4):
        hashes = (hashes + corpus.symbols[np.minimum(positions + offset, ends)].astype(np.uint64)) * _MIXER
        hashes ^= hashes >> np.uint64(32)
        if offset % 2:
            keys.append(rows << _GRAM_BITS | (hashes >> np.uint64(64 - _GRAM_BITS)).astype(np.int64))
    return distinct(np.concatenate(keys))
