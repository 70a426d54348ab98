"""A sparse matrix as compressed rows, in plain arrays that a kernel can take."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints


class SparseRows(NamedTuple):
    """`len` counts the four fields, as for any tuple: the rows are `row_count`."""

    starts: Array
    """Where each row begins in `columns` and `values`, and then where the last one ends. int64."""
    columns: Ints
    """In any order within a row, each at most once."""
    values: Floats
    """float32."""
    column_count: int

    @property
    def row_count(self) -> int:
        return len(self.starts) - 1

    def for_kernels(self) -> "SparseRows":
        """Return the rows in the one type that kernels are compiled for. Arrays of the right dtype are not copied."""
        return SparseRows(
            read_only(self.starts, np.int64),
            read_only(self.columns, np.int32),
            read_only(self.values, np.float32),
            int(self.column_count),
        )


def read_only(array: Array, dtype: type) -> Array:
    """Return a view that compiles a kernel once, whether or not the array was mapped from a file."""
    view: Array = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
