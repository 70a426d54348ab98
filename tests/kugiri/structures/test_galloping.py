import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kugiri.structures.galloping import last_at_most


@given(st.lists(st.integers(0, 40), max_size=40), st.lists(st.integers(-1, 41), max_size=20))
def test_it_agrees_with_numpy_in_any_order(values, queries):
    values, queries = np.sort(np.array(values, np.int32)), np.array(queries, np.int32)
    assert last_at_most(values, queries).tolist() == (values.searchsorted(queries, "right") - 1).tolist()
