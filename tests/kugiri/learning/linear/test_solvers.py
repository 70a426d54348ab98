"""The learners that solve one problem over all the rows, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from kugiri.learning.linear import batch, svm
from kugiri.learning.linear.model import BIAS, Linear
from tests.kugiri.learning.linear.problems import documents, fit, sparse


@pytest.mark.parametrize(("classes", "noise"), [(2, 0.0), (2, 0.2), (5, 0.02)])
def test_the_svm_converges_to_liblinear(classes, noise, monkeypatch):
    monkeypatch.setattr(svm, "_TOLERANCE", 1e-4)
    dense, labels = documents(300, classes, noise=noise)
    peer, epochs = LinearSVC(C=2, intercept_scaling=BIAS, tol=1e-8).fit(dense, labels), []
    model = fit("svm", dense, labels, classes, strength=0.5, epochs=1000, after_epoch=epochs.append)
    assert len(epochs) < 1000
    assert model.weights[:, -len(peer.coef_) :] == pytest.approx(peer.coef_.T, abs=2e-3)
    assert model.bias[-len(peer.coef_) :] == pytest.approx(peer.intercept_, abs=2e-3)


@pytest.mark.parametrize(("learner", "share_of_l1"), [("logistic", 0), ("logistic-l1", 1)])
def test_logistic_regression_converges_to_scikit_learn(learner, share_of_l1, monkeypatch):
    monkeypatch.setattr(batch, "_TOLERANCE", 1e-9)
    dense, labels = documents(200, noise=0.3)
    dense[:, 7] = 0
    peer = LogisticRegression(C=2, l1_ratio=share_of_l1, solver="saga", tol=1e-8, max_iter=10_000, random_state=0)
    peer.fit(dense, labels)
    model = fit(learner, dense, labels, strength=0.5, epochs=1000)
    assert model.weights == pytest.approx(peer.coef_.T, abs=0.02)
    assert model.bias == pytest.approx(peer.intercept_ - peer.intercept_.mean(), abs=0.02)
    assert np.array_equal(model.weights == 0, peer.coef_.T == 0)


@pytest.mark.parametrize("classes", [*range(1, 19), 31, 32, 33, 34, 37, 64, 70])
def test_scores_are_a_matrix_product_for_any_number_of_classes(classes):
    generator, dense = np.random.default_rng(classes), documents()[0]
    dense[3] = 0
    model = Linear.from_table(generator.normal(size=(31, classes)).astype(np.float32))
    assert model.scores(sparse(dense)) == pytest.approx(dense @ model.weights + model.bias, abs=1e-5)
