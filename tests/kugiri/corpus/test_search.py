import collections
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kugiri.corpus.corpus import Corpus, decode
from kugiri.corpus.hits import Hits
from kugiri.corpus.search_copy import SearchCopy
from tests.texts import documents, everything, index_of, occurrences


def search(texts, phrase, **options):
    index = index_of(texts, **options)
    return Hits.of_string(index, phrase, everything(index))


@given(documents(), st.text("ab海𠮷\0\n", min_size=1, max_size=3), st.lists(st.booleans(), min_size=4, max_size=4))
def test_hits_agree_with_a_plain_scan_under_any_filter(texts, phrase, chosen):
    hits = Hits.of_string(index_of(texts), phrase, np.array(chosen[: len(texts)]))
    expected = [
        (number + 1, text[max(start - 3, 0) : start], phrase, text[start + len(phrase) :][:3])
        for number, text in enumerate(texts)
        for start in occurrences(text, phrase)
        if chosen[number]
    ]
    assert list(hits.concordance(3)) == expected
    per_document = collections.Counter(row[0] for row in expected)
    assert dict(list(hits.by_document())) == per_document
    assert hits.document_count(2) == sum(count >= 2 for count in per_document.values())


@given(documents("ab海"))
def test_a_concordance_sorts_outwards_from_the_match(texts):
    lines = search(texts, "a").concordance(10)
    assert lines.sorted_by("right")["right"] == sorted(lines["right"])
    assert lines.sorted_by("left")["left"] == sorted(lines["left"], key=lambda left: left[::-1])
    assert list(lines.containing("b海")) == [row for row in lines if "b海" in row[1] or "b海" in row[3]]


@given(documents("ab海"), st.sampled_from(["left", "right"]))
def test_extensions_share_out_the_hits_and_count_as_searches_do(texts, side):
    rows = list(search(texts, "ab").extensions(side))
    for phrase, count, document_count in rows:
        assert count == sum(len(occurrences(text, phrase)) for text in texts)
        assert document_count == sum(phrase in text for text in texts)
    at_edges = sum(text.startswith("ab") if side == "left" else text.endswith("ab") for text in texts)
    assert sum(row[1] for row in rows) == sum(text.count("ab") for text in texts) - at_edges


def test_an_extension_runs_on_while_its_hits_agree():
    rows = list(search(["沖縄料理が", "沖縄料理を", "沖縄県です"], "沖縄").extensions("right"))
    assert rows == [("沖縄料理", 2, 2), ("沖縄県", 1, 1)]


@pytest.mark.parametrize(
    ("text", "phrase", "matches"),
    [
        ("KとＫとk", "K", ["K", "Ｋ", "k"]),
        ("ｶﾞｲﾄﾞとガイドとカ\u3099イド", "ガイド", ["ｶﾞｲﾄﾞ", "ガイド", "カ\u3099イド"]),
        ("ガイド", "ｶﾞ", ["ガ"]),
        ("Vie\u0323\u0302t, Vie\u0302\u0323t", "việt", ["Vie\u0323\u0302t", "Vie\u0302\u0323t"]),
        ("\u1112\u1161\u11ab한", "한", ["\u1112\u1161\u11ab", "한"]),
        ("\u0958 \u0915\u093c", "\u0958", ["\u0958", "\u0915\u093c"]),
        ("Straße STRASSE", "ß", ["ß"]),
        ("①と1", "1", ["1"]),
        ("น้ำดี", "น้ำ", ["น้ำ"]),
    ],
)
def test_search_folds_width_composition_and_case_and_shows_the_original(text, phrase, matches):
    assert search([text], phrase).concordance()["match"] == matches


def test_case_can_matter():
    assert search(["Sea sea"], "Sea", fold_case=False).concordance()["match"] == ["Sea"]


def test_places_are_code_points_of_the_stored_text():
    hits = search(["ｶﾞ", "ｶﾞ…①海", "𠮷田と😀海"], "海")
    assert [hits.place(0), hits.place(1)] == [(1, 4, 5), (2, 4, 5)]
    assert [offsets.tolist() for offsets in hits.offsets_in(1)] == [[4], [5]]


@given(st.lists(st.text("aeカ\u0301\u0302\u3099\u1112\u1161\u11ab"), min_size=1, max_size=3))
def test_the_search_copy_is_nfc_and_its_offsets_map_both_ways(texts):
    corpus = Corpus.from_texts(texts)
    copy = SearchCopy.of(corpus, fold_case=False)
    folded = decode(copy.alphabet[copy.symbols])
    assert unicodedata.normalize("NFC", folded) == unicodedata.normalize("NFC", "\n".join([*texts, ""]))
    positions = np.arange(len(folded) + 1)
    stored = copy.stored(positions)
    assert [unicodedata.normalize("NFC", piece) for piece in corpus.extract_all(stored[:-1], stored[1:])] == [*folded]
    assert np.array_equal(copy.searched(stored), positions)
    assert np.array_equal(copy.stored(copy.starts), corpus.starts)


def test_extensions_of_spaced_text_are_words():
    hits = search(["a very big sea", "very big, very bad", "very, very"], "very")
    assert list(hits.extensions("right")) == [("very big", 2, 2), ("very bad", 1, 1), ("very,", 1, 1)]
    assert list(hits.extensions("left")) == [(", very", 2, 2), ("a very", 1, 1)]
