import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.pair_table import COUNT, claim, find, pair_table, release
from kugiri.structures.span_table import number_spans


@kernel
def toggle(table, first, second):
    row = find(table, first, second)
    if table[row, COUNT]:
        release(table, row)
        return True
    table[claim(table, first, second), COUNT] = 1
    return False


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 4)), min_size=30))
def test_a_crowded_pair_table_behaves_as_a_set(pairs):
    table, expected = pair_table(20), set()
    for pair in pairs:
        assert toggle(table, *pair) == (pair in expected)
        expected ^= {pair}
    assert {(first, second) for first, second, count, _ in table.tolist() if count} == expected


@pytest.mark.parametrize("block", [150_000, 1_000_000])
def test_spans_are_numbered_as_a_dict_would_while_the_table_grows(block, monkeypatch):
    monkeypatch.setattr("kugiri.structures.span_table._BLOCK", block)
    generator = np.random.default_rng(0)
    text = generator.integers(0, 30, 400_000).astype(np.uint16)
    starts = np.arange(len(text) - 6, dtype=np.int32)
    ends = starts + generator.integers(0, 6, len(starts), np.int32)
    known, data = {}, text.tobytes()
    expected = [known.setdefault(data[2 * a : 2 * b], len(known)) for a, b in zip(starts, ends, strict=True)]
    numbers, firsts = number_spans(text, starts, ends, Monitor())
    assert numbers.tolist() == expected
    assert np.array_equal(firsts, np.unique(expected, return_index=True)[1])
