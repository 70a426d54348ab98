"""Deals documents into folds, so that no classifier is tested on a text that it has seen."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from kugiri.arrays import Array, Ints, Mask, Symbols
from kugiri.corpus.corpus import Corpus, decode
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

BLANK = 0
"""The digest of a text that is empty, or only spaces."""
UNTESTED = -1
"""The fold of a document that every classifier learns from, since its class has no other text."""


def text_digests(corpus: Corpus, monitor: Monitor) -> Array:
    """Return a number for each document, the same for texts that differ only in spaces, letter case or width."""
    folded = [unicodedata.normalize("NFKC", letter).casefold().strip() for letter in decode(corpus.alphabet)]
    code_of = {letter: code for code, letter in enumerate(dict.fromkeys(["", *folded]))}
    codes, digests = np.array([code_of[letter] for letter in folded], np.uint64), np.empty(len(corpus), np.uint64)
    symbols, starts = corpus.symbols.view(), corpus.starts.astype(np.int64)
    symbols.flags.writeable = False  # as a project's are, so that one signature serves both
    over_blocks(
        lambda start, stop: _digest(symbols, codes, starts[start:], digests[start:stop]), len(corpus), monitor, 1 << 12
    )
    return digests


def originals(labels: Ints, digests: Array) -> Mask:
    """Return which documents are the first with their text and label."""
    order, first = np.lexsort([digests, labels]), np.ones(len(labels), bool)
    labels, digests = labels[order], digests[order]
    first[order[1:]] = (labels[1:] != labels[:-1]) | (digests[1:] != digests[:-1])
    return first


def deal(labels: Ints, digests: Array, count: int, seed: int) -> Ints:
    """Return each document's fold, from 0 and below `count`. Identical texts share one, and each class is spread."""
    _digests, texts, copies = np.unique(digests, return_inverse=True, return_counts=True)
    sizes = np.bincount(labels[originals(labels, digests)])
    rarity = np.argsort(np.argsort(sizes, kind="stable"))
    rarest = np.full(len(copies), len(sizes))  # A text with two labels is dealt with the class that needs it more.
    np.minimum.at(rarest, texts, rarity[labels])
    first_seen = np.full(len(copies), len(labels))
    np.minimum.at(first_seen, texts, np.arange(len(labels)))
    lots = np.random.default_rng(seed).permutation(len(labels))[first_seen]
    order = np.lexsort([lots, -copies, rarest])
    order = order[np.sort(sizes)[rarest[order]] > 1]
    folds = np.full(len(copies), UNTESTED, np.int32)
    folds[order] = np.arange(len(order)) % count
    return folds[texts]


def enough(folds: Ints, wanted: int, without: int = UNTESTED) -> Iterator[int]:
    """Yield folds until they hold `wanted` documents. With `without`, yield the others, its partner first."""
    sizes = np.bincount(folds[folds != UNTESTED])
    for fold in sorted(range(len(sizes)), key=lambda fold: fold != without ^ 1):
        if fold != without and wanted > 0:
            yield fold
            wanted -= sizes[fold]


@kernel
def _digest(symbols: Symbols, codes: Array, starts: Array, digests: Array) -> None:
    for document in range(len(digests)):
        digest = np.uint64(BLANK)
        for position in range(starts[document], starts[document + 1]):
            code = codes[symbols[position]]
            if code:
                digest = (digest + code) * np.uint64(0x9E3779B97F4A7C15)
                digest ^= digest >> np.uint64(29)
        digests[document] = digest
