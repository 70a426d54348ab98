"""The products of one sparse row with some others: by dense look-up, by merging or by skipping, whichever costs least.

The columns of every row ascend. Costs are in nanoseconds, as `benchmarks/sparse_products.py` measures them.
"""

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.instructions import bit_length
from kugiri.structures.sparse import SparseRows

METHODS = "", "dense", "merge", "skip", "inverted"
CHEAPEST, DENSE, MERGE, SKIP, INVERTED = range(len(METHODS))

_SCATTER, _LOOK_UP, _MERGE_STEP, _SKIP_STEP = 8.0, 1.8, 3.5, 6.0


@inline
def _pair_costs(length: float, other: float) -> tuple[float, float, float]:
    """Return the costs of a look-up, a merge and skipping. The first row is the one that was made dense."""
    short, long = min(length, other), max(length, other)
    steps = 1 + 2 * bit_length(wide(int(long / (short + 1))))
    return _LOOK_UP * other, _MERGE_STEP * (length + other), _SKIP_STEP * short * steps


@kernel
def row_costs(length: float, other: float, count: int) -> tuple[float, float]:
    """Return the cost of so many products if the row is first made dense, and if it is not."""
    look_up, merge, skip = _pair_costs(length, other)
    return _SCATTER * length + count * min(look_up, skip), count * min(merge, skip)


@kernel
def multiply_rows(
    columns: Ints, values: Floats, rows: SparseRows, targets: Ints, method: int, dense: Floats, products: Floats
) -> None:
    """Set `products` at each target row. `dense` has a zero for each column, and is left so."""
    entries = 0
    for row in targets:
        entries += rows.starts[row + 1] - rows.starts[row]
    with_dense, without = row_costs(float(len(columns)), entries / max(len(targets), 1), len(targets))
    is_dense = with_dense < without if method == CHEAPEST else method == DENSE
    for entry in range(len(columns) * is_dense):
        dense[unsigned(columns[entry])] = values[entry]
    for number, row in enumerate(targets):
        prefetch(rows.columns, rows.starts[targets[min(number + 1, len(targets) - 1)]])
        own = slice(rows.starts[row], rows.starts[row + 1])
        others, weights = rows.columns[own], rows.values[own]
        look_up, merge, skip = _pair_costs(float(len(columns)), float(len(others)))
        if method == SKIP or (method == CHEAPEST and skip < (look_up if is_dense else merge)):
            short, long = (columns, values), (others, weights)
            short, long = (short, long) if len(columns) < len(others) else (long, short)
            products[row] = _skip(short[0], short[1], long[0], long[1])
        else:
            products[row] = _look_up(dense, others, weights) if is_dense else _merge(columns, values, others, weights)
    for entry in range(len(columns) * is_dense):
        dense[unsigned(columns[entry])] = 0


@inline
def _look_up(dense: Floats, columns: Ints, values: Floats) -> float:
    total = 0.0
    for entry in range(len(columns)):
        total += dense[unsigned(columns[entry])] * values[entry]
    return total


@inline
def _merge(columns: Ints, values: Floats, others: Ints, weights: Floats) -> float:
    total, one, other = 0.0, 0, 0
    while one < len(columns) and other < len(others):
        mine, theirs = columns[unsigned(one)], others[unsigned(other)]
        total += values[unsigned(one)] * weights[unsigned(other)] * (mine == theirs)
        one, other = one + (mine <= theirs), other + (theirs <= mine)
    return total


@inline
def _skip(columns: Ints, values: Floats, others: Ints, weights: Floats) -> float:
    """Gallop through the longer row to each column of the shorter."""
    total, low = 0.0, -1
    for entry in range(len(columns)):
        column, step = columns[entry], 1
        while low + step < len(others) and others[unsigned(low + step)] <= column:
            low, step = low + step, 2 * step
        while step := step >> 1:
            probe = min(low + step, len(others) - 1)
            low += (probe - low) & -wide(others[unsigned(probe)] <= column)
        if low >= 0 and others[unsigned(low)] == column:
            total += values[entry] * weights[unsigned(low)]
    return total
