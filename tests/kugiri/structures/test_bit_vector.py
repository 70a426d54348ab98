import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kugiri.structures.bit_vector import any_between, bits_at, bits_where


@given(st.lists(st.sampled_from([0, 0, 0, 0, 1, 2]), max_size=100))
def test_every_range_agrees_with_a_scan(symbols):
    text = np.array(symbols, np.uint16)
    starts, ends = np.indices((len(text) + 1,) * 2, np.int32).reshape(2, -1)
    expected = [1 in symbols[start:end] for start, end in zip(starts, ends, strict=True)]
    chosen = bits_where(text, np.array([False, True, False]))
    assert any_between(chosen, starts, ends).tolist() == expected
    assert np.array_equal(bits_at(np.flatnonzero(text == 1)[::-1].astype(np.int32), len(text)), chosen)
