import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kugiri
from kugiri.corpus.corpus import Corpus
from kugiri.figures.svg import as_svg
from kugiri.labels import Labels
from kugiri.searching.forms import matches
from kugiri.workspace.concordance import concordance, containing_strings, strip, trend
from kugiri.workspace.recoding import recode
from kugiri.workspace.workspace import Workspace
from tests.texts import cut_text

WORDS = st.lists(st.lists(st.sampled_from(["x", "a", "ab", "b"]), min_size=1, max_size=8), min_size=1, max_size=4)


def plain(*texts, **metadata):
    return Workspace(Corpus.from_texts(texts, {name: Labels.of(values) for name, values in metadata.items()}))


@given(WORDS, st.lists(st.sampled_from(["L1", "L2", "R1", "R3"]), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_lines_sort_on_positions_as_python_would(sentences, keys, by_words, commonest_first):
    corpus, layer = cut_text(*map(" ".join, sentences))
    workspace = Workspace(corpus)
    units = sentences if by_words else list(map("".join, sentences))
    places = [(each, at) for each in units for at, unit in enumerate(each) if unit == "x"]

    def beside(key):
        step = int(key[1]) * (1 if key[0] == "R" else -1)
        return [each[at + step] if 0 <= at + step < len(each) else "" for each, at in places]

    def order(hit):
        return [(-column.count(column[hit]) * commonest_first, column[hit]) for column in map(beside, keys)]

    hits = kugiri.search(workspace, "x")
    lines = concordance(workspace, hits, sort=keys, commonest_first=commonest_first, layer=layer if by_words else None)
    assert lines.rows.tolist() == sorted(range(len(places)), key=order)


def test_the_rest_of_a_word_is_the_nearest_position():
    corpus, layer = cut_text("北海道|へ")
    workspace = Workspace(corpus)
    workspace.add_layer("words", layer)
    lines = concordance(workspace, kugiri.search(workspace, "海"), sort=["l1", "R1", "R2", "R3"])
    assert lines["sorted_by"] == ["北 · 道 · へ · –"]


def test_lines_show_and_sort_by_recoded_variables():
    workspace = plain("x1", "x2", "x3", size=["low", "NA", "high"], match="abc")
    recode(workspace, "size", merge={"big": "high"}, order=["low"])
    hits = kugiri.search(workspace, "x")
    lines = concordance(workspace, hits, sort="SIZE", columns=["size", "match"])
    assert lines.header == ["document", "left", "match", "right", "size", "source_match"]
    assert lines["size"] == ["low", "big", "NA"]
    with pytest.raises(kugiri.InputError, match=r"L1 to L9.*size.*not by L0"):
        concordance(workspace, hits, sort="L0")


def test_a_sample_is_seeded_and_grows():
    workspace = plain("x" * 200)
    hits = kugiri.search(workspace, "x")
    small, again, large, other = (
        concordance(workspace, hits, sample=size, seed=seed).rows.tolist()
        for size, seed in [(9, 1), (9, 1), (50, 1), (9, 2)]
    )
    assert small == again == sorted(small) != other and set(small) < set(large) and len(large) == 50
    assert hits.sample(9, 1).starts.tolist() == small and len(hits.sample(999)) == 200


def test_containing_strings_are_listed_with_words_first():
    workspace = plain("美ら海と海岸と海岸、海", "美ら海から海へ、北海道")
    table = containing_strings(workspace, kugiri.search(workspace, "海"))
    assert list(table.head(2)) == [("海岸", 2), ("北海道", 1)]
    assert {("美ら海", 2), ("ら海", 3)} < set(table) and "、海" not in table["string"]
    assert not len(containing_strings(workspace, kugiri.search(workspace, "山")))


def test_matches_fold_as_the_search_does():
    hits = kugiri.search(plain("Sea sea see", "sea"), r"se\w", mode="regex")
    assert list(matches(hits)) == [("Sea", 3, 2), ("see", 1, 1)]


def test_the_trend_of_a_teacher_over_three_parts():
    sizes, counts = (49_489, 25_336, 85_993), (509, 85, 1)
    texts = [("先生" * count).ljust(size, "…") for size, count in zip(sizes, counts, strict=True)]
    workspace = plain(*texts, "先生", part=[*"上中下", ""])
    found = trend(workspace, kugiri.search(workspace, "先生"), "part")
    assert found.table()["per_10000"] == [102.85, 33.55, 0.12] and found.table()["value"] == [*"上中下"]
    assert found.notes() == ["DP 0.5477, Juilland's D 0.3352. 1 hit has no part."]
    assert "中: 33.55 per 10,000" in found.chart().describe(1) and "上" in as_svg(found.chart())


def test_a_trend_follows_the_filter_and_has_no_rate_without_text():
    workspace = plain("ab", "", "aa", g="xyz").where(g=["x", "y"])
    found = trend(workspace, {text: kugiri.search(workspace, text) for text in "ac"}, "g")
    assert [row[:4] for row in found.table()] == [
        ("a", "x", 1, 5000),
        ("a", "y", 0, None),
        ("c", "x", 0, 0),
        ("c", "y", 0, None),
    ]
    assert found.notes() == ["", ""]


def test_a_strip_lays_documents_out_by_group():
    workspace = plain("..x", "x..", "x.x", "xxx", chapter=["2", "", "1", "3"]).where(chapter=["1", "2", ""])
    figure = strip(workspace, kugiri.search(workspace, "x"), "chapter")
    table = figure.table()
    assert table["part"] == ["1", "1", "2", "(missing)"] and table["offset"] == [0, 2, 2, 0]
    assert np.allclose(table["place"], np.array([0, 2, 6, 8]) / 12, atol=1e-5)
    assert figure.describe(0) == "2 · Document 1\n..x"
    assert re.findall(r">([^<>]+)</text>", as_svg(figure))[-3:] == ["1", "2", "(missing)"]


@pytest.mark.parametrize("by", ["", "n"])
@pytest.mark.parametrize("text", ["x", "y"])
def test_a_strip_is_drawn_with_any_number_of_parts_and_hits(by, text):
    workspace = plain(*["x", "", "..x"] * 2000, n=map(str, range(6000)))
    assert as_svg(strip(workspace, kugiri.search(workspace, text), by)).count("<rect") < 12_000
