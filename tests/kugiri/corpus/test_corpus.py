from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.corpus.columns import by_document
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import Documents, assemble
from kugiri.corpus.scripts import letter_scripts
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.table import text_column
from kugiri.workspace.workspace import Workspace
from tests.texts import cut_text, index_of

SURVEY = Corpus.from_texts(
    ["a", "b", "c", "d"], {"Sex": Labels.of("FMFM"), "age": Labels.of(["１０代", "", "20", "20"])}
)


@given(st.lists(st.text()))
def test_any_text_comes_back_exactly(texts):
    corpus = Corpus.from_texts(texts)
    assert list(corpus.texts()) == corpus.extract_all(corpus.starts[:-1], corpus.starts[1:] - 1) == texts


def test_more_distinct_characters_than_sixteen_bits_hold():
    text = "".join(map(chr, range(0x20000, 0x20000 + 70_000)))
    index = index_of([text, text[-3:]])
    assert index.corpus.text(0) == text
    assert sorted(index.locate(text[-2:])[0]) == [69_998, 70_002]


def test_files_are_joined_with_their_columns_origins_and_words():
    words = cut_text("海|が")[1]
    batches = [
        Documents(["x", "y"], {"Sex": Labels.of("FM")}, origin="2024/a.csv"),
        Documents(["海が"], {"sex": Labels.of("F"), "age": Labels.of("9")}, words, origin="2025/b.csv"),
    ]
    corpus, layer = assemble(batches, Monitor())
    assert {name: labels.strings() for name, labels in corpus.metadata.items()} == {
        "folder": ["2024", "2024", "2025"],
        "file": ["a.csv", "a.csv", "b.csv"],
        "Sex": ["F", "M", "F"],
        "age": ["", "", "9"],
    }
    assert corpus.extract_all(layer.starts, layer.ends) == ["海", "が"]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [({"sex": ["f"]}, [0, 2]), ({"age": ["10代", ""]}, [0, 1]), ({"Sex": ["M"], "AGE": ["20"]}, [3])],
)
def test_a_filter_forgives_case_and_width(conditions, expected):
    assert np.flatnonzero(Workspace(SURVEY).where(conditions).selected).tolist() == expected


@pytest.mark.parametrize(
    ("conditions", "message"), [({"job": ["x"]}, "columns are Sex, age"), ({"Sex": ["X"]}, "values are F, M")]
)
def test_a_filter_that_can_match_nothing_says_what_there_is(conditions, message):
    with pytest.raises(InputError, match=message):
        Workspace(SURVEY).where(conditions)


def test_scripts_are_named():
    code_points = np.array([*map(ord, "𠮷あアaя1ก\u1a20한。")], np.int32)
    expected = ["Han", "Hiragana", "Katakana", "Latin", "Cyrillic", "", "Thai", "Tai Tham", "Hangul", ""]
    assert letter_scripts(code_points).strings() == expected


def test_a_column_by_document_previews_each_rows_own_document():
    texts = text_column("text", "Text", ["first", "second"])
    column = by_document(replace(texts, preview=texts.cells), np.array([1, 1, 0]))
    assert column.preview(np.array([0, 2])) == column.cells(np.array([0, 2])) == ["second", "first"]
