"""One classifier from those of several domains, for one of them or for a new one (Dredze and Crammer 2008)."""

from collections.abc import Sequence

import numpy as np

from kugiri.learning.linear.model import Linear

_LEAST_SURENESS = 1e-6
"""So that domains count alike for a weight that none of them has learned."""


def combine(
    models: Sequence[Linear], method: str = "l2", *, weighted: bool = True, shares: Sequence[float] | None = None
) -> Linear:
    """Return the distribution of weights that is nearest to those of CW or AROW models of the same features.

    By "l2" the means and the variances are averaged. By "kl" the inverse variances are, and they weigh the means.
    If `weighted`, a model counts for each weight by how far its variance has fallen, and so not at all for a feature
    that it never met. `shares` multiply what each model counts: leave them equal for an unseen domain, and see
    `for_domain` for a known one.
    """
    if method not in ("l2", "kl"):
        raise ValueError(f"models are combined by l2 or kl, not {method}")
    shape = len(models[0].weights) + 1, len(models[0].bias)
    means, variances, weighed = (np.zeros(shape, np.float32) for _sum in range(3))
    for model, share in zip(models, [1.0] * len(models) if shares is None else shares, strict=True):
        variance = model.variance_table()
        count = np.float32(share) * (np.maximum(1 - variance, _LEAST_SURENESS) if weighted else np.float32(1))
        weight = count / variance if method == "kl" else count
        means += weight * model.table()
        variances += weight * variance
        weighed += weight
    return Linear.from_table(means / weighed, variances / weighed)


def for_domain(models: Sequence[Linear], domain: int, method: str = "l2", *, weighted: bool = True) -> Linear:
    """Combine the models for one of their own domains, which counts as much as all the others, and at least double."""
    shares = [max(len(models) - 1, 2) if number == domain else 1.0 for number in range(len(models))]
    return combine(models, method, weighted=weighted, shares=shares)
