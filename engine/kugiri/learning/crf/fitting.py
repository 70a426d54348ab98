"""Learns a chain from tagged sequences."""

import itertools

import numpy as np

from kugiri.arrays import Floats, Ints, Mask, ranges
from kugiri.learning.crf.batches import Batch, batched
from kugiri.learning.crf.chain import Chain, ChainSettings
from kugiri.learning.crf.likelihood import Likelihood
from kugiri.learning.crf.perceptron import fit_perceptron
from kugiri.learning.lbfgs import minimise
from kugiri.messages import N_
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.threads import in_parallel

_CURVATURE = 0.05
"""About what each occurrence adds to the second derivative of its weight, once most tags are right."""
_POWER = 0.75
_PASSES = 6
"""Of stochastic descent, which finds where L-BFGS starts."""
_TOGETHER = 8
"""Sequences are shuffled in runs of this many, whose rare features tend to lie together in memory."""


def fit_chain(
    features: SparseRows,
    firsts: Ints,
    tags: Ints,
    tag_count: int,
    settings: ChainSettings,
    monitor: Monitor,
    *,
    allowed: Mask | None = None,
    leanings: Floats | None = None,
) -> Chain:
    """Return the chain that best gives these tags. The number of threads changes nothing.

    `allowed` says which tag (a column) may follow which (a row), with one more of each for the edge of a sequence.
    The tags must keep to it. A tag may be `UNKNOWN`: `leanings` then has the log chance that each would be left so.
    """
    features, tags = features.for_kernels(), tags.astype(np.int32)
    allowed = np.ones((tag_count + 1, tag_count + 1), bool) if allowed is None else allowed
    leanings = np.zeros(tag_count, np.float32) if leanings is None else leanings.astype(np.float32)
    chain = Chain.blank(features, tags, allowed, settings.common)
    if not len(tags):
        return chain
    generator = np.random.default_rng(settings.seed)
    stretches = generator.permutation(np.arange(0, len(firsts) - 1, _TOGETHER))
    runs = batched(firsts, ranges(stretches, np.minimum(stretches + _TOGETHER, len(firsts) - 1)))
    batches = in_parallel(lambda run: Batch.of(chain, features, firsts, tags, run), runs, monitor.part(0, 0.05))
    monitor = monitor.part(0.05, 1)
    if settings.learner == "perceptron":
        return fit_perceptron(chain, batches, leanings, settings, monitor)

    likelihood = Likelihood(chain, batches, leanings, settings.l2, monitor)
    scales = (max(settings.l2, _CURVATURE) + _CURVATURE * likelihood.counts()) ** -_POWER
    start = likelihood.descended(
        _PASSES * (not settings.l1), generator
    )  # OWL-QN keeps zeros sooner than it makes them.
    points = minimise(likelihood, start, l1=settings.l1, tolerance=settings.tolerance, scales=scales)
    for iteration, point in enumerate(itertools.islice(points, settings.iterations + 1)):
        monitor.progress(max(iteration / max(settings.iterations, 1), 1 - 0.95**iteration))
        monitor.point(N_("Loss"), iteration, point.value / len(tags))
    return likelihood.chain_at(point.weights)
