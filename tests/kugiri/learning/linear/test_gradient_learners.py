"""The lazy learners against plain ones that touch every weight at every step."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar
from scipy.special import logsumexp, softmax

from kugiri.jit import kernel
from kugiri.learning.linear import cumulative_l1, fobos
from kugiri.learning.linear.fobos import BERHU_KNEE, penalise
from tests.kugiri.learning.linear.problems import documents, fit, orders, sparse, with_bias

DENSE, LABELS = documents(60, noise=0.2)
ROWS = with_bias(DENSE)

LOSSES = {
    "sgd-hinge": lambda margins: max(1 - margins.min(), 0),
    "sgd-log": lambda margins: logsumexp(np.append(-margins, 0)),
    "sgd-exponential": lambda margins: np.where(margins > -1, np.exp(-margins), -np.e * margins).sum(),
}
PENALTIES = {
    "l1": abs,
    "l2": lambda weight: weight**2 / 2,
    "berhu": lambda weight: abs(weight) if abs(weight) <= BERHU_KNEE else (weight**2 + BERHU_KNEE**2) / 2 / BERHU_KNEE,
}


@kernel
def _penalise(weights, penalty, times):
    penalise(weights, penalty, times)


def penalised(weights, name, size, times=1):
    weights = np.array(weights, np.float32)
    _penalise(weights.reshape(-1), getattr(fobos, f"{name}_penalty")(float(size)), times)
    return weights


def downhill(weights, row):
    return np.outer(ROWS[row], np.eye(3)[LABELS[row]] - softmax(ROWS[row] @ weights))


@pytest.mark.parametrize("learner", LOSSES)
def test_sgd_follows_the_gradient_of_its_loss(learner):
    start = fit("sgd-log", DENSE, (LABELS + 1) % 3, epochs=1, step=2)  # wrong, and with no ties
    weights, strength = start.table().astype(float), 2 / 60
    for done, row in enumerate(np.concatenate(orders(60, 2))):
        step, label = 1 / (strength * (done + 1 / (0.5 * strength))), LABELS[row]
        gradient = approx_fprime(ROWS[row] @ weights, lambda s, y=label: LOSSES[learner](s[y] - np.delete(s, y)))
        weights = (weights - step * np.outer(ROWS[row], gradient)) / (1 + step * strength)
    model = fit(learner, DENSE, LABELS, start=start, epochs=2, step=0.5, strength=2)
    assert model.table() == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize("learner", [*LOSSES, "fobos-l2", "cumulative-l1"])
@pytest.mark.parametrize("scale", [0.1, 1000])
def test_the_step_is_found_for_rows_of_any_length(learner, scale):
    dense, labels = documents(600)
    model = fit(learner, dense * scale, labels, epochs=3, strength=1e-4)
    assert (model.scores(sparse(dense * scale)).argmax(axis=1) == labels).mean() > 0.97


def test_the_example_of_the_slides():
    assert penalised([0.5, -1, 2, -0.7, 1.4], "l1", 1) == pytest.approx([0, 0, 1, 0, 0.4])


@pytest.mark.parametrize("name", PENALTIES)
def test_a_penalty_step_is_the_nearest_cheap_weight(name):
    weights = np.linspace(-7, 7, 29)
    best = [
        minimize_scalar(lambda new, old=old: (new - old) ** 2 / 2 + 0.7 * PENALTIES[name](new)).x for old in weights
    ]
    assert penalised(weights, name, 0.7) == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("name", PENALTIES)
def test_many_penalty_steps_at_once_equal_one_after_another(name):
    eager = first = np.linspace(-12, 12, 97)
    for times in range(60):
        assert penalised(first, name, 0.2, times) == pytest.approx(eager, abs=1e-4)
        eager = penalised(eager, name, 0.2)


@pytest.mark.parametrize("name", PENALTIES)
def test_lazy_fobos_equals_eager(name):
    weights, largest = np.zeros((31, 3)), 0
    for epoch, order in enumerate(orders(60, 3)):
        step = 8 * fobos.DECAY**epoch
        for row in order:
            weights = penalised(weights + step * downhill(weights, row), name, step * 0.2 / 60)
            largest = max(largest, abs(weights).max())
    assert largest > BERHU_KNEE
    assert fit(f"fobos-{name}", DENSE, LABELS, epochs=3, step=8, strength=0.2).table() == pytest.approx(
        weights, abs=2e-3
    )


def test_cumulative_l1_follows_the_paper():
    weights, paid, owed = np.zeros((31, 3)), np.zeros((31, 3)), 0

    def pay(feature):
        for label, before in enumerate(weights[feature].copy()):
            if before > 0:
                weights[feature, label] = max(0, before - (owed + paid[feature, label]))
            elif before < 0:
                weights[feature, label] = min(0, before + (owed - paid[feature, label]))
            paid[feature, label] += weights[feature, label] - before

    for done, row in enumerate(np.concatenate(orders(60, 4))):
        step = 2 * cumulative_l1.DECAY ** (done / 60)
        owed += step * 0.5 / 60
        weights += step * downhill(weights, row)
        for feature in np.flatnonzero(ROWS[row]):
            pay(feature)
    for feature in range(31):
        pay(feature)
    model = fit("cumulative-l1", DENSE, LABELS, epochs=4, step=2, strength=0.5)
    assert model.table() == pytest.approx(weights, abs=1e-4)
    assert 0.3 < (model.weights == 0).mean() < 0.97


def test_adagrad():
    weights, squares = np.zeros((31, 3)), np.full((31, 1), 0.1)
    for row in np.concatenate(orders(60, 2)):
        slopes = downhill(weights, row)
        squares += (slopes**2).sum(axis=1, keepdims=True)
        weights += 0.7 * slopes / np.sqrt(squares)
    assert fit("adagrad", DENSE, LABELS, epochs=2, step=0.7).table() == pytest.approx(weights, abs=1e-4)


def test_the_step_for_hinge_loss_does_not_vanish_among_many_classes():
    generator, labels = np.random.default_rng(0), np.arange(2000) % 40
    dense = (generator.random((2000, 2000)) < np.where(np.arange(2000) % 40 == labels[:, None], 0.06, 0.02)) / 6.5
    assert abs(fit("sgd-hinge", dense, labels, 40, epochs=1).weights).max() > 0.1
