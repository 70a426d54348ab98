"""The words that begin with what has been typed, from a vocabulary and from lists of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.search_copy import SearchCopy, folded
from kugiri.lexicon.spellings import ABSENT
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.louds import Trie
from kugiri.structures.louds_keys import Keys
from kugiri.table import Table, number_column, text_column

_LONGEST = 200


@dataclass(frozen=True, eq=False)
class Completions:
    """The keys of the trie are folded as a search is."""

    trie: Trie
    vocabulary: Vocabulary | None
    listed: Sequence[str]
    sources: Array
    """For each key, its word in the vocabulary, or the complement of its place among the listed words."""
    counts: Array
    fold_case: bool

    @classmethod
    def of(cls, vocabulary: Vocabulary | None, listed: Sequence[str], fold_case: bool, monitor: Monitor) -> Self:
        copy, sources = SearchCopy.of(Corpus.from_texts(listed), fold_case=fold_case), ~np.arange(len(listed))
        parts, counts = [_spelt(copy, copy.starts[:-1], copy.starts[1:] - 1)], np.zeros_like(sources)
        if vocabulary is not None:
            starts, ends = vocabulary.spellings.form_starts, vocabulary.spellings.form_ends
            forms = np.flatnonzero((vocabulary.form_words != ABSENT) & (ends - starts <= _LONGEST))
            parts.append(_spelt(vocabulary.tokens.index.copy, starts[forms], ends[forms]))
            words = vocabulary.form_words[forms]
            sources, counts = np.append(sources, words), np.append(counts, vocabulary.counts[words])
        code_points, lengths = map(np.concatenate, zip(*parts, strict=True))
        trie, ids = Trie.numbering(Keys(code_points, np.append(0, np.cumsum(lengths))), monitor)
        chosen = np.empty(len(trie), np.int32)
        chosen[ids] = np.arange(len(ids))  # The vocabulary comes last, so it prevails.
        return cls(trie, vocabulary, listed, sources[chosen], counts[chosen], fold_case)

    def __call__(self, prefix: str, top: int = 10) -> Table:
        """Return `word count`, commonest first. A listed word that the vocabulary lacks has the count 0."""
        ids = self.trie.completions(folded(prefix, fold_case=self.fold_case), self.counts, top or None)
        sources = self.sources[ids]
        spelt = iter(() if self.vocabulary is None else self.vocabulary.texts(sources[sources >= 0]))
        words = [next(spelt) if source >= 0 else self.listed[~source] for source in sources.tolist()]
        columns = [text_column("word", _("Word"), words), number_column("count", _("Count"), self.counts[ids])]
        return Table.of(columns, len(ids))

    def beginning(self, text: str, start: int) -> list[tuple[int, int]]:
        """Return the source and the end of each key that begins at a place in a folded text, shortest first."""
        ids = self.trie.prefixes_of(text[start : start + self.trie.longest])
        return list(zip(self.sources[ids].tolist(), (start + len(key) for key in self.trie.keys(ids)), strict=True))


def _spelt(copy: SearchCopy, starts: Array, ends: Array) -> tuple[Array, Array]:
    return copy.alphabet[copy.symbols[ranges(starts, ends)]], ends - starts
