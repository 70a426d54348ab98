"""An annotation of a corpus as arrays, whether learned, imported or corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct, ranges
from kugiri.corpus.corpus import DOCUMENT_END, Corpus
from kugiri.labels import Labels

WHITE_SPACE = r"[\s\x1c-\x1f]"
"""What `str.split` splits at."""


@dataclass(frozen=True, eq=False)
class Layer:
    """Tokens in text order, as half-open spans of corpus positions. It may cover only part of the corpus.

    The words of a multiword token share its span. No sentence is empty or crosses a document.
    """

    starts: Ints
    ends: Ints
    sentences: Ints
    """The first token of each sentence, then the number of tokens."""
    columns: Mapping[str, Labels] = field(default_factory=dict)
    """One label a token: class, lemma, head and so on."""
    sentence_columns: Mapping[str, Labels] = field(default_factory=dict)
    """One label a sentence, such as its comments in a CoNLL-U file."""

    @classmethod
    def by_line(cls, corpus: Corpus, starts: Ints, ends: Ints) -> Self:
        """Return the layer of these tokens in which each line is a sentence."""
        firsts = np.searchsorted(starts, line_ends(corpus))
        return cls(starts, ends, distinct(np.append(firsts, 0)).astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Layer"]) -> Self:
        """Return one layer from parts that follow one another in the text. A column that a part lacks is empty."""
        tokens = [len(part) for part in parts]
        before = np.cumsum([0, *tokens])
        firsts = [part.sentences[:-1] + offset for part, offset in zip(parts, before, strict=False)]
        return cls(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([*firsts, before[-1:]]).astype(np.int32),
            joined_columns([part.columns for part in parts], tokens),
            joined_columns([part.sentence_columns for part in parts], [part.sentence_count for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def sentence_count(self) -> int:
        return len(self.sentences) - 1

    @property
    def sentence_spans(self) -> tuple[Ints, Ints]:
        return self.starts[self.sentences[:-1]], self.ends[self.sentences[1:] - 1]

    @property
    def surface(self) -> Mask:
        """Which tokens stand for a piece of the text: the first of those that share a span, unless it is empty."""
        keep = self.ends > self.starts
        spanning = np.flatnonzero(keep)
        keep[spanning[1:]] = np.diff(self.starts[spanning]) > 0
        return keep

    def between(self, start: int, end: int) -> slice:
        """Return the tokens that begin within a range of positions."""
        first, stop = np.searchsorted(self.starts, np.array([start, end], np.int32)).tolist()
        return slice(first, stop)

    def shifted(self, by: int | Ints) -> Self:
        return replace(self, starts=(self.starts + by).astype(np.int32), ends=(self.ends + by).astype(np.int32))

    def take_sentences(self, chosen: Array) -> "Layer":
        """Return the layer of the sentences with these numbers, in the order given."""
        firsts, stops = self.sentences[chosen], self.sentences[chosen + 1]
        tokens = ranges(firsts, stops)
        return Layer(
            self.starts[tokens],
            self.ends[tokens],
            np.append(0, np.cumsum(stops - firsts)).astype(np.int32),
            {name: labels.take(tokens) for name, labels in self.columns.items()},
            {name: labels.take(chosen) for name, labels in self.sentence_columns.items()},
        )

    def within(self, corpus: Corpus, selected: Mask) -> "Layer":
        """Return the part of the layer that lies in the selected documents."""
        if selected.all():
            return self
        return self.take_sentences(np.flatnonzero(selected[corpus.documents_at(self.sentence_spans[0])]))


def line_ends(corpus: Corpus) -> Array:
    """Return the position of every line feed and document end."""
    line_feed = np.searchsorted(corpus.alphabet[1:], ord("\n")) + 1
    found = [np.empty(0, np.int64)]
    for start in range(0, len(corpus.symbols), 1 << 20):
        block = corpus.symbols[start : start + (1 << 20)]
        found.append(np.flatnonzero((block == DOCUMENT_END) | (block == int(line_feed))) + start)
    return np.concatenate(found)


def joined_columns(parts: Sequence[Mapping[str, Labels]], lengths: Sequence[int]) -> dict[str, Labels]:
    """Stack tables of labels with the given numbers of rows. A column that a part lacks is empty there."""
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: Labels.joined(
            part[name] if name in part else Labels.repeated("", length)
            for part, length in zip(parts, lengths, strict=True)
        )
        for name in names
    }
