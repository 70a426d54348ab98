"""Small problems for the learners."""

import numpy as np
import scipy.sparse

from kugiri.learning.linear.model import BIAS, Linear
from kugiri.learning.linear.settings import LearnerSettings
from kugiri.learning.linear.training import train
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows


def sparse(dense):
    matrix = scipy.sparse.csr_array(np.asarray(dense, np.float32))
    return SparseRows(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])


def with_bias(dense):
    return np.column_stack([dense, np.full(len(dense), BIAS)])


def documents(count=120, classes=3, features=30, noise=0.0, seed=0):
    """Return rows of length 1, each with one word of its own class among common ones, and their labels."""
    generator = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    dense = generator.random((count, features)) * (generator.random((count, features)) < 0.15)
    dense[:, :classes] = np.eye(classes)[labels]
    labels = np.where(generator.random(count) < noise, generator.integers(classes, size=count), labels)
    return dense / np.linalg.norm(dense, axis=1, keepdims=True), labels


def fit(learner, dense, labels, classes=3, *, chosen=None, start=None, after_epoch=None, **settings):
    settings = LearnerSettings(learner=learner, **settings)
    return train(
        sparse(dense), labels, classes, settings, Monitor(), chosen=chosen, start=start, after_epoch=after_epoch
    )


def orders(count, epochs):
    """Return the order of the rows in each epoch, with the usual seed."""
    generator = np.random.default_rng(0)
    return [generator.permutation(count) for _ in range(epochs)]


def one_example(seed, classes=3, features=4):
    """Return a row, a model that has learned something, and the class that it likes least."""
    generator = np.random.default_rng(seed)
    row, shape = generator.normal(size=(1, features)), (features + 1, classes)
    variances = generator.uniform(0.2, 1, shape).astype(np.float32)
    start = Linear.from_table(generator.normal(size=shape).astype(np.float32), variances)
    return row, start, int(start.scores(sparse(row)).argmin())
