from pathlib import Path
from xml.etree import ElementTree

import pytest

import kugiri as engine

CUT = "青い 海 が 好き 。 青い 海 だ 。\n青い 海 と 空\n海 と 青い 空\n山 だ\n"
SHOWN = "--layer imported --function-words"


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "cut.seg").write_text(CUT, encoding="utf-8")


def words_in(picture):
    return set(ElementTree.parse(picture).getroot().itertext())


def test_words_says_what_it_hides_and_plots_the_ranks(kugiri, rows):
    Path("stop.txt").write_text("と\nだ\n", encoding="utf-8")
    printed = kugiri("words cut.seg --layer imported --no-punctuation --stop-file stop.txt --figure ranks.svg")
    assert rows(printed)[0] == [
        "word",
        "count",
        "documents",
        "as_substring",
        "length",
        "rate",
        "dp",
        "dp_norm",
        "juilland_d",
    ]
    assert [row[0] for row in rows(printed)[1:]] == ["青い", "海", "空", "が", "好き", "山"]
    assert "Filters hide 3 of 9: stop list 2, punctuation 1." in printed.err
    assert "青い" in words_in("ranks.svg")
    assert rows(kugiri("words cut.seg --layer imported --ngram 2 --top 1"))[1][:2] == ["青い 海", "3"]


def test_words_reuses_a_run_unless_the_settings_differ(kugiri):
    kugiri("import cut.seg --into p.kugiri")
    for options in "", "--ngram 2", "--seed 2":
        kugiri(f"words p.kugiri {options}")
    assert list(engine.open("p.kugiri").runs) == ["words", "words-2"]


def test_a_comparison_refuses_what_it_would_ignore(kugiri):
    assert "--ngram is for the plain list" in kugiri("words cut.seg --by x --ngram 2", status=2).err
    assert "--sort is for the plain list" in kugiri("substrings cut.seg --by x --sort count", status=2).err


def test_collocations_and_their_lines(kugiri, rows):
    printed = kugiri(f"collocations cut.seg {SHOWN} --phrase 海 --left 1 --right 1")
    assert [row[:5] for row in rows(printed)] == [
        ["word", "count", "left", "right", "frequency"],
        ["青い", "3", "3", "0", "4"],
        ["と", "2", "0", "2", "2"],
    ]
    assert rows(printed)[1][rows(printed)[0].index("mi")] == "" and "w = 2" in printed.err
    printed = kugiri(f"collocations cut.seg {SHOWN} --phrase 海 --lines 空")
    assert [row[2] for row in rows(printed)[1:]] == ["海と空", "海と青い空"]


def test_network_lists_edges_or_words_and_draws(kugiri, rows):
    printed = kugiri(f"network cut.seg {SHOWN} --figure network.svg")
    assert [(set(row[:2]), row[2]) for row in rows(printed)[1:]] == [({"青い", "海"}, "4")]
    assert {"青い", "海"} < words_in("network.svg")
    assert rows(kugiri(f"network cut.seg {SHOWN} --nodes"))[:2] == [
        ["word", "count", "community", "degree"],
        ["青い", "4", "1", "1"],
    ]
