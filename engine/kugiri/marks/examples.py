"""What a labeller learns from, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kugiri.arrays import Floats, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.model import Model


class Text(NamedTuple):
    corpus: Corpus
    words: Layer


@dataclass(frozen=True, eq=False)
class Marked:
    """The sentences of `words` as examples. Of spans that overlap, the first and outermost counts.

    A span with the empty label says that nothing is marked there.
    """

    corpus: Corpus
    words: Layer
    spans: Spans
    complete: Mask | None = None
    """Which sentences have all their marks; by default, all. In the others, nothing is known outside the spans."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    """What a labeller may use beside the spelling of the words. Its model keeps all it needs of them but `columns`."""

    columns: Sequence[str] = ()
    """Of the layer, such as a part of speech or a learned class. Whatever is marked must have them too."""
    vectors: tuple[Sequence[str], Floats] | None = None
    """Words, the commonest first, and a row for each."""
    word_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """An entry may be several words long."""
    earlier: Model | None = None
    """A labeller or a tagger that runs first."""
    text: Text | None = None
    """More to learn word classes from, such as all that is to be marked."""


@dataclass(frozen=True, eq=False)
class Marking:
    spans: Spans
    """The confidence of each is its marginal probability. A tagger gives a span for each word."""
    tags: Labels
    """One a word: a labeller's in IOB2, or a tagger's own."""
    doubts: Floats
    """For each sentence, the chance that its least likely tag is wrong."""
