"""Multinomial logistic regression, solved over all the rows at once. An epoch is an iteration of the minimiser.

It minimises the sum of the log losses plus strength times half the weights' squared length, or times the sum of their
absolute values. The bias goes free.
"""

import itertools
from functools import partial

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.learning.lbfgs import add_multiple, dot, minimise
from kugiri.learning.linear.losses import log_loss
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import pieces, product
from kugiri.learning.linear.task import Epochs, Task
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows

_TOLERANCE = 1e-4
_HISTORY_BYTES, _SHORTEST_HISTORY, _LONGEST_HISTORY = 1 << 28, 2, 8


def l2(task: Task) -> Epochs:
    return _learn(task, 0.0, task.settings.strength)


def l1(task: Task) -> Epochs:
    return _learn(task, task.settings.strength, 0.0)


def _learn(task: Task, l1: float, l2: float) -> Epochs:
    problem, epochs = _Problem(task, l2), task.settings.epochs
    start = problem.start()
    memory = min(max(_HISTORY_BYTES // (2 * start.nbytes), _SHORTEST_HISTORY), _LONGEST_HISTORY)
    points = minimise(problem, start, l1=l1, l1_range=slice(-task.class_count), memory=memory, tolerance=_TOLERANCE)
    done = 0
    for done, point in enumerate(itertools.islice(points, 1, epochs + 1), 1):
        problem.monitor = task.monitor.part(done / epochs, done / epochs)
        yield partial(problem.model, point.weights)
    if not done:
        yield partial(problem.model, start)


class _Problem:
    """The loss of the chosen rows. Its weights are those of the features that these rows have, and then the bias.

    The gradient is a product with the transposed rows, so threads share no sum and their number changes nothing.
    """

    def __init__(self, task: Task, l2: float) -> None:
        self._task, self._l2, self._labels = task, l2, task.labels[task.chosen]
        self._by_feature, self._features = _transposed(task.rows, task.chosen, task.monitor, keep_empty=False)
        every = np.arange(len(self._features), dtype=np.int32)
        self._by_row = _transposed(self._by_feature, every, task.monitor, keep_empty=True)[0]
        self.monitor = task.monitor.part(0, 0)  # of no width, as nobody knows how many evaluations there will be

    def start(self) -> Floats:
        if start := self._task.start:
            return np.append(start.weights[self._features], start.bias).astype(np.float32, copy=False)
        return np.zeros((len(self._features) + 1) * self._task.class_count, np.float32)

    def model(self, weights: Floats) -> Linear:
        table = weights.reshape(-1, self._task.class_count)
        every = np.zeros((self._task.rows.column_count, table.shape[1]), np.float32)
        every[self._features] = table[:-1]
        return Linear(every, table[-1].copy())

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        table, penalised = weights.reshape(-1, self._task.class_count), weights[: -self._task.class_count]
        scores = Linear(table[:-1], table[-1]).scores(self._by_row, None, self.monitor)
        loss = _to_gradients(scores, self._labels)
        gradient = np.append(product(self._by_feature, scores, None, self.monitor), scores.sum(axis=0))
        if self._l2:
            loss += self._l2 / 2 * dot(penalised, penalised)
            add_multiple(gradient[: len(penalised)], self._l2, penalised)
        return loss, gradient


def _transposed(rows: SparseRows, chosen: Ints, monitor: Monitor, *, keep_empty: bool) -> tuple[SparseRows, Array]:
    """Return the columns of the chosen rows as rows, and their numbers."""
    places, runs = np.zeros(rows.column_count, np.int64), pieces(rows, chosen, 1)
    for run in runs:
        monitor.check()
        _count(rows, chosen[run], places)
    kept = np.arange(len(places)) if keep_empty else np.flatnonzero(places)
    starts = np.append(0, np.cumsum(places[kept]))
    places[kept] = starts[:-1]
    turned = SparseRows(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32), len(chosen))
    for run in runs:
        monitor.check()
        _scatter(rows, chosen[run], run.start, places, turned)
    return turned.for_kernels(), kept


@kernel
def _count(rows: SparseRows, chosen: Ints, counts: Array) -> None:
    for row in chosen:
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            counts[unsigned(rows.columns[entry])] += 1


@kernel
def _scatter(rows: SparseRows, chosen: Ints, first: int, places: Array, turned: SparseRows) -> None:
    for number, row in enumerate(chosen):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            column = unsigned(rows.columns[entry])
            turned.columns[places[column]], turned.values[places[column]] = first + number, rows.values[entry]
            places[column] += 1


@kernel
def _to_gradients(scores: Floats, labels: Ints) -> float:
    total = 0.0
    for row in range(len(labels)):
        total += log_loss(scores[row], wide(labels[row]))
        for label in range(scores.shape[1]):
            scores[row, label] = -scores[row, label]
    return total
