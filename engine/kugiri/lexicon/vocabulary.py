"""The distinct words of a layer, with their counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.columns import label_column, shortened, symbol_keys
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import tag_column, tagged
from kugiri.jit import kernel
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans
from kugiri.structures.suffix_search import count_spans
from kugiri.table import Column, Table, number_column
from kugiri.threads import over_blocks


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words are equal when their search copies are. The rows of the table are word numbers."""

    tokens: Hits
    words: Ints
    """The word number of each token."""
    examples: Ints
    """For each word, a token in its usual spelling."""
    counts: Ints
    documents: Ints
    substring_counts: Ints
    usual: Mapping[str, Labels]
    """Each word's commonest `class` and `lemma`, where the layer has them."""

    @classmethod
    def of(cls, index: Index, layer: Layer, selected: Mask, monitor: Monitor) -> Self:
        sources = _usual_sources(layer)
        layer = layer.within(index.corpus, selected)
        surface, text = layer.surface, index.copy.symbols
        stored_starts, stored_ends = layer.starts[surface], layer.ends[surface]
        spellings, spelt_first = number_spans(index.corpus.symbols, stored_starts, stored_ends, monitor.part(0, 0.6))
        tokens = Hits.of_spans(index, stored_starts, stored_ends)
        word_of, firsts = number_spans(text, tokens.starts[spelt_first], tokens.ends[spelt_first], monitor)
        words = word_of[spellings]

        examples = np.empty(len(firsts), np.int32)
        rarest_first = np.argsort(np.bincount(spellings), kind="stable")
        examples[word_of[rarest_first]] = spelt_first[rarest_first]
        counts, documents = np.zeros_like(examples), np.zeros_like(examples)
        _count(words, tokens.documents, np.full_like(examples, -1), counts, documents)

        suffixes = index.within(index.suffixes, selected, monitor.part(0.6, 0.7))
        starts, ends = tokens.starts[examples], tokens.ends[examples]
        as_substrings = over_blocks(
            lambda start, stop: count_spans(text, suffixes, starts[start:stop], ends[start:stop]),
            len(examples),
            monitor.part(0.7, 1),
            size=1 << 14,
        )
        usual = {name: _commonest(words, layer.columns[source].take(surface)) for name, source in sources.items()}
        return cls(tokens, words, examples, counts, documents, np.concatenate([counts[:0], *as_substrings]), usual)

    def __len__(self) -> int:
        return len(self.counts)

    def table(self) -> Table:
        """Return `word count documents as_substring length`, commonest first, and any `class` and `lemma`."""
        index = self.tokens.index
        starts, ends = self.tokens.starts[self.examples], self.tokens.ends[self.examples]
        substring_help = _("How often the same characters occur, whether or not they were cut as this word.")
        columns = [
            Column(
                "word",
                _("Word"),
                lambda rows: shortened(index.corpus, index.copy.stored(starts[rows]), index.copy.stored(ends[rows])),
                symbol_keys(index.copy.symbols, lambda rows: (starts[rows], ends[rows])),
                lambda rows, text: index.spans_containing(text, starts[rows], ends[rows]),
            ),
            number_column("count", _("Count"), self.counts, _("Occurrences as a word.")),
            number_column("documents", _("Documents"), self.documents, _("Documents that hold the word.")),
            number_column("as_substring", _("As substring"), self.substring_counts, substring_help),
            number_column("length", _("Length"), ends - starts, _("Characters.")),
        ]
        titles = {"class": _("Class"), "lemma": _("Lemma")}
        columns += [label_column(name, titles[name], labels) for name, labels in self.usual.items()]
        return Table.of(columns, len(self)).sorted_by("count", descending=True)

    def text(self, word: int) -> str:
        document, start, end = self.tokens.place(self.examples[word])
        origin = self.tokens.index.corpus.starts[document]
        return self.tokens.index.corpus.extract(origin + start, origin + end)

    def hits(self, word: int) -> Hits:
        chosen = np.flatnonzero(self.words == word)
        return Hits(self.tokens.index, self.tokens.starts[chosen], self.tokens.ends[chosen])


def _usual_sources(layer: Layer) -> dict[str, str]:
    """Return the layer's column behind each of the vocabulary's."""
    sources = {"class": tags} if (tags := tag_column(layer)) else {}
    has_lemmas = "lemma" in layer.columns and tagged(layer.columns["lemma"]).any()
    return sources | {"lemma": "lemma"} if has_lemmas else sources


def _commonest(words: Ints, labels: Labels) -> Labels:
    pairs, counts = np.unique(words.astype(np.int64) << 32 | labels.codes, return_counts=True)
    pairs = pairs[np.lexsort([-counts, pairs >> 32])]
    firsts = np.diff(pairs >> 32, prepend=-1) > 0
    return Labels(labels.values, (pairs[firsts] & 0xFFFFFFFF).astype(np.int32))


@kernel
def _count(words: Ints, in_documents: Ints, last_documents: Ints, counts: Ints, documents: Ints) -> None:
    for token, word in enumerate(words):
        counts[word] += 1
        documents[word] += last_documents[word] != in_documents[token]
        last_documents[word] = in_documents[token]
