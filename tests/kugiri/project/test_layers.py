import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layout import Layout
from kugiri.project.bundle import DAMAGE, from_bytes, to_bytes
from kugiri.project.layers import placed_layer, stored_layer
from tests.kugiri.project.samples import pieces

TEXTS = st.text("ab海𠮷\0 \n", max_size=8)


def layout(corpus):
    return Layout(corpus.ids, corpus.starts)


@settings(derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=5), st.lists(TEXTS, max_size=3), st.randoms())
def test_a_layer_stays_on_its_text_as_documents_come_go_and_move(old, added, random):
    before = Corpus.from_texts(old)
    stored = from_bytes(to_bytes(stored_layer(pieces(before), layout(before))), "layer")
    documents = list(enumerate(old + added, 1))
    documents = random.sample(documents, random.randint(0, len(documents)))
    ids = np.array([id for id, _text in documents], np.int32)
    after = Corpus.from_texts([text for _id, text in documents], ids=ids)

    placed, expected = placed_layer(stored, layout(after)), pieces(after).within(after, ids <= len(old))

    for name in "starts", "ends", "sentences":
        assert getattr(placed, name).dtype == np.int32
        assert getattr(placed, name).tolist() == getattr(expected, name).tolist()
    assert placed.columns["form"].strings() == expected.columns["form"].strings()


@pytest.mark.parametrize(
    "name, values",
    [
        ("starts", [-1, 2, 0]),
        ("starts", [2, 0, 0]),
        ("starts", [0, 2, 3]),
        ("ends", [2, 5, 2]),
        ("ends", [2, 4]),
        ("sentences", [0, 2, 4]),
        ("sentences", [0, 0, 3]),
        ("sentences", []),
        ("documents", [1]),
        ("documents", [2, 1]),
        ("columns.form", [0, 1, 3]),
        ("columns.form", [0, -1, 2]),
    ],
)
def test_a_stored_layer_that_would_index_out_of_bounds_is_refused(name, values):
    corpus = Corpus.from_texts(["abcd", "ef"])
    stored = stored_layer(pieces(corpus), layout(corpus))
    with pytest.raises(DAMAGE):
        placed_layer(stored._replace(arrays={**stored.arrays, name: np.array(values, np.int32)}), layout(corpus))
