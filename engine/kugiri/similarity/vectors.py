"""Documents as tf-idf vectors, and what a text has in common with each."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, distinct
from kugiri.corpus.corpus import Corpus
from kugiri.monitor import Monitor
from kugiri.similarity.counting import rarity, unseen_rarity, weigh
from kugiri.similarity.terms import Terms, Tokens
from kugiri.structures.sparse import SparseRows
from kugiri.structures.sparse_products import SparseMatrix

_LONGEST_STRING = 20


class Query(NamedTuple):
    text: str
    tokens: Tokens
    vector: SparseRows


class Shared(NamedTuple):
    """Stretches of a text, in order, whose terms another text has too."""

    starts: Array
    ends: Array
    shares: Floats
    """What each adds to the similarity."""

    def strings(self, text: str, count: int) -> list[str]:
        """Return those that add the most, with each one's repeats counted together."""
        totals: dict[str, float] = {}
        for place in np.argsort(-self.shares, kind="stable")[: 200 * count].tolist():
            string = text[self.starts[place] : self.ends[place]]
            totals[string] = totals.get(string, 0) + self.shares[place]
        best = sorted(totals, key=totals.__getitem__, reverse=True)[:count]
        return [each if len(each) <= _LONGEST_STRING else each[: _LONGEST_STRING - 1] + "…" for each in best]


@dataclass(frozen=True, eq=False)
class DocumentVectors:
    """A row of length 1 for each document of the whole corpus, or an empty one if it has no term."""

    corpus: Corpus
    terms: Terms
    matrix: SparseMatrix
    serial: object = field(default_factory=object)
    """Stands for these vectors in a key, without keeping them alive."""

    @classmethod
    def of_counts(cls, corpus: Corpus, terms: Terms, postings: SparseRows, monitor: Monitor) -> Self:
        """The counts are overwritten."""
        weigh(postings, monitor.part(0, 0.2))
        return cls(corpus, terms, SparseMatrix.of_postings(postings, monitor.part(0.2, 1)))

    @cached_property
    def has_terms(self) -> Mask:
        return np.diff(self.matrix.rows.starts) > 0

    def of_document(self, document: int) -> Query:
        return Query(self.corpus.text(document), self.terms.of_document(document), self.matrix.row(document))

    def of_text(self, text: str) -> Query:
        """Terms that no document has count towards its length, so they make it less like them all."""
        tokens, postings = self.terms.of_text(text), self.matrix.postings
        columns, counts = np.unique(tokens.columns, return_counts=True)
        known, weights = columns >= 0, np.full(len(columns), unseen_rarity(postings))
        weights[known] = rarity(postings, columns[known])
        weights *= 1 + np.log(counts)
        values = weights[known] / np.linalg.norm(weights)
        vector = SparseRows(np.array([0, len(values)]), columns[known], values, postings.row_count)
        return Query(text, tokens, vector.for_kernels())


def shared(own: Query, other: Query) -> Shared:
    """Return the stretches of one text that another shares. Overlapping terms join if they are neighbours in both."""
    columns, starts, ends = own.tokens
    kept = np.flatnonzero(_among(columns, other.vector.columns))
    columns, starts, ends = columns[kept], starts[kept], ends[kept]
    places = np.searchsorted(own.vector.columns, columns)
    weights = own.vector.values[places] * other.vector.values[np.searchsorted(other.vector.columns, columns)]
    shares = weights / np.bincount(places)[places]
    joins = (starts[1:] < ends[:-1]) & _among(_neighbours(columns), distinct(_neighbours(other.tokens.columns)))
    firsts = np.flatnonzero(np.append(True, ~joins)[: len(kept)])
    return Shared(starts[firsts], np.maximum.reduceat(ends, firsts), np.add.reduceat(shares, firsts))


def _neighbours(columns: Array) -> Array:
    return columns[:-1].astype(np.int64) << 32 ^ columns[1:]


def _among(values: Array, ordered: Ints) -> Mask:
    return np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values)
