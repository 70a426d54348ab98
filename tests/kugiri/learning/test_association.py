import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kugiri.learning.association import chi_squared, log_likelihood, log_ratio
from kugiri.learning.correspondence import correspondence
from kugiri.learning.significance import corrected_p, exact_p, g2_p
from kugiri.monitor import Monitor


def test_g2_and_log_ratio():
    counts = [26, 10, 0], [186, 1000, 5], [5, 0, 0], [141, 2000, 5]
    assert log_likelihood(*counts) == pytest.approx([11.3190, 22.0392, 0], abs=1e-4)
    assert log_ratio(*counts) == pytest.approx([1.9789, 5.3219, np.nan], abs=1e-4, nan_ok=True)
    assert g2_p(np.array([11.319, 0, 1e6])) == pytest.approx([0.000767, 1, 0], abs=1e-6)


def test_chi_squared():
    hotel = np.array([[26, 160], [5, 136]])
    assert chi_squared(hotel) == pytest.approx((10.1717, 1, 0.00143, 0), abs=1e-4)
    assert chi_squared(hotel, yates=True) == pytest.approx((8.9923, 1, 0.00271, 0), abs=1e-4)
    huge = np.array([[60_000, 3 * 10**9 - 60_000], [40_000, 4 * 10**9 - 40_000]])
    assert chi_squared(huge).statistic == pytest.approx(12000.1714)
    assert np.isnan(chi_squared(np.array([[0, 3], [0, 4]])).p)


@given(st.tuples(*[st.integers(0, 400)] * 4))
def test_exact_p_is_fishers(cells):
    a, b, c, _d = cells
    [p] = exact_p(np.array([a]), np.array([a + b]), np.array([a + c]), sum(cells), Monitor())
    assert p == pytest.approx(stats.hypergeom.sf(a - 1, sum(cells), a + b, a + c) if sum(cells) else 1, rel=1e-6)


def test_only_tests_that_could_do_as_well_count():
    tested, sizes = np.array([0, 0, 1000, *[0] * 7, 3]), np.array([50, 50], np.int32)
    assert corrected_p(np.array([0.001, 0.3]), tested, sizes, Monitor()) == pytest.approx([0.006, 1])


def test_correspondence_keeps_chi_squared_distances():
    counts = np.random.default_rng(0).integers(1, 30, (6, 4))
    found, profiles = correspondence(counts), counts / counts.sum(axis=1, keepdims=True)
    distance = np.sqrt((((profiles[0] - profiles[3]) ** 2) / (counts.sum(axis=0) / counts.sum())).sum())
    assert np.linalg.norm(found.rows[0] - found.rows[3]) == pytest.approx(distance)
    assert found.shares.sum() == pytest.approx(1) and found.columns.shape == (4, 3)
