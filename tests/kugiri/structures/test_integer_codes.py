import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.errors import InputError
from kugiri.structures.integer_codes import lists
from kugiri.structures.integer_codes.lists import decode_integers, encode_integers
from kugiri.structures.integer_codes.stream import CODES, PADDING, decode_stream, encode_stream
from kugiri.structures.sparse import read_only

NUMBERS = st.integers(0, 3) | st.integers(0, 2**32 - 1) | st.sampled_from([2**28 - 2, 2**28 - 1, 2**28, 2**32 - 1])


def skewed(count, seed=0):
    random = np.random.default_rng(seed)
    widths = np.repeat(random.integers(0, 33, count // 200 + 1), 200)[:count]
    widths = np.where(random.random(count) < 0.05, 32, widths)
    return random.integers(0, 1 << widths).astype(np.uint32)


@given(st.lists(st.lists(NUMBERS, max_size=40), max_size=5), st.sampled_from([list, sorted, lambda x: sorted(set(x))]))
@settings(max_examples=40)
def test_any_lists_come_back(given_lists, arrange):
    given_lists = [arrange(each) for each in given_lists]
    flat, starts = list(itertools.chain(*given_lists)), np.cumsum([0, *map(len, given_lists)])
    for code in CODES:
        decoded = decode_integers(encode_integers(flat, code, starts=starts))
        assert (decoded.values.tolist(), decoded.starts.tolist()) == (flat, starts.tolist())


@pytest.mark.parametrize("code", CODES)
def test_lists_run_across_chunks_and_parts(code, monkeypatch):
    monkeypatch.setattr(lists, "_PART", 9000)
    values = skewed(30_001)
    starts = np.sort([0, len(values), 9000, 9000, *np.random.default_rng(0).integers(0, 12_000, 10_000)])
    ascending = np.concatenate([np.sort(each) for each in np.split(values, starts[1:-1])])
    for each in values, ascending, np.zeros_like(values), np.full_like(values, 2**32 - 1):
        out = np.empty_like(values)
        decoded = decode_integers(encode_integers(each, code, starts=starts), out=out)
        assert decoded.values is out and np.array_equal(out, each) and np.array_equal(decoded.starts, starts)


def test_varbyte_is_the_papers():
    assert encode_stream(np.array([0b111001010101], np.uint32), 0)[1:].tobytes()[:2] == bytes([0b01010101, 0b10011100])


def test_sizes_are_near_the_papers_bound():
    members = np.sort(np.random.default_rng(0).choice(1 << 20, 1 << 16, replace=False))
    sizes = {code: len(encode_integers(members, code)) / 1024 for code in CODES}
    assert 43 < sizes["rice"] < 46 and sizes["rice"] < sizes["simple16"] < sizes["simple9"] < sizes["varbyte"] < 65
    assert sizes["newpfor"] < sizes["varbyte"]


@pytest.mark.parametrize("code", CODES)
def test_every_cut_and_every_changed_byte_is_an_error(code):
    data = encode_integers(skewed(40) >> 12, code, starts=[0, 7, 40])
    changed = [data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :] for place in range(len(data))]
    for damaged in [*(data[:length] for length in range(len(data))), data + bytes(4), *changed]:
        with pytest.raises(InputError, match="cut short or damaged"):
            decode_integers(damaged)


@given(st.integers(1, 9000), st.lists(st.tuples(st.integers(0, 12) | st.integers(0, 9999), NUMBERS), min_size=1))
def test_decoders_stay_in_bounds_even_where_the_checksum_is_right(count, changes):
    for code in range(len(CODES)):
        words = encode_stream(skewed(count), code)
        for place, word in changes:
            words[place % len(words)] = word
        guarded = np.full(count + 64, 7, np.uint32)
        decode_stream(read_only(np.pad(words, (0, PADDING)), np.uint32), code, guarded[32:-32])
        assert (guarded[:32] == 7).all() and (guarded[-32:] == 7).all()


def test_a_header_cannot_ask_for_more_than_the_data_could_hold():
    front = lists._HEADER.pack(b"KGI1", 4, 1, 0, 2**30) + bytes(8 * 1024)
    data = front + np.uint32(lists._checksum(np.frombuffer(front, np.uint32))).tobytes() + bytes(4 * PADDING)
    with pytest.raises(InputError, match="damaged"):
        decode_integers(data)


@pytest.mark.parametrize(
    ("values", "how"),
    [([-1], {}), ([2**32], {}), ([0.5], {}), ([[1]], {}), ([1], {"code": "zip"}), ([1, 2], {"starts": [0, 3, 2]})],
)
def test_what_cannot_be_coded_is_refused(values, how):
    with pytest.raises(InputError):
        encode_integers(values, **how)
