from collections import deque

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der
from sklearn.linear_model import Lasso

from kugiri.learning.lbfgs import minimise
from kugiri.learning.line_search import CURVATURE, SUFFICIENT_DECREASE, strong_wolfe

CURVES = {
    "far": (lambda x: (x - 500) ** 2, lambda x: 2 * (x - 500)),
    "near": (lambda x: (x - 1e-4) ** 2, lambda x: 2 * (x - 1e-4)),
    "flat tail": (lambda x: -x / (x * x + 2e-3), lambda x: (x * x - 2e-3) / (x * x + 2e-3) ** 2),
    "steep wall": (lambda x: (x + 0.004) ** 5 - 2 * (x + 0.004) ** 4, lambda x: (5 * x - 7.98) * (x + 0.004) ** 3),
    "infinite": (lambda x: (x - 0.1) ** 2 if x < 0.3 else np.inf, lambda x: 2 * (x - 0.1) if x < 0.3 else np.nan),
}


def test_rosenbrock_is_solved_in_few_evaluations():
    calls = []

    def objective(x):
        calls.append(x)
        return rosen(x), rosen_der(x)

    points = list(minimise(objective, np.array([-1.2, 1.0])))
    assert points[-1].weights == pytest.approx([1, 1], abs=1e-6)
    assert (np.diff([point.value for point in points]) < 0).all()
    assert next(number for number, x in enumerate(calls) if rosen(x) < 1e-10) < 60


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_l1_over_a_range_is_the_lasso_with_a_free_intercept(dtype):
    generator = np.random.default_rng(0)
    inputs = np.column_stack([np.ones(50), generator.normal(size=(50, 12))])
    outputs = inputs[:, :4] @ [0.1, 2, -1, 0.5] + generator.normal(size=50) / 3

    def objective(x):
        errors = inputs @ x - outputs
        return errors @ errors / 100, (inputs.T @ errors / 50).astype(dtype)

    points = minimise(objective, np.ones(13, dtype), l1=0.2, l1_range=slice(1, None), tolerance=1e-12)
    weights, peer = deque(points, 1)[0].weights, Lasso(alpha=0.2, tol=1e-12).fit(inputs[:, 1:], outputs)
    assert weights.dtype == dtype and weights == pytest.approx([peer.intercept_, *peer.coef_], abs=1e-4)
    assert np.array_equal(weights[1:] == 0, peer.coef_ == 0)


@pytest.mark.parametrize("l1", [0, 1])
def test_a_minimum_is_left_at_once(l1):
    assert len(list(minimise(lambda x: (x @ x, 2 * x), np.zeros(3), l1=l1))) == 1


@pytest.mark.parametrize("curve", CURVES)
def test_the_step_meets_both_wolfe_conditions(curve):
    value, slope = CURVES[curve]
    step = strong_wolfe(lambda x: (value(x), slope(x), x), value(0), slope(0))
    assert value(step) <= value(0) + SUFFICIENT_DECREASE * step * slope(0)
    assert abs(slope(step)) <= CURVATURE * abs(slope(0))


def test_a_gradient_that_lies_gives_no_step():
    assert strong_wolfe(lambda x: (x, -1.0, x), 0.0, -1.0) is None
