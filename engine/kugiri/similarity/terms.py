"""What a document's vector has a column for: strings of characters, or a layer's words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
import regex

from kugiri.arrays import Array, Ints
from kugiri.capacity import require_memory
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.search_copy import SearchCopy, folded
from kugiri.lexicon.completions import Completions
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.similarity.counting import BYTES_AN_ENTRY, Counted, counted, inverted, rarest_first
from kugiri.similarity.grams import Cutter, Grams
from kugiri.structures.key_table import gathered, number_keys
from kugiri.structures.sparse import SparseRows
from kugiri.structures.sparse_transposing import row_blocks
from kugiri.threads import in_parallel

_SAMPLES = 64


class Tokens(NamedTuple):
    """A text's terms in order, with offsets in it as it is stored."""

    columns: Array
    """A term that the corpus lacks has a negative number of its own."""
    starts: Array
    ends: Array


class Terms(Protocol):
    def of_document(self, document: int) -> Tokens: ...

    def of_text(self, text: str) -> Tokens: ...


@dataclass(frozen=True, eq=False)
class GramTerms:
    cutter: Cutter
    keys: Array
    """Ascending."""
    columns: Ints
    """The column of each key."""

    @classmethod
    def counting(cls, cutter: Cutter, monitor: Monitor) -> tuple[Self, SparseRows]:
        """Return the terms, and each one's documents and counts."""
        starts = cutter.copy.starts

        def count(piece: tuple[int, int]) -> tuple[Counted, Array]:
            grams = cutter.grams(*piece)
            terms, firsts = number_keys(lambda start, stop: grams.keys[start:stop], len(grams.keys), Monitor())
            bounds = np.searchsorted(grams.starts, starts[piece[0] : piece[1] + 1])
            return counted(terms, bounds, len(firsts)), grams.keys[firsts]

        if starts[-1] > 1 << 23:
            sampled = np.linspace(0, len(starts) - 2, _SAMPLES).astype(int)
            entries = sum(len(count((document, document + 1))[0].terms) for document in sampled)
            require_memory(BYTES_AN_ENTRY * entries / np.diff(starts)[sampled].sum() * starts[-1], _("Weighing terms"))
        results = in_parallel(count, row_blocks(starts), monitor.part(0, 0.45))
        parts, met = [part for part, _keys in results], np.concatenate([np.empty(0, int), *(k for _p, k in results)])
        del results
        numbers, firsts = number_keys(lambda start, stop: met[start:stop], len(met), monitor.part(0.45, 0.6))
        keys, documents = met[firsts], np.zeros(len(firsts), np.int32)
        shared = np.split(numbers, np.cumsum([len(part.documents) for part in parts], dtype=int))
        for number in range(len(parts)):
            monitor.check()
            documents[shared[number]] += parts[number].documents
        columns, order = rarest_first(documents), np.argsort(keys)
        placed = in_parallel(lambda own: gathered(columns, own, Monitor()), shared, monitor.part(0.6, 0.65))
        return cls(cutter, keys[order], columns[order]), inverted(parts, placed, len(keys), monitor.part(0.65, 1))

    def of_document(self, document: int) -> Tokens:
        return self._tokens(self.cutter, document)

    def of_text(self, text: str) -> Tokens:
        return self._tokens(Cutter(SearchCopy.of(Corpus.from_texts([text]), fold_case=self.cutter.copy.fold_case)), 0)

    def _tokens(self, cutter: Cutter, document: int) -> Tokens:
        copy, grams = cutter.copy, cutter.grams(document, document + 1)
        origin = copy.stored(copy.starts[document : document + 1])
        return Tokens(self._columns_of(grams), copy.stored(grams.starts) - origin, copy.stored(grams.ends) - origin)

    def _columns_of(self, grams: Grams) -> Array:
        unseen = grams.keys | -1 << 63
        if not len(self.keys):
            return unseen
        places = np.searchsorted(self.keys, grams.keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == grams.keys, self.columns[places], unseen)


@dataclass(frozen=True, eq=False)
class WordTerms:
    words: Vocabulary
    columns: Ints
    """The column of each word."""

    @classmethod
    def counting(cls, words: Vocabulary, monitor: Monitor) -> tuple[Self, SparseRows]:
        require_memory(BYTES_AN_ENTRY * int(words.documents.sum()), _("Weighing terms"))
        bounds, columns = words.document_bounds, rarest_first(words.documents)

        def count(piece: tuple[int, int]) -> Counted:
            return counted(words.words, bounds[piece[0] : piece[1] + 1], len(words))._replace(documents=columns)

        parts = in_parallel(count, row_blocks(bounds), monitor.part(0, 0.4))
        return cls(words, columns), inverted(parts, [columns] * len(parts), len(words), monitor.part(0.4, 1))

    def of_document(self, document: int) -> Tokens:
        tokens, own = self.words.tokens, slice(*self.words.document_bounds[document : document + 2])
        index = tokens.index
        spans = (index.copy.stored(edge[own]) - index.corpus.starts[document] for edge in (tokens.starts, tokens.ends))
        return Tokens(self.columns[self.words.words[own]], *spans)

    def of_text(self, text: str) -> Tokens:
        """Take the longest known word at each place. None may end inside a word of a script that has capitals."""
        copy = SearchCopy.of(Corpus.from_texts([text]), fold_case=self.words.tokens.index.copy.fold_case)
        text, found, start = folded(text, fold_case=copy.fold_case), [], 0
        inside = {place.start() for place in regex.finditer(r"(?<=\p{Cased})(?=\p{Cased})", text)}
        while start < len(text):
            known = [] if start in inside else self._known.beginning(text, start)
            word, end = next(((word, end) for word, end in reversed(known) if end not in inside), (None, start + 1))
            if word is not None:
                found.append((self.columns[word], start, end))
            start = end
        columns, starts, ends = np.array(found, np.int32).reshape(-1, 3).T
        return Tokens(columns, copy.stored(starts), copy.stored(ends))

    @cached_property
    def _known(self) -> Completions:
        return Completions.of(self.words, (), self.words.tokens.index.copy.fold_case, Monitor())
