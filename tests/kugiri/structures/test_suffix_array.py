import itertools

import numpy as np
import pydivsufsort
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.errors import Cancelled
from kugiri.monitor import Monitor
from kugiri.structures.lcp import lcp_array
from kugiri.structures.ordered_code import LONGEST_CODE, OrderedCode
from kugiri.structures.suffix_array import suffix_array
from kugiri.structures.suffix_search import count_spans

symbol_lists = st.builds(list.__mul__, st.lists(st.integers(0, 3), max_size=60), st.sampled_from([1, 1, 2, 7]))


def shared(symbols, one, other):
    length = 0
    while symbols[one + length] == symbols[other + length] != 0:
        length += 1
    return length


def test_the_worked_example_of_okanohara():
    text = np.array([*b"abracadabra", 0], np.uint16)
    assert (suffix_array(text, 256) + 1).tolist() == [12, 11, 8, 1, 4, 6, 9, 2, 5, 7, 10, 3]


@given(symbol_lists, st.sampled_from([np.uint16, np.int32]))
def test_suffixes_agree_with_sorting(symbols, width):
    expected = sorted(range(len(symbols)), key=lambda start: symbols[start:])
    assert suffix_array(np.array(symbols, width), 4).tolist() == expected


@given(symbol_lists)
def test_common_prefixes_agree_with_comparing_and_stop_at_a_documents_end(symbols):
    symbols = [*symbols, 0]
    text = np.array(symbols, np.uint16)
    suffixes = suffix_array(text, 4)
    assert lcp_array(text, suffixes).tolist() == [0, *map(shared, [symbols] * len(text), suffixes, suffixes[1:])]


def fibonacci_word(length):
    shorter, longer = [1], [1, 2]
    while len(longer) < length:
        shorter, longer = longer, longer + shorter
    return np.array(longer)


@pytest.mark.parametrize(
    "symbols",
    [
        np.random.default_rng(0).zipf(1.5, 1_300_000) % 255 + 1,
        np.tile(np.random.default_rng(1).integers(1, 5, 3000), 100),
        np.ones(300_000),
        fibonacci_word(200_000),
    ],
    ids=["skewed", "copies", "one letter", "fibonacci"],
)
def test_large_texts_agree_with_divsufsort(symbols):
    text = np.append(symbols, 0).astype(np.uint8)
    expected = pydivsufsort.divsufsort(text)
    suffixes = suffix_array(text.astype(np.uint16), 256)
    assert np.array_equal(suffixes, expected)
    assert np.array_equal(lcp_array(text.astype(np.uint16), suffixes)[1:], pydivsufsort.kasai(text, expected)[:-1])


@given(st.lists(st.integers(1, 2), min_size=1, max_size=40))
def test_counting_a_span_agrees_with_a_scan(symbols):
    text = np.array([*symbols, 0], np.uint16)
    starts, ends = (bounds.astype(np.int32) for bounds in np.triu_indices(len(text), 1))
    expected = [
        sum(symbols[place : place + end - start] == symbols[start:end] for place in range(len(symbols)))
        for start, end in zip(starts, ends, strict=True)
    ]
    assert count_spans(text, suffix_array(text, 3), starts, ends).tolist() == expected


def test_sorting_can_be_cancelled():
    monitor = Monitor(lambda fraction, step: fraction > 0.2 and monitor.cancel())
    with pytest.raises(Cancelled):
        suffix_array(fibonacci_word(1000).astype(np.uint16), 3, monitor)


runs = st.lists(st.tuples(st.integers(0, 3), st.sampled_from([1, 1, 2, 150, 700])), max_size=6)


@given(runs, st.integers(1, 12), st.sampled_from([4, 70_000]))
def test_long_runs_and_repeats_sort_rightly_in_small_blocks(pieces, copies, alphabet_size):
    text = np.array([symbol for symbol, length in pieces for _ in range(length)] * copies + [1, 0], np.uint8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kugiri.structures.suffix_array._SCAN_BLOCK", 997)
        found = suffix_array(text.astype(np.int32), alphabet_size)
    assert np.array_equal(found, pydivsufsort.divsufsort(text))


@given(st.lists(st.sampled_from([0, 1, 50, 2**20, 2**26]), min_size=1, max_size=30))
def test_the_ordered_code_keeps_order_and_no_code_begins_another(counts):
    words = OrderedCode.of(np.array(counts)).table.tolist()
    codes = [f"{word:063b}"[: word & 63] for word in words]
    assert all("1" in code and len(code) <= LONGEST_CODE for code in codes)
    assert all(one < other and not other.startswith(one) for one, other in itertools.pairwise(codes))
