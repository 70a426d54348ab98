"""The products of sparse queries with the rows of a matrix, and the largest of them.

An inverted file visits only the rows that share a column with the query. When few rows are wanted, or the query's
columns are in nearly every row, it is cheaper to visit each row by one of the methods of `sparse_pairs.py`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kugiri.arrays import Array, Floats, Ints
from kugiri.errors import InputError
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows, read_only
from kugiri.structures.sparse_pairs import CHEAPEST, INVERTED, METHODS, multiply_rows, row_costs
from kugiri.structures.sparse_transposing import transposed
from kugiri.threads import over_blocks

_POSTING, _LIST, _CLEARING = 0.8, 20.0, 0.1
"""Nanoseconds for each posting, each list of them, and each row of the matrix."""
_ROWS_AT_ONCE = 1 << 22
_ROW_BITS = (1 << 31) - 1


class Nearest(NamedTuple):
    """A line for each query, largest first and earlier rows first among equals. It ends in -1 and 0 if it runs out."""

    rows: Ints
    products: Floats


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """A matrix by rows, and by columns as an inverted file. Both are in order. Any thread may use it."""

    rows: SparseRows
    postings: SparseRows
    _spare: list[tuple[Floats, Floats]] = field(default_factory=list, repr=False)

    @classmethod
    def of(cls, matrix: Any, monitor: Monitor | None = None) -> Self:
        """Take a scipy sparse matrix."""
        return cls.of_postings(transposed(_rows_of(matrix), monitor or Monitor()), monitor or Monitor())

    @classmethod
    def of_postings(cls, postings: SparseRows, monitor: Monitor) -> Self:
        return cls(transposed(postings, monitor).for_kernels(), postings.for_kernels())

    def row(self, number: int) -> SparseRows:
        start, stop = self.rows.starts[number : number + 2]
        own = self.rows.columns[start:stop], self.rows.values[start:stop]
        return SparseRows(np.array([0, stop - start]), *own, self.rows.column_count)

    def products(self, queries: Any, among: ArrayLike | None = None, *, method: str = "") -> Floats:
        """Return the product of each query with each row, or with those whose numbers are `among`."""
        asked, targets, number = self._checked(queries, among, method)
        found = np.empty((asked.row_count, len(targets)), np.float32)
        with self.scratch() as (dense, products):
            for query in range(asked.row_count):
                _multiply(asked, query, self.rows, self.postings, targets, number, dense, products)
                products.take(targets, out=found[query])
        return found

    def nearest(
        self,
        queries: Any,
        top: int = 10,
        among: ArrayLike | None = None,
        *,
        method: str = "",
        monitor: Monitor | None = None,
    ) -> Nearest:
        """Return the rows with the largest positive products."""
        asked, targets, number = self._checked(queries, among, method)
        heaps = np.full((asked.row_count, max(min(top, len(targets)), 0)), _ROW_BITS, np.int64)

        def search(first: int, stop: int) -> None:
            with self.scratch() as (dense, products):
                for query in range(first, stop):
                    _multiply(asked, query, self.rows, self.postings, targets, number, dense, products)
                    _keep_largest(products.view(np.int32), targets, heaps[query])

        block = max(_ROWS_AT_ONCE // max(self.rows.row_count, 1 << 16), 1)
        over_blocks(search, asked.row_count * bool(heaps.size), monitor or Monitor(), block)
        best = np.sort(heaps)[:, ::-1]
        products = (best >> 31).astype(np.int32).view(np.float32)
        return Nearest(np.where(products > 0, ~best & _ROW_BITS, -1).astype(np.int32), products)

    @contextmanager
    def scratch(self) -> Iterator[tuple[Floats, Floats]]:
        """Lend a zero for each column and room for each row. Fresh pages would cost more than a search."""
        try:
            arrays = self._spare.pop()
        except IndexError:
            arrays = np.zeros(self.rows.column_count, np.float32), np.empty(self.rows.row_count, np.float32)
        yield arrays
        self._spare.append(arrays)

    @cached_property
    def _every_row(self) -> Ints:
        return np.arange(self.rows.row_count, dtype=np.int32)

    def _checked(self, queries: Any, among: ArrayLike | None, method: str) -> tuple[SparseRows, Ints, int]:
        if method not in METHODS:
            raise InputError(
                "There is no method {name}. There are: {names}.", name=method, names=", ".join(METHODS[1:])
            )
        asked = queries.for_kernels() if isinstance(queries, SparseRows) else _rows_of(queries)
        if asked.column_count != self.rows.column_count:
            raise InputError("A query must have {count} columns, as the matrix has.", count=self.rows.column_count)
        if among is None:
            return asked, self._every_row, METHODS.index(method)
        targets = np.asarray(among).ravel()
        if len(targets) and (
            targets.dtype.kind not in "iu" or targets.min() < 0 or targets.max() >= self.rows.row_count
        ):
            raise InputError("The rows of this matrix run from 0 to {last}.", last=self.rows.row_count - 1)
        return asked, targets.astype(np.int32), METHODS.index(method)


def _rows_of(matrix: Any) -> SparseRows:
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return SparseRows(rows.indptr, rows.indices, read_only(rows.data, np.float32), rows.shape[-1]).for_kernels()


def _multiply(
    queries: SparseRows,
    query: int,
    rows: SparseRows,
    postings: SparseRows,
    targets: Ints,
    method: int,
    dense: Floats,
    products: Floats,
) -> None:
    own = slice(*queries.starts[query : query + 2])
    columns, values = queries.columns[own], queries.values[own]
    if not _by_postings(columns, values, postings, len(targets), method, products):
        multiply_rows(columns, values, rows, targets, method, dense, products)


@kernel
def _by_postings(
    columns: Ints, values: Floats, postings: SparseRows, wanted: int, method: int, products: Floats
) -> bool:
    """Set the product of every row, unless another method is asked for or costs less. Return whether it did."""
    cost = _LIST * len(columns) + _CLEARING * len(products)
    for column in columns:
        cost += _POSTING * (postings.starts[column + 1] - postings.starts[column])
    with_dense, without = row_costs(float(len(columns)), len(postings.columns) / max(len(products), 1), wanted)
    if method != INVERTED and (method != CHEAPEST or min(with_dense, without) < cost):
        return False
    for row in range(len(products)):
        products[row] = 0
    for entry, column in enumerate(columns):
        soon = postings.starts[columns[min(entry + 4, len(columns) - 1)]]
        prefetch(postings.columns, soon)
        prefetch(postings.values, soon)
        value = values[entry]
        for posting in range(postings.starts[column], postings.starts[column + 1]):
            products[unsigned(postings.columns[unsigned(posting)])] += value * postings.values[unsigned(posting)]
    return True


@inline
def _sink(heap: Array, key: int) -> None:
    place, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if key <= heap[child]:
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = key


@kernel
def _keep_largest(product_bits: Ints, targets: Ints, heap: Array) -> None:
    """Positive floats are in the order of their bits, so a product and its row make one integer for a heap."""
    least = 1
    for row in targets:
        bits = wide(product_bits[unsigned(row)])
        if bits >= least and bits << 31 | (_ROW_BITS - row) > heap[0]:
            _sink(heap, bits << 31 | (_ROW_BITS - row))
            least = max(heap[0] >> 31, 1)
