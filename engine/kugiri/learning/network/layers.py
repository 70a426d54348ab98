"""The steps between the network's matrix products, forwards and backwards. Every row is whole lanes long."""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.lanes import LANES, load, spread, store

ABSENT = -1
"""In place of a row: nothing is added."""


@inline
def _add_listed(table: Floats, rows: Ints, sums: Floats, target: int) -> None:
    for column in range(0, table.shape[1], LANES):
        total = load(sums, target, column)
        for place in range(len(rows)):
            if rows[unsigned(place)] != ABSENT:
                total += load(table, rows[unsigned(place)], column)
        store(sums, target, column, total)


@kernel
def add_rows(table: Floats, rows: Ints, sums: Floats) -> None:
    """Add to each of `sums` the rows of `table` that are listed for it."""
    for target in range(len(rows)):
        _add_listed(table, rows[target], sums, target)


@kernel
def add_rows_back(errors: Floats, rows: Ints, table: Floats) -> None:
    """Add each of `errors` to the rows of `table` that are listed for it."""
    for source in range(len(rows)):
        for row in rows[source]:
            if row != ABSENT:
                for column in range(0, table.shape[1], LANES):
                    store(table, row, column, load(table, row, column) + load(errors, source, column))


@kernel
def activate(values: Floats, floor: float, noise: Array, dropped: int, active: Floats, scales: Floats) -> None:
    """Scale each row to a mean square of 1 (Zhang and Sennrich 2019), and raise what is below `floor` to it.

    A number is dropped where its byte of `noise` is below `dropped`. Without dropout one row of noise will do.
    """
    width = values.shape[1]
    for token in range(len(values)):
        squares = np.float32(0)
        for column in range(width):
            squares += values[token, unsigned(column)] ** 2
        scales[token] = 1 / np.sqrt(squares / width + 1e-3)
        scale, lowest, draws = np.float32(scales[token] * 256 / (256 - dropped)), np.float32(floor), token % len(noise)
        for column in range(width):
            value = max(values[token, unsigned(column)], lowest) * scale
            active[token, unsigned(column)] = value if noise[draws, unsigned(column)] >= np.uint8(dropped) else 0


@kernel
def activate_back(errors: Floats, active: Floats, dropped: int, values: Floats, scales: Floats, sums: Floats) -> None:
    """Add to `sums` what the errors of `active` make of the errors of `values`."""
    width = values.shape[1]
    for token in range(len(values)):
        along = np.float32(0)
        for column in range(width):
            along += errors[token, unsigned(column)] * active[token, unsigned(column)]
        scale, pull = np.float32(scales[token] * 256 / (256 - dropped)), np.float32(along * scales[token] ** 2 / width)
        for column in range(width):
            passed = errors[token, unsigned(column)] * scale
            passed = passed if active[token, unsigned(column)] != 0 else np.float32(0)
            sums[token, unsigned(column)] += passed - pull * values[token, unsigned(column)]


@inline
def score_state(
    table: Floats, rows: Ints, mask: Floats, output: Floats, hidden: Floats, firing: Ints, scores: Floats
) -> None:
    """Score the actions of the state that has these rows of `table`, into `scores[0]`.

    Most hidden units are at rest, so only those in `firing` are multiplied, two at a time.
    """
    for column in range(0, table.shape[1], LANES):
        store(hidden, 0, column, spread(np.float32(0)))
    _add_listed(table, rows, hidden, wide(0))
    count = 0
    for unit in range(table.shape[1]):
        value = hidden[0, unsigned(unit)] * mask[unsigned(unit)]
        firing[unsigned(count)], hidden[1, unsigned(count)] = unit, value
        count += value > 0
    firing[count], hidden[1, count] = 0, 0
    for column in range(0, output.shape[1], LANES):
        even = odd = spread(np.float32(0))
        for place in range(0, count, 2):
            even += spread(hidden[1, unsigned(place)]) * load(output, firing[unsigned(place)], column)
            odd += spread(hidden[1, unsigned(place + 1)]) * load(output, firing[unsigned(place + 1)], column)
        store(scores, 0, column, even + odd)
