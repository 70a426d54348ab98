"""Trains any learner."""

import dataclasses
import importlib
from collections.abc import Callable

import numpy as np

from kugiri.arrays import Array
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.products import row_numbers
from kugiri.learning.linear.settings import REGISTERED, LearnerSettings
from kugiri.learning.linear.task import Task
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows, read_only


def train(
    rows: SparseRows,
    labels: Array,
    class_count: int,
    settings: LearnerSettings,
    monitor: Monitor,
    *,
    chosen: Array | None = None,
    start: Linear | None = None,
    after_epoch: Callable[[Linear], None] | None = None,
) -> Linear:
    """Learn to give each row its label, a number below `class_count`. The usual settings suit rows of length 1.

    Only the rows numbered in `chosen` are learned from, and the labels of the others may be anything. Learning goes
    on from `start`, which is left as it was. The next epoch may overwrite the model that `after_epoch` is given.
    """
    rows, labels, numbers = rows.for_kernels(), read_only(labels, np.int32), row_numbers(rows, chosen)
    if (
        class_count < 2
        or len(labels) != rows.row_count
        or labels[numbers].view(np.uint32).max(initial=0) >= class_count
    ):
        raise ValueError(f"each of {rows.row_count} rows needs a label from two or more classes, below {class_count}")
    if start and start.weights.shape != (rows.column_count, class_count):
        raise ValueError(f"a start of shape {start.weights.shape} does not fit these rows and classes")
    learner = REGISTERED[settings.learner]
    settings = dataclasses.replace(
        settings, epochs=settings.epochs or learner.epochs, strength=float(settings.strength or learner.strength)
    )
    module, function = learner.function.split(".")
    learn = getattr(importlib.import_module(f"{__package__}.{module}"), function)
    for model in learn(Task(rows, labels, int(class_count), numbers, settings, start, monitor)):
        if after_epoch:
            after_epoch(model())
    return model()
