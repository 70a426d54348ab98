import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.corpus.corpus import Corpus, decode
from kugiri.monitor import Monitor
from kugiri.structures.fm_index import FMIndex, burrows_wheeler
from kugiri.structures.suffix_array import suffix_array
from kugiri.structures.text_index import PlainIndex
from kugiri.structures.wavelet_tree import look_up, rank_of, wavelet_tree


def both(text, alphabet_size):
    plain = PlainIndex(text, suffix_array(text, alphabet_size))
    return plain, FMIndex.from_arrays(FMIndex.of(*plain, alphabet_size, Monitor()).arrays)


def test_the_transform_of_the_papers_example():
    corpus = Corpus.from_texts(["abracadabra"])
    plain, compact = both(corpus.symbols, len(corpus.alphabet))
    assert decode(corpus.alphabet[burrows_wheeler(*plain)]).replace("\n", "$") == "ard$rcaaaabb"
    assert (compact.locate(compact.rows(corpus.symbols[:4].tolist()), Monitor()) + 1).tolist() == [8, 1]


@settings(max_examples=60)
@given(st.lists(st.text("ab海", max_size=70), max_size=6), st.data())
def test_it_counts_locates_and_extracts_as_the_plain_index_does(texts, data):
    corpus = Corpus.from_texts(texts)
    (plain, compact), length = both(corpus.symbols, 5), len(corpus.symbols)
    assert compact.is_sound()
    assert np.array_equal(compact.locate(range(length), Monitor()), plain.suffixes)
    pattern = data.draw(st.lists(st.integers(1, 4), min_size=1, max_size=4))
    assert compact.rows(pattern) == plain.rows(pattern)
    start, end = sorted(data.draw(st.integers(0, length)) for _end in "ab")
    assert np.array_equal(compact.extract(start, end), plain.extract(start, end))
    assert np.array_equal(compact.extract(0, length), plain.text)


def test_an_alphabet_of_thousands_takes_a_third_of_the_room():
    random = np.random.default_rng(0)
    text = np.append(random.zipf(1.2, 100_000) % 3000, 0).astype(np.uint16)
    plain, compact = both(text, 3000)
    assert 3 * sum(array.nbytes for array in compact.arrays.values()) < text.nbytes + plain.suffixes.nbytes
    assert np.array_equal(compact.locate(range(50_000, 52_000), Monitor()), plain.suffixes[50_000:52_000])

    tree, places = wavelet_tree(np.bincount(text), [text.astype(np.int32)]), random.integers(0, len(text), 300)
    symbols, ranks = look_up(tree, places)
    assert np.array_equal(symbols, text[places])
    for symbol, place, rank in zip(symbols, places, ranks, strict=True):
        assert rank == rank_of(tree, symbol, place) == np.count_nonzero(text[:place] == symbol)


def test_arrays_that_could_lead_a_kernel_astray_are_unsound():
    text = np.append(np.random.default_rng(0).integers(0, 9, 2000), 0).astype(np.uint16)
    arrays = both(text, 9)[1].arrays
    for name, array in arrays.items():
        for changed in array[:-1], array ^ (1 << 20), array.astype(np.int16)[None]:
            assert name == "counts" or not FMIndex.from_arrays(arrays | {name: changed}).is_sound()
    assert not FMIndex.from_arrays(arrays | {"counts": arrays["counts"] - 1}).is_sound()
