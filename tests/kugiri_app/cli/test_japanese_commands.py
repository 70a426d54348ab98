"""Commands talk Japanese to people, and give scripts what they give in English."""

import re

import pytest

from kugiri.messages import use_language
from tests.labelled import as_csv, rows


@pytest.mark.parametrize(
    "line",
    [
        "documents a.csv",
        "variables a.csv --column topic",
        "count a.csv --phrase 海 --by topic",
        "kwic a.csv --phrase 海 --sort L1",
        "substrings a.csv --by topic --group sea",
        "substrings a.csv --against b.csv",
        "words a.csv",
        "classes a.csv --transitions",
        "collocations a.csv --phrase 海",
        "classify a.csv --label topic --domain source --show domains",
        "map a.csv --colour frequency",
    ],
)
def test_standard_output_is_the_same_in_japanese(kugiri, tmp_path, line):
    for seed, name in enumerate(["a.csv", "b.csv"]):
        (tmp_path / name).write_text(as_csv([*rows(60, seed), ["odd", "web", "海"]]), encoding="utf-8")
    english = kugiri(line).out
    use_language(["ja"])
    assert kugiri(line).out == english and english.count("\n") > 1


def test_a_cross_table_differs_only_in_its_sentences(kugiri, tmp_path):
    (tmp_path / "a.csv").write_text(as_csv(rows(30)), encoding="utf-8")
    use_language(["ja"])
    printed = kugiri("codes a.csv --code \"'海'\" --by topic")
    assert "\n(all units)\t30\t" in printed.out and "\texact\n" in printed.out
    assert "30 文書を「topic」別に集計しました。" in printed.err


def test_help_and_mistakes_are_in_japanese(kugiri, capsys):
    use_language(["ja"])
    assert (
        kugiri("segment . --granularity 9", 2).err
        == "kugiri: 設定 granularity は 3.0 以下にしてください（指定値: 9.0）。\n"
    )
    assert kugiri("kwic .", 2).err == "kugiri: 次の引数が必要です: --phrase。「kugiri kwic --help」をご覧ください。\n"
    with pytest.raises(SystemExit):
        kugiri("--help")
    assert not re.search(r"usage|options|\b(the|and)\b", capsys.readouterr().out)
