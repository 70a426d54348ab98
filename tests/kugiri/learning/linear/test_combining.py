import numpy as np
import pytest
from scipy.optimize import minimize

from kugiri.learning.linear.combining import combine, for_domain
from kugiri.learning.linear.model import Linear
from tests.kugiri.learning.linear.problems import documents, fit, one_example, sparse

MODELS = [one_example(seed, classes=2, features=2)[1] for seed in range(3)]
DISTANCES = {
    "l2": lambda mean, variance, means, variances: (mean - means) ** 2 + (variance - variances) ** 2,
    "kl": lambda mean, variance, means, variances: (
        np.log(variances / variance) + (variance + (mean - means) ** 2) / variances
    ),
}


@pytest.mark.parametrize("method", DISTANCES)
@pytest.mark.parametrize("weighted", [False, True])
def test_the_combination_is_nearest_to_all(method, weighted):
    means = np.array([model.table().ravel() for model in MODELS], float)
    variances = np.array([model.variance_table().ravel() for model in MODELS], float)
    counts = np.array([[1], [2], [1]]) * (1 - variances if weighted else 1)
    best = minimize(
        lambda x: (counts * DISTANCES[method](*np.split(x, 2), means, variances)).sum(),
        np.ones(12),
        bounds=[(None, None)] * 6 + [(1e-3, None)] * 6,
        tol=1e-12,
    )
    model = for_domain(MODELS, 1, method, weighted=weighted)
    assert np.append(model.table(), model.variance_table()) == pytest.approx(best.x, abs=1e-4)


@pytest.mark.parametrize("method", DISTANCES)
def test_of_two_domains_that_disagree_the_known_one_decides(method):
    models = [Linear.from_table(np.float32([[mean], [0]]), np.float32([[0.5], [1]])) for mean in (3, -3)]
    assert [for_domain(models, own, method).weights[0, 0] for own in (0, 1)] == pytest.approx([1, -1])


@pytest.mark.parametrize("method", DISTANCES)
def test_a_domain_has_no_say_about_a_feature_that_it_never_met(method):
    met, never = (
        Linear.from_table(np.float32([[mean], [0]]), np.float32([[variance], [1]]))
        for mean, variance in [(2, 0.5), (0, 1)]
    )
    assert combine([met, never], method).table()[:, 0] == pytest.approx([2, 0], abs=1e-4)
    assert combine([met, never], method, weighted=False).weights[0, 0] < 1.5


@pytest.mark.parametrize("method", DISTANCES)
def test_domains_with_words_of_their_own_classify_a_mixture_together(method):
    dense, labels = documents(classes=2, features=10)
    domains = [np.pad(dense, [(0, 0), (10 * number, 20 - 10 * number)]) for number in range(3)]
    models = [fit("cw", rows, labels, 2) for rows in domains]
    single, combined = (
        (model.scores(sparse(np.vstack(domains))).argmax(axis=1) == np.tile(labels, 3)).mean()
        for model in (models[0], combine(models, method))
    )
    assert single < 0.7 and combined == 1
