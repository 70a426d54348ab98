"""The steps of a search through an inverted file. `products` has a place for each row."""

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.sparse import SparseRows

ROW_BITS = (1 << 31) - 1
"""A heap's key is the bits of a positive float, which are in its order, above the complement of a row in these."""

_LINE, _AHEAD = 16, 256


@kernel
def add_postings(columns: Ints, values: Floats, postings: SparseRows, products: Floats) -> None:
    for entry, column in enumerate(columns):
        soon = postings.starts[columns[min(entry + 4, len(columns) - 1)]]
        prefetch(postings.columns, soon)
        prefetch(postings.values, soon)
        value, posting, end = values[entry], postings.starts[column], postings.starts[column + 1]
        while posting + _LINE <= end:
            prefetch(postings.columns, posting + _AHEAD)
            prefetch(postings.values, posting + _AHEAD)
            for offset in range(_LINE):
                _add(postings, posting + offset, value, products)
            posting += _LINE
        for last in range(posting, end):
            _add(postings, last, value, products)


@inline
def _add(postings: SparseRows, posting: int, value: float, products: Floats) -> None:
    products[unsigned(postings.columns[unsigned(posting)])] += value * postings.values[unsigned(posting)]


@kernel
def keep_largest(product_bits: Ints, targets: Ints, heap: Array) -> None:
    """Put the largest positive products in a heap that begins full of `ROW_BITS`."""
    least = 1
    for row in targets:
        bits = wide(product_bits[unsigned(row)])
        if bits < least:
            continue
        key, place, child = bits << 31 | (ROW_BITS - row), 0, 1
        if key <= heap[0]:
            continue
        while child < len(heap):
            if child + 1 < len(heap) and heap[child + 1] < heap[child]:
                child += 1
            if key <= heap[child]:
                break
            heap[place], place, child = heap[child], child, 2 * child + 1
        heap[place] = key
        least = max(heap[0] >> 31, 1)
