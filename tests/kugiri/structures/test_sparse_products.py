import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.structures import sparse_join, sparse_transposing
from kugiri.structures.sparse_join import close_groups, close_pairs
from kugiri.structures.sparse_pairs import METHODS
from kugiri.structures.sparse_products import SparseMatrix


def drawn(random, rows, columns):
    """Small whole numbers, so that products are exact and ties are common. Rows differ widely in length."""
    return random.integers(-1, 4, (rows, columns)) * (random.random((rows, columns)) < random.random((rows, 1)) ** 3)


@given(st.integers(0, 10**6), st.integers(0, 40), st.integers(1, 300), st.sampled_from(METHODS))
@settings(max_examples=60)
def test_every_method_gives_the_plain_products(seed, rows, columns, method):
    random = np.random.default_rng(seed)
    plain, queries = drawn(random, rows, columns), drawn(random, 4, columns)
    matrix, asked = SparseMatrix.of(sparse.csr_array(plain)), sparse.coo_array(queries)
    for among in None, np.flatnonzero(random.random(rows) < 0.2):
        numbers = np.arange(rows) if among is None else among
        expected = queries @ plain[numbers].T
        assert np.array_equal(matrix.products(asked, among, method=method), expected)
        order = np.argsort(-expected, axis=1, kind="stable")[:, :5]
        best, found = np.take_along_axis(expected, order, 1), matrix.nearest(asked, 5, among, method=method)
        assert np.array_equal(found.products, best.clip(0))
        assert np.array_equal(found.rows, np.where(best > 0, numbers[order], -1))


def test_what_would_lead_a_kernel_astray_is_refused():
    matrix = SparseMatrix.of(sparse.eye_array(3))
    for query, how in (4, {}), (3, {"among": [3]}), (3, {"among": [-1]}), (3, {"method": "guess"}):
        with pytest.raises(InputError):
            matrix.nearest(sparse.eye_array(query), **how)
    for malformed in np.eye(3), sparse.csr_array(([1.0], [7], [0, 1]), (1, 3)), sparse.csr_array((1, 2**32)):
        with pytest.raises(InputError, match="well-formed"):
            SparseMatrix.of(malformed)


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize("threshold", [0.3, 0.7, 0.9, 1])
def test_close_rows_are_exactly_those_of_the_full_product(threshold, threads, monkeypatch):
    monkeypatch.setenv("KUGIRI_THREADS", threads)
    monkeypatch.setattr(sparse_transposing.row_blocks, "__defaults__", (500,))
    random = np.random.default_rng(0)
    originals = random.random((40, 200)) * (random.random((40, 200)) < random.random((40, 1)) ** 2 + 0.02)
    plain = originals[random.integers(0, 40, 900)] * (random.random((900, 200)) < 1.3 - random.random((900, 1)))
    plain[300:850] = plain[plain.sum(1).argmax()]  # enough pairs for several rounds
    plain /= np.linalg.norm(plain, axis=1, keepdims=True).clip(1e-9)
    rows, selected = SparseMatrix.of(sparse.csr_array(plain)).rows, random.random(900) < 0.97
    close = np.triu(plain @ plain.T >= threshold - 1e-6, 1) & np.outer(selected, selected)

    pairs = close_pairs(rows, selected, threshold, Monitor())
    assert np.array_equal(np.sort(pairs.earlier * 900 + pairs.later), np.flatnonzero(close))
    assert np.allclose(pairs.products, (plain @ plain.T)[pairs.earlier, pairs.later], atol=1e-6)
    original_of = {}
    for row in range(900):
        for copy in [] if row in original_of else np.flatnonzero(close[row]):
            original_of.setdefault(copy, row)
    groups = close_groups(rows, selected, threshold, Monitor())
    assert sorted(zip(groups.later, groups.earlier, strict=True)) == sorted(original_of.items())

    monkeypatch.setattr(sparse_join, "MOST_PAIRS", 1000)
    with pytest.raises(InputError, match="over 1,000 pairs"):
        close_pairs(rows, selected, threshold, Monitor())
