"""The largest singular values of a sparse matrix, by randomized SVD (Halko, Martinsson and Tropp 2011).

The power steps are shifted (Feng et al. 2024), and only the shorter side of the matrix is ever orthonormalised.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.lanes import LANES, load, padded, spread, store
from kugiri.monitor import Monitor
from kugiri.threads import blocks, over_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PANEL = 2 * LANES
"""The dense matrix is multiplied this many columns at a time, so that they stay in the cache."""
_OVERSAMPLING = 10
_ROWS_AT_ONCE = 4096


class Factors(NamedTuple):
    """`left * values @ right.T` is near the matrix. There are fewer values than were asked for if its rank is lower."""

    left: Floats
    values: Floats
    right: Floats


def randomized_svd(matrix: "csr_array", rank: int, monitor: Monitor, *, steps: int = 4, seed: int = 1) -> Factors:
    """Return the `rank` largest singular values with their vectors. The number of threads changes nothing."""
    if matrix.shape[0] < matrix.shape[1]:
        return Factors(*randomized_svd(matrix.T.tocsr(), rank, monitor, steps=steps, seed=seed)[::-1])
    width = min(rank + _OVERSAMPLING + -(rank + _OVERSAMPLING) % _PANEL, matrix.shape[1])
    basis: Floats = np.random.default_rng(seed).standard_normal((matrix.shape[1], width), np.float32)
    shift = 0.0
    for step in range(steps):
        part = monitor.part(step / (steps + 1), (step + 1) / (steps + 1))
        sketch = product(matrix, basis, part, there_and_back=True) - np.float32(shift) * basis
        lengths, turn = _axes(sketch, np.float64)
        if not len(lengths):
            break
        basis = sketch @ (turn / lengths).astype(np.float32)
        if step and len(lengths) == width < matrix.shape[1]:  # Before that the basis is not orthonormal.
            shift = max(shift, (lengths[-1] + shift) / 2)
    image = product(matrix, basis, monitor.part(steps / (steps + 1), 1))
    values, turn = _axes(image, np.float32)
    values, turn = values[:rank].astype(np.float32), turn[:, :rank].astype(np.float32)
    return Factors(image @ (turn / values), values, basis @ turn)


def _axes(tall: Floats, precision: type) -> tuple[Floats, Floats]:
    """Return the singular values that rounding has not swamped, largest first, and their right vectors."""

    def gram(start: int, stop: int) -> Floats:
        block: Floats = np.asarray(tall[start:stop], precision)
        return block.T @ block

    squares, turn = np.linalg.eigh(sum(gram(*block).astype(np.float64) for block in blocks(len(tall), _ROWS_AT_ONCE)))
    kept = np.flatnonzero(squares > squares[-1] * 1e-11)[::-1]
    return np.sqrt(squares[kept]), turn[:, kept]


def product(matrix: "csr_array", dense: Floats, monitor: Monitor, *, there_and_back: bool = False) -> Floats:
    """Return A·dense, or AᵀA·dense, which needs no transposed copy of A and no tall matrix between."""
    rows = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)
    height = matrix.shape[0]
    result = np.empty((len(dense) if there_and_back else height, dense.shape[1]), np.float32)

    def multiply(first: int, last: int) -> None:
        panel, sums = padded(len(dense), _PANEL), padded(len(result), _PANEL)
        panel[:, : last - first] = dense[:, first:last]
        for start, stop in blocks(height, _ROWS_AT_ONCE):
            monitor.check()
            _multiply(*rows, start, stop, panel, sums, there_and_back)
        result[:, first:last] = sums[:, : last - first]

    over_blocks(multiply, dense.shape[1], monitor, _PANEL)
    return result


@kernel
def _multiply(
    starts: Array, columns: Ints, values: Floats, start: int, stop: int, panel: Floats, sums: Floats, back: bool
) -> None:
    for row in range(start, stop):
        low = high = spread(0)
        for at in range(starts[row], starts[row + 1]):
            column, value = columns[unsigned(at)], spread(values[unsigned(at)])
            _fetch(panel, columns, at)
            low += value * load(panel, column, 0)
            high += value * load(panel, column, LANES)
        if back:
            for at in range(starts[row], starts[row + 1]):
                column, value = columns[unsigned(at)], spread(values[unsigned(at)])
                _fetch(sums, columns, at)
                store(sums, column, 0, load(sums, column, 0) + value * low)
                store(sums, column, LANES, load(sums, column, LANES) + value * high)
        else:
            store(sums, row, 0, low)
            store(sums, row, LANES, high)


@inline
def _fetch(panel: Floats, columns: Ints, at: int) -> None:
    ahead = columns[unsigned(min(at + 12, len(columns) - 1))] * _PANEL
    prefetch(panel, ahead)
    prefetch(panel, ahead + LANES)
