"""What the classes of a layer hold, and how they follow one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.classes.words import spellings
from kugiri.corpus.columns import LONGEST_SHOWN, label_column
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.tag_scores import tags_of
from kugiri.labels import Labels
from kugiri.learning.sequences import Sequences
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans
from kugiri.table import Table, number_column, text_column

TYPICAL_WORDS = 10


class Members(NamedTuple):
    """Each word with each class that it has: by class, and then the most typical first."""

    classes: Array
    words: Array
    counts: Array
    shares: Floats
    """How much of the word is in the class."""


@dataclass(frozen=True, eq=False)
class ClassSummary:
    """The classes in the selected documents. A class is addressed by its place in `names`.

    Words are equal when their search copies are. The words with no tag make a class with an empty name.
    """

    layer: Layer
    names: Sequence[str]
    """Commonest in the whole layer first, so that a filter changes no class's place."""
    classes: Ints
    """The class of each token."""
    words: Labels
    """The word of each token, in its usual spelling."""
    members: Members

    @classmethod
    def of(
        cls, corpus: Corpus, layer: Layer, selected: Mask, monitor: Monitor, *, column: str = "", fold_case: bool = True
    ) -> Self:
        tags = tags_of(layer, column)
        frequencies = np.bincount(tags.codes)
        order = np.argsort(-frequencies, kind="stable")
        names = [tags.values[code] for code in order[: np.count_nonzero(frequencies)]]
        kept = {name: labels for name, labels in layer.columns.items() if name == "form"}
        ranked = Labels(names, np.argsort(order).astype(np.int32)[tags.codes])
        layer = Layer(layer.starts, layer.ends, layer.sentences, kept | {"": ranked}).within(corpus, selected)
        classes, words = layer.columns[""].codes, _folded_words(corpus, layer, fold_case, monitor)
        return cls(layer, names, classes, words, _members(classes, words.codes))

    def table(self) -> Table:
        """Return `class count types share typical`. Its rows are class numbers."""
        count = len(self.names)
        tokens, firsts = np.bincount(self.classes, minlength=count), self._firsts()
        types = np.diff(firsts)
        typical = [" ".join(self.typical(number)) for number in range(count)]
        columns = [
            label_column("class", _("Class"), Labels(self.names, np.arange(count, dtype=np.int32))),
            number_column("count", _("Count"), tokens, _("Occurrences of words in this class.")),
            number_column("types", _("Different words"), types, _("Different words in this class.")),
            number_column("share", _("Share"), tokens / max(len(self.classes), 1), _("The class's part of all words.")),
            text_column("typical", _("Typical words"), typical, _("Words that are frequent and mostly in this class.")),
        ]
        return Table.of(columns, count)

    def typical(self, number: int, count: int = TYPICAL_WORDS) -> list[str]:
        return [self.words.values[word] for word in self.members.words[self._rows(number)[:count]]]

    def words_table(self, number: int | None = None) -> Table:
        """Return `class word count share` for one class or all, the most typical first. Its rows index `members`."""
        classes, words, counts, shares = self.members
        columns = [
            label_column("class", _("Class"), Labels(self.names, classes)),
            text_column("word", _("Word"), Labels(self.words.values, words).strings()),
            number_column("count", _("Count"), counts, _("Occurrences of the word in this class.")),
            number_column("share", _("Share"), shares, _("How much of the word is in this class.")),
        ]
        return Table.of(columns, len(words)) if number is None else Table(columns, self._rows(number))

    def transitions(self) -> Array:
        """Return how often each class (column) follows each (row). The last of both is the edge of a sentence."""
        return Sequences(self.classes, self.layer.sentences).pair_counts(len(self.names))

    def spans(self, number: int) -> tuple[Ints, Ints]:
        """Return the stored starts and ends of a class's tokens."""
        return self._spans(self.classes == number)

    def member_spans(self, row: int) -> tuple[Ints, Ints]:
        """Return the spans behind a row of `words_table`."""
        return self._spans((self.classes == self.members.classes[row]) & (self.words.codes == self.members.words[row]))

    def transition_spans(self, before: int, after: int) -> tuple[Ints, Ints]:
        """Return the spans behind a cell of `transitions`: pairs of words, or single ones at a sentence's edge."""
        edge = len(self.names)
        padded, places = Sequences(self.classes, self.layer.sentences).padded(edge)
        if before == edge:
            return self._spans((padded[places - 1] == edge) & (self.classes == after))
        firsts = np.flatnonzero((self.classes == before) & (padded[places + 1] == after))
        return self.layer.starts[firsts], self.layer.ends[firsts + (after != edge)]

    def _spans(self, tokens: Mask) -> tuple[Ints, Ints]:
        return self.layer.starts[tokens], self.layer.ends[tokens]

    def _firsts(self) -> Array:
        return np.searchsorted(self.members.classes, np.arange(len(self.names) + 1))

    def _rows(self, number: int) -> Ints:
        return np.arange(*self._firsts()[number : number + 2], dtype=np.int32)


def _folded_words(corpus: Corpus, layer: Layer, fold_case: bool, monitor: Monitor) -> Labels:
    if not len(layer):
        return Labels.of([])
    numbers, strings = spellings(corpus, layer, monitor.part(0, 0.8))
    copy = SearchCopy.of(Corpus.from_texts(strings), fold_case=fold_case)
    word_of, usual = number_spans(copy.symbols, copy.starts[:-1], copy.starts[1:], monitor.part(0.8, 1))
    rarest_first = np.argsort(np.bincount(numbers, minlength=len(strings)), kind="stable")
    usual[word_of[rarest_first]] = rarest_first
    return Labels([_shortened(strings[number]) for number in usual.tolist()], word_of[numbers])


def _shortened(word: str) -> str:
    if len(word) <= LONGEST_SHOWN:
        return word
    return _("{start}… ({length} characters)").format(start=word[:LONGEST_SHOWN], length=len(word))


def _members(classes: Ints, words: Ints) -> Members:
    pairs, counts = np.unique(classes.astype(np.int64) << 32 | words, return_counts=True)
    in_classes, of_words = pairs >> 32, pairs & 0xFFFFFFFF
    shares = counts / np.bincount(words)[of_words]
    order = np.lexsort([-counts * shares, in_classes])
    return Members(in_classes[order], of_words[order], counts[order], shares[order])
