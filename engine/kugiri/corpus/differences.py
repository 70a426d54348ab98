"""Where two layers cut the same text differently."""

import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Ints, ranges
from kugiri.corpus.columns import LONGEST_SHOWN, shortened
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.sample_settings import Share
from kugiri.corpus.tag_scores import same_words
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans
from kugiri.table import Table, number_column, text_column

_Spans = tuple[Ints, Ints]


@dataclass(frozen=True, eq=False)
class Differences:
    """The stretches of text between two shared boundaries that the layers cut differently, in text order.

    Stretches with the same text and the same cuts are of one kind. Text that only one layer covers has none.
    """

    corpus: Corpus
    starts: Ints
    ends: Ints
    kinds: Ints
    first: list[str]
    """Each kind as the first layer cuts it."""
    second: list[str]
    share: Share | None = None
    """If only a sample was compared."""

    @classmethod
    def of(cls, corpus: Corpus, first: Layer, second: Layer, monitor: Monitor) -> Self:
        own = _unshared(first, second)
        monitor.progress(0.3)
        starts, ends = _stretches(*own)
        kinds, examples = _kinds(corpus, (starts, ends), own, monitor.part(0.5, 0.8))
        as_first, as_second = (_as_cut(corpus, words, starts[examples], ends[examples]) for words in own)
        return cls(corpus, starts, ends, kinds, as_first, as_second)

    def __len__(self) -> int:
        return len(self.starts)

    def table(self) -> Table:
        """Return `first second count documents`, commonest first. Its rows are kinds."""
        in_documents = np.unique(self.kinds.astype(np.int64) << 32 | self.corpus.documents_at(self.starts)) >> 32
        columns = [
            text_column("first", _("First layer"), self.first),
            text_column("second", _("Second layer"), self.second),
            number_column("count", _("Count"), np.bincount(self.kinds), _("Places where the layers differ so.")),
            number_column("documents", _("Documents"), np.bincount(in_documents)),
        ]
        return Table.of(columns, len(self.first)).sorted_by("count", descending=True)

    def spans_cut_as(self, first: str, second: str) -> _Spans:
        """Return the stretches behind a row of the table."""
        wanted = np.array([cuts == (first, second) for cuts in zip(self.first, self.second, strict=True)], bool)
        return self.starts[wanted[self.kinds]], self.ends[wanted[self.kinds]]


def _unshared(first: Layer, second: Layer) -> list[_Spans]:
    """Return each layer's words that the other lacks."""
    own = []
    for layer, shared in zip((first, second), same_words(first, second), strict=True):
        keep = layer.surface
        keep[shared] = False
        own.append((layer.starts[keep], layer.ends[keep]))
    return own


def _stretches(first: _Spans, second: _Spans) -> _Spans:
    """Merge the words that overlap. One that overlaps none lies where the other layer has no words."""
    starts, ends = np.append(first[0], second[0]), np.append(first[1], second[1])
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    opens = np.flatnonzero(starts >= np.append(0, reach)[:-1])
    closes = np.append(opens, len(starts))[1:] - 1
    return starts[opens[closes > opens]], reach[closes[closes > opens]]


def _kinds(corpus: Corpus, stretches: _Spans, own: list[_Spans], monitor: Monitor) -> tuple[Ints, Ints]:
    """Number the stretches by their characters, each with four bits for the words that begin and end at it."""
    edges = np.zeros(len(corpus.symbols), np.uint8)
    for layer, (starts, ends) in enumerate(own):
        edges[starts] |= 1 << 2 * layer
        edges[ends - 1] |= 2 << 2 * layer
    positions = ranges(*stretches)
    bounds = np.append(0, np.cumsum(stretches[1] - stretches[0])).astype(np.int32)
    marked = corpus.symbols[positions].astype(np.int32) << 4 | edges[positions]
    return number_spans(marked, bounds[:-1], bounds[1:], monitor)


def _as_cut(corpus: Corpus, words: _Spans, starts: Ints, ends: Ints) -> list[str]:
    firsts, stops = words[0].searchsorted(starts), words[0].searchsorted(ends)
    counts = np.minimum(stops - firsts, LONGEST_SHOWN)
    tokens = ranges(firsts, firsts + counts)
    texts = iter(shortened(corpus, words[0][tokens], words[1][tokens]))
    more = (stops - firsts > counts).tolist()
    return [
        " | ".join(itertools.islice(texts, count)) + "…" * cut_short
        for count, cut_short in zip(counts.tolist(), more, strict=True)
    ]
