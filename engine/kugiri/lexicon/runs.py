"""What a word list has a row for: the words of a vocabulary, or its runs of so many words."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.capacity import require_memory
from kugiri.corpus.hits import Hits
from kugiri.learning.tally import Stretches, tally
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.key_table import gathered, number_keys
from kugiri.table import Column, SortKey, Table, number_column

_BYTES_A_TOKEN = 120
"""If nearly every run is new, as long ones are."""


@dataclass(frozen=True, eq=False)
class Runs:
    """The distinct n-grams of one length. A place is an occurrence of any of them, in text order."""

    vocabulary: Vocabulary
    length: int
    items: Ints
    """The run at each place."""
    document_bounds: Ints
    """The first place of each document of the corpus, then the number of places."""
    examples: Ints
    """The first token of one occurrence of each run."""
    counts: Ints
    documents: Ints

    @classmethod
    def of_words(cls, words: Vocabulary) -> Self:
        return cls(words, 1, words.words, words.document_bounds, words.examples, words.counts, words.documents)

    @classmethod
    def of(cls, vocabulary: Vocabulary, length: int, sentences: Ints, monitor: Monitor) -> Self:
        """`sentences` has the tokens that no run reaches across, the number of tokens included."""
        require_memory(_BYTES_A_TOKEN * len(vocabulary.words), _("Counting n-grams"))
        starts = np.flatnonzero(_may_start(length, sentences)).astype(np.int32)
        items, firsts = _numbered(vocabulary, starts, length, monitor.part(0, 0.8))
        bounds = np.searchsorted(starts, vocabulary.document_bounds).astype(np.int32)
        counts, documents, _places = tally(items, Stretches.between(bounds), len(firsts), monitor.part(0.8, 1))
        return cls(vocabulary, length, items, bounds, starts[firsts], counts, documents)

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def ranked(self) -> Ints:
        """The runs, commonest first."""
        return np.argsort(-self.counts, kind="stable").astype(np.int32)

    @cached_property
    def members(self) -> list[Ints]:
        """The first word of each run, the second, and so on."""
        return [self.vocabulary.words[self.examples + offset] for offset in range(self.length)]

    @cached_property
    def characters(self) -> Ints:
        """The length of each run, without the spaces between its words."""
        starts, ends = self.vocabulary.spans
        return sum(map((ends - starts).take, self.members), np.zeros(len(self), np.int32))

    def words(self, run: int) -> list[str]:
        return self.vocabulary.texts([member[run] for member in self.members])

    def columns(self) -> list[Column]:
        """Return a vocabulary's columns, or `word count documents length` for runs of several words."""
        if self.length == 1:
            return self.vocabulary.columns()
        return [
            self._text_column(),
            number_column("count", _("Count"), self.counts, _("Occurrences, overlapping ones included.")),
            number_column("documents", _("Documents"), self.documents, _("Documents that hold the run.")),
            number_column("length", _("Length"), self.characters, _("Characters.")),
        ]

    def _text_column(self) -> Column:
        word, members = self.vocabulary.word_column(), self.members
        every = np.arange(len(self.vocabulary), dtype=np.int32)

        def cells(between: str, rows: Ints) -> list[str]:
            spelt = [word.cells(member[rows]) for member in members]
            return [between.join(map(str, run)) for run in zip(*spelt, strict=True)]

        def key(member: Ints) -> SortKey:
            return lambda rows: self._word_ranks[member[rows]]

        def contains(rows: Ints, text: str) -> Mask:
            """Text with spaces in it is looked for in neighbouring words, one piece in each."""
            assert word.contains
            pieces = [word.contains(every, piece) for piece in text.split()]
            found = np.zeros(len(rows), bool)
            for first in range(self.length - len(pieces) + 1):
                found |= np.all([holds[members[place][rows]] for place, holds in enumerate(pieces, first)], axis=0)
            return found

        keys, shown = [key(member) for member in members], partial(cells, " | ")  # A space is lost among kanji.
        return Column("word", _("Words"), partial(cells, " "), keys, contains, preview=shown)

    @cached_property
    def _word_ranks(self) -> Array:
        in_order = Table.of([self.vocabulary.word_column()], len(self.vocabulary)).sorted_by("word")
        return np.argsort(in_order.rows)


def run_hits(vocabulary: Vocabulary, words: Ints, sentences: Ints) -> Hits:
    """Return the places where these words follow one another in a sentence."""
    starts = np.flatnonzero((vocabulary.words == words[0]) & _may_start(len(words), sentences))
    for offset in range(1, len(words)):
        starts = starts[vocabulary.words[starts + offset] == words[offset]]
    tokens = vocabulary.tokens
    return Hits(tokens.index, tokens.starts[starts], tokens.ends[starts + len(words) - 1])


def _numbered(vocabulary: Vocabulary, starts: Ints, length: int, monitor: Monitor) -> tuple[Ints, Ints]:
    """Number the runs that begin at some tokens: by their first two words, then by that number and the third..."""

    def keys(heads: Ints, offset: int, first: int, stop: int) -> Array:
        return heads[first:stop].astype(np.int64) << 32 | vocabulary.words[offset:].take(starts[first:stop])

    numbers = firsts = gathered(vocabulary.words, starts, Monitor())
    for offset in range(1, length):
        step = monitor.part((offset - 1) / (length - 1), offset / (length - 1))
        numbers, firsts = number_keys(partial(keys, numbers, offset), len(starts), step)
    return numbers, firsts


def _may_start(length: int, sentences: Ints) -> Mask:
    may = np.ones(sentences[-1], bool)
    for back in range(1, length):
        may[sentences[sentences >= back] - back] = False
    return may
