import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.utils.extmath import randomized_svd as peer_svd

from kugiri.learning.svd import product, randomized_svd
from kugiri.monitor import Monitor


def random_matrix(height, width, density, seed=0):
    return sparse.random_array((height, width), density=density, format="csr", dtype=np.float32, rng=seed)


@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 70), st.floats(0, 1))
def test_products_agree_with_scipy(height, width, columns, density):
    matrix, dense = random_matrix(height, width, density), np.random.default_rng(0).random((width, columns), "f")
    assert np.allclose(product(matrix, dense, Monitor()), matrix @ dense, atol=1e-4)
    assert np.allclose(product(matrix, dense, Monitor(), there_and_back=True), matrix.T @ (matrix @ dense), atol=1e-3)


@given(st.integers(1, 20), st.integers(1, 20), st.floats(0, 1), st.integers(0, 99))
def test_a_small_matrix_is_factored_whole_whatever_its_rank(height, width, density, seed):
    matrix = random_matrix(height, width, density, seed)
    left, values, right = randomized_svd(matrix, 25, Monitor())
    assert np.allclose(values, np.linalg.svd(matrix.toarray())[1][: len(values)], atol=2e-3)
    assert np.allclose(left * values @ right.T, matrix.toarray(), atol=0.02)


@pytest.mark.parametrize("shape", [(700, 300), (300, 700)])
def test_the_error_is_within_one_percent_of_scikit_learns_on_any_number_of_threads(shape, monkeypatch):
    matrix = sparse.csr_array(random_matrix(*shape, 0.05) * (1 + np.arange(shape[1], dtype="f")) ** -0.5)
    monkeypatch.setenv("KUGIRI_THREADS", "1")
    left, values, right = randomized_svd(matrix, 40, Monitor())
    u, s, vt = peer_svd(matrix, 40, random_state=0)
    assert np.linalg.norm(matrix - left * values @ right.T) < 1.01 * np.linalg.norm(matrix - u * s @ vt)
    assert np.allclose(left.T @ left, np.eye(40), atol=1e-3) and np.allclose(right.T @ right, np.eye(40), atol=1e-3)
    monkeypatch.setenv("KUGIRI_THREADS", "3")
    assert np.array_equal(randomized_svd(matrix, 40, Monitor()).left, left)
