"""The user's list of words to keep whole, as a trie over folded code points."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Ints, Symbols
from kugiri.corpus.corpus import DOCUMENT_END, Corpus
from kugiri.corpus.search_copy import SearchCopy
from kugiri.jit import inline, kernel
from kugiri.structures.pair_table import COUNT, VALUE, PairTable, claim, find, pair_table

WordTrie = PairTable
"""From a node and a code point to the next node, and whether a word ends there. The root is node 0."""


def listed_trie(words: Sequence[str]) -> WordTrie:
    copy = SearchCopy.of(Corpus.from_texts(words), fold_case=False)
    trie = pair_table(len(copy.symbols))
    _add_words(copy.alphabet[copy.symbols], copy.starts, trie)
    return trie


@kernel
def _add_words(code_points: Ints, starts: Ints, trie: WordTrie) -> None:
    nodes = 0
    for word in range(len(starts) - 1):
        node = np.int32(0)
        for position in range(starts[word], starts[word + 1] - 1):
            row = claim(trie, int(node), code_points[position])
            if trie[row, COUNT] == 0:
                nodes += 1
                trie[row, COUNT] = nodes
            node = trie[row, COUNT]
            trie[row, VALUE] |= position == starts[word + 1] - 2


@inline
def longest_listed(trie: WordTrie, text: Symbols, alphabet: Ints, start: int, ends: Ints) -> int:
    """Return which of the ascending `ends` is the last at which a word from `start` ends, or -1."""
    found, node, position = -1, np.int32(0), start
    for number, end in enumerate(ends):
        whole = False
        while position < end:
            row = find(trie, int(node), alphabet[text[position]])
            node, whole, position = trie[row, COUNT], trie[row, VALUE] != 0, position + 1
            if node == 0 or text[position - 1] == DOCUMENT_END:
                return found
        found = number if whole else found
    return found
