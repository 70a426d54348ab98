"""Each margin learner's update, against the problem that defines it."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import ndtri

from kugiri.learning.linear.model import Linear
from tests.kugiri.learning.linear.problems import documents, fit, one_example, orders, sparse, with_bias

seeds = pytest.mark.parametrize("seed", range(4))


def difference(row, start, label):
    """Return the flat features of the label less those of the best rival."""
    scores = start.scores(sparse(row))[0]
    scores[label] = -np.inf
    classes = np.eye(len(scores))
    return np.outer(with_bias(row), classes[label] - classes[scores.argmax()]).ravel()


def solve(objective, guess, *constraints, bounds=None):
    constraints = [{"type": "ineq", "fun": constraint} for constraint in constraints]
    return minimize(objective, guess, constraints=constraints, bounds=bounds, method="SLSQP", tol=1e-13).x


def divergence(means, variances, start):
    """From a diagonal Gaussian to the start's."""
    old_means, old = start.table().ravel(), start.variance_table().ravel()
    return (np.log(old / variances) + variances / old + (means - old_means) ** 2 / old - 1).sum() / 2


def gaussian(model):
    return np.append(model.table(), model.variance_table()).astype(float)


def test_perceptrons_agree_with_keeping_every_step():
    dense, labels = documents(noise=0.3)
    rows, weights, steps = with_bias(dense), np.zeros((31, 3)), []
    for row in np.concatenate(orders(120, 3)):
        scores = rows[row] @ weights
        rival = max((other for other in range(3) if other != labels[row]), key=lambda other: round(scores[other], 5))
        if scores[rival] >= scores[labels[row]] - 1e-6:
            weights = weights + np.outer(rows[row], np.eye(3)[labels[row]] - np.eye(3)[rival])
        steps.append(weights)
    assert fit("perceptron", dense, labels, epochs=3).table() == pytest.approx(weights, abs=1e-4)
    assert fit("averaged-perceptron", dense, labels, epochs=3).table() == pytest.approx(np.mean(steps, 0), abs=1e-4)


@seeds
@pytest.mark.parametrize("strength", [0.1, 20])
@pytest.mark.parametrize("learner", ["pa", "pa1", "pa2"])
def test_passive_aggressive(learner, strength, seed):
    row, start, label = one_example(seed)
    old, features = start.table().ravel().astype(float), difference(row, start, label)
    best = solve(
        lambda x: ((x[:-1] - old) ** 2).sum() / 2 + x[-1] ** (2 if learner == "pa2" else 1) / strength,
        np.append(old, 0),
        lambda x: x[:-1] @ features - 1 + x[-1],
        bounds=[(None, None)] * len(old) + [(0, 0 if learner == "pa" else None)],
    )
    model = fit(learner, row, [label], start=start, epochs=1, strength=strength)
    assert model.table().ravel() == pytest.approx(best[:-1], abs=1e-4)


@seeds
@pytest.mark.parametrize("right", [False, True])
def test_cw(seed, right):
    """The paper's step is that of a full covariance. Of its inverse, the diagonal is kept."""
    row, start, label = one_example(seed)
    label = int(start.scores(sparse(row)).argmax()) if right else label
    features, old, means = difference(row, start, label), start.variance_table().ravel(), start.table().ravel()
    # Only the distribution of the margin is constrained, so the full problem is that of one Gaussian.
    margin, variance = means @ features, old @ features**2
    new_margin, new_variance = solve(
        lambda x: np.log(variance / x[1]) + x[1] / variance + (x[0] - margin) ** 2 / variance,
        [margin, variance],
        lambda x: x[0] - ndtri(0.9) * x[1],
        bounds=[(None, None), (1e-6, None)],
    )
    model = fit("cw", row, [label], start=start, epochs=1, confidence=0.9, top_k=1)
    assert model.table().ravel() == pytest.approx(means + (new_margin - margin) / variance * old * features, abs=1e-4)
    sureness = 1 / old + (1 / new_variance - 1 / variance) * features**2
    assert 1 / model.variance_table().ravel() == pytest.approx(sureness, rel=1e-3)


@seeds
def test_arow(seed):
    row, start, label = one_example(seed)
    features = difference(row, start, label)

    def objective(x):
        means, variances = np.split(x, 2)
        return divergence(means, variances, start) + (max(1 - means @ features, 0) ** 2 + variances @ features**2) / 6

    best = solve(objective, gaussian(start), bounds=[(None, None)] * 15 + [(1e-4, None)] * 15)
    assert gaussian(fit("arow", row, [label], start=start, epochs=1, strength=3, top_k=1)) == pytest.approx(
        best, abs=1e-4
    )


@seeds
@pytest.mark.parametrize("learner", ["cw", "arow"])
def test_top_k_is_an_update_against_each_of_the_best_rivals_in_turn(learner, seed):
    row, start, label = one_example(seed, classes=6)
    means, variances = start.table(), start.variance_table()
    for rival in np.argsort(-start.scores(sparse(row))[0])[:3]:
        pair = [label, rival]
        two = Linear.from_table(means[:, pair], variances[:, pair])
        two = fit(learner, row, [0], 2, start=two, epochs=1)
        means[:, pair], variances[:, pair] = two.table(), two.variance_table()
    model = fit(learner, row, [label], 6, start=start, epochs=1, top_k=3)
    assert gaussian(model) == pytest.approx(np.append(means, variances), abs=1e-5)


@pytest.mark.parametrize("learner", ["perceptron", "pa", "pa1", "pa2", "cw", "arow"])
def test_a_wide_margin_changes_nothing(learner):
    start = Linear(np.float32([[9, 0, 0]]), np.zeros(3, np.float32))
    assert np.array_equal(gaussian(fit(learner, [[1]], [0], start=start)), gaussian(start))
