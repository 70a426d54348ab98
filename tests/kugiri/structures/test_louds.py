import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.errors import InputError
from kugiri.structures.louds import ABSENT, Trie
from kugiri.structures.louds_building import shape_of

KEYS = st.text("ab\0海𠮷", max_size=7) | st.text("ab", max_size=12)


def test_the_papers_tree():
    bits = "10 110 1110 110 0 0 0 0 0".replace(" ", "")
    assert "".join(map(str, shape_of(np.array([2, 3, 2, 0, 0, 0, 0, 0])).astype(int))) == bits
    trie = Trie.of(["cb", "ca", "ad", "ac", "ab", "c"])
    assert f"{trie.louds.shape.lines[1]:017b}"[::-1] == bits
    assert "".join(map(chr, trie.alphabet[trie.louds.labels[1:8]])) == "acbcdab"
    assert trie.keys(range(6)) == ["c", "ab", "ac", "ad", "ca", "cb"]


@given(st.lists(KEYS, max_size=60), st.lists(KEYS | st.just("z"), max_size=4))
def test_it_agrees_with_a_set(keys, others):
    trie = Trie.of(keys)
    spelt = trie.keys(range(len(trie)))
    assert sorted(spelt) == sorted(set(keys))
    assert trie.ids(keys + others).tolist() == [spelt.index(key) if key in keys else ABSENT for key in keys + others]
    counts = np.arange(len(trie)) % 3
    for text in others + [key[: len(key) // 2] for key in keys[:3]] + [key + "b" for key in keys[:2]]:
        assert trie.keys(trie.prefixes_of(text)) == sorted(key for key in spelt if text.startswith(key))
        below = [number for number, key in enumerate(spelt) if key.startswith(text)]
        assert trie.completions(text).tolist() == below
        assert trie.completions(text, counts, 3).tolist() == sorted(below, key=lambda number: -counts[number])[:3]


def test_many_keys_over_a_large_alphabet_take_about_two_bits_a_node():
    random = np.random.default_rng(0)
    keys = ["".join(map(chr, 0x4E00 + row[: 1 + row[0] % 4])) for row in random.integers(0, 20_000, (20_000, 4))]
    keys += ["\ud800", "long" * 10_000]
    trie = Trie.of(keys)
    assert len(trie) == len(set(keys)) and trie.keys(trie.ids(keys)) == keys and "long" not in trie
    assert 8 * trie.louds.shape.nbytes < 2.5 * len(trie.louds.labels)
    with pytest.raises(InputError):
        trie.keys([len(trie)])
