import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kugiri.classification.folds import BLANK, UNTESTED, deal, enough, text_digests
from kugiri.corpus.corpus import Corpus
from kugiri.monitor import Monitor


def digests(texts):
    return text_digests(Corpus.from_texts(texts), Monitor())


def test_texts_are_the_same_whatever_their_case_width_and_spaces():
    found = digests(["Sea 海", "ｓｅａ海\n", "海sea", "", " \u3000\n", "𠮷", "𠮷𠮷"]).tolist()
    assert found[0] == found[1] and found[3] == found[4] == BLANK and len(set(found)) == 5


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 25)), min_size=1, max_size=60), st.integers(3, 6))
def test_identical_texts_share_a_fold(rows, count):
    labels, texts = np.array(rows).T
    folds = deal(labels.astype(np.int32), texts.astype(np.uint64), count, 0)
    assert all(len(set(folds[texts == text])) == 1 for text in texts)
    assert set(folds) - {UNTESTED} == set(range(folds.max() + 1)) and folds.max() < count


@given(st.lists(st.integers(0, 4), min_size=1, max_size=80), st.integers(3, 6))
def test_each_class_is_spread_evenly_and_a_single_document_is_never_tested(labels, count):
    labels = np.array(labels, np.int32)
    folds = deal(labels, np.arange(len(labels), dtype=np.uint64) + 1, count, 0)
    for own in (folds[labels == label] for label in set(labels)):
        assert own[0] == UNTESTED if len(own) == 1 else np.ptp(np.bincount(own, minlength=count)) <= 1


def test_the_seed_chooses_the_folds():
    labels, texts = np.arange(50, dtype=np.int32) % 2, np.arange(50, dtype=np.uint64) + 1
    assert (
        deal(labels, texts, 5, 1).tolist() == deal(labels, texts, 5, 1).tolist() != deal(labels, texts, 5, 2).tolist()
    )


def test_no_more_folds_are_taken_than_are_needed():
    folds = np.arange(50, dtype=np.int32) % 5
    assert [list(enough(folds, 10, fold)) for fold in range(5)] == [[1], [0], [3], [2], [0]]
    assert list(enough(folds, 11)) == [0, 1] and sorted(enough(folds, 99, 2)) == [0, 1, 3, 4]
