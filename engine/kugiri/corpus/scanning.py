"""Finds a string by reading the stored text, a block at a time. It beats a compact index for the commonest strings."""

import itertools

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.paging import release
from kugiri.corpus.search_copy import Offsets, SearchCopy
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_BLOCK = 1 << 22


def scanned(corpus: Corpus, offsets: Offsets, text: str, fold_case: bool, monitor: Monitor) -> Ints:
    """Return the string's positions in the corpus's search copy, which has these offsets."""

    def scan(block: tuple[int, int]) -> Ints:
        first, stop = block
        starts = corpus.starts[first : stop + 1]
        part = Corpus(
            corpus.alphabet, corpus.symbols[starts[0] : starts[-1]], starts - starts[0], corpus.ids[first:stop], {}
        )
        copy = SearchCopy.of(part, fold_case=fold_case)
        if not (pattern := copy.encode(text)):
            return starts[:0]
        found = np.flatnonzero(copy.symbols == pattern[0])
        for offset, symbol in enumerate(pattern[1:], 1):
            found = found[copy.symbols[found + offset] == symbol]
        return (found + offsets.starts[first]).astype(np.int32)

    cuts = np.searchsorted(corpus.starts, [*range(0, len(corpus.symbols), _BLOCK), len(corpus.symbols)])
    found = in_parallel(scan, list(itertools.pairwise(dict.fromkeys(cuts.tolist()))), monitor)
    release(corpus.symbols)
    return np.concatenate(found)
