"""All that a learner is given, and the epochs that it runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.learning.linear.loop import Loop, with_bias
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import pieces
from kugiri.learning.linear.settings import LearnerSettings
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows

Epochs = Iterator[Callable[[], Linear]]
"""What a learner yields after each epoch: a way to get the model so far, since for some that takes work."""


@dataclass(frozen=True, eq=False)
class Task:
    rows: SparseRows
    labels: Ints
    class_count: int
    chosen: Ints
    settings: LearnerSettings
    """With the learner's usual epochs and strength filled in."""
    start: Linear | None
    monitor: Monitor

    @property
    def size(self) -> int:
        """How many rows share the strength."""
        return max(len(self.chosen), 1)

    def first_table(self) -> Floats:
        """Return weights to begin from and to overwrite, with a last row for the bias feature."""
        if self.start:
            return self.start.table()
        return np.zeros((self.rows.column_count + 1, self.class_count), np.float32)

    def orders(self) -> Iterator[tuple[Ints, Monitor]]:
        """Yield each epoch's row numbers, shuffled, and its part of the progress."""
        generator, count = np.random.default_rng(self.settings.seed), self.settings.epochs
        for epoch in range(count):
            yield generator.permutation(self.chosen), self.monitor.part(epoch / count, (epoch + 1) / count)

    def run(self, loop: Loop, state: Any, order: Ints, monitor: Monitor) -> None:
        """Learn from the rows numbered in `order`."""
        rows, scores = with_bias(self.rows), np.empty(self.class_count, np.float32)
        for piece in pieces(self.rows, order, self.class_count):
            loop(state, rows, self.labels, order[piece], scores)
            monitor.progress(piece.stop / max(len(order), 1))

    def epochs(self, loop: Loop, state: Any, model: Callable[[], Linear]) -> Epochs:
        """Run every epoch, for a learner that does nothing between them."""
        for order, monitor in self.orders():
            self.run(loop, state, order, monitor)
            yield model
