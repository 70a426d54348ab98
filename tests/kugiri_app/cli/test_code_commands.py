import csv
import io
from pathlib import Path

import pytest

SURVEY = "Sex,answer\nF,海がきれい。ホテルもきれい。\nM,キレイな海。\nF,=ホテル\nM,\n"
NOVEL = "<H1>上</H1>\n<H2>一</H2>\n先生だ。先生か。\n<H2>二</H2>\n私だ。\n　\n"
NOVEL += "<H1>下＿先生</H1>\n<H2>一</H2>\n先生と奥さん\n"


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY, encoding="utf-8")
    (tmp_path / "novel.txt").write_text(NOVEL, encoding="utf-8")


def cells(printed, name):
    return [row[name] for row in csv.DictReader(io.StringIO(printed.out), delimiter="\t")]


@pytest.mark.parametrize(("unit", "totals"), [("sentence", "3 5"), ("paragraph", "2 4"), ("heading2", "2 3")])
def test_a_text_with_headings_needs_no_option(kugiri, unit, totals):
    printed = kugiri(f"codes novel.txt --code 'teacher: 先生' --unit {unit} --by heading1")
    assert (cells(printed, "code"), cells(printed, "total")) == (["teacher", "(all units)"], totals.split())


def test_a_mistake_fails_the_command_after_the_other_codes_have_run(kugiri):
    Path("a.cod").write_text("*a\nseq(海-青い){b}\n*b\n(海 or 空)", encoding="utf-8")
    printed = kugiri("codes survey.csv --rules a.cod", status=2)
    assert cells(printed, "units") == ["", "2"]
    assert "Line 2, column 10: Write [b]" in printed.err
    printed = kugiri("codes survey.csv --rules a.cod --only b --list terms")
    assert cells(printed, "status") == ["exact", "absent"]


def test_mappings_and_rules_are_kept_only_when_asked(kugiri):
    kugiri("import novel.txt --into a.kugiri")
    line = "codes a.kugiri --code 'last: <>大見出し-->下' --code 私"
    printed = kugiri(line)
    assert cells(printed, "units") == ["", "1"]
    assert "大見出し-->下=heading1-->下＿先生" in printed.err
    assert cells(kugiri(f"{line} --map 大見出し=heading1 --map 下=上"), "units") == ["3", "1"]
    assert "There is no code." in kugiri("codes a.kugiri", status=2).err
    kugiri(f"{line} --map-likely --save")
    assert cells(kugiri("codes a.kugiri --export-rules a.cod"), "units") == ["1", "1"]
    assert Path("a.cod").read_text("utf-8") == "*last\n<>大見出し-->下\n\n*私\n私\n"
    assert "needs a project" in kugiri("codes novel.txt --code 私 --save", status=2).err


def test_exports_and_figures(kugiri):
    printed = kugiri(
        "codes survey.csv --code ホテル --by Sex --list documents --out a.csv --heat-map a.svg --chart b.svg"
    )
    assert Path("a.csv").read_text("utf-8").splitlines()[::3] == ["\ufeffdocument,Sex,answer,ホテル", "3,F,'=ホテル,1"]
    assert "ホテル" in Path("a.svg").read_text("utf-8") and "ホテル" in Path("b.svg").read_text("utf-8")
    assert "4 documents by Sex. 1 code has expected counts under 5" in printed.err
    assert cells(kugiri("codes survey.csv --code 'a: 海 and not ホテル' --lines a"), "left") == ["キレイな"]
    assert "--by" in kugiri("codes survey.csv --code 海 --chart b.svg", status=2).err


def test_groups(kugiri, rows):
    kugiri("import survey.csv --into a.kugiri")
    assert cells(kugiri("groups a.kugiri --suggest きれい"), "word") == ["キレイ"]
    printed = kugiri("groups a.kugiri --group きれい --add きれい --add キレイ --add 綺麗 --export a.txt")
    assert (cells(printed, "count"), "count 3, documents 2" in printed.err) == (["2", "1", "0"], True)
    assert cells(kugiri("codes a.kugiri"), "units") == ["2"]
    kugiri("groups a.kugiri --group praise --add-from a.txt")
    kugiri("groups a.kugiri --group praise --remove 綺麗 --rename good")
    assert "no word 海" in kugiri("groups a.kugiri --group good --remove 海", status=2).err
    assert "is taken" in kugiri("groups a.kugiri --group good --rename きれい", status=2).err
    printed = kugiri("groups a.kugiri --group きれい --delete")
    assert rows(printed)[1:] == [["good", "list", "2", "3", "2"]]
    assert "not saved" in kugiri("groups survey.csv --group a --add 海").err


def test_every_command_reads_a_text_alike(kugiri, rows):
    Path("plain.txt").write_text("先生だ。\n<H1>上</H1>\n先生か。\n", encoding="utf-8")
    for source, documents in ("novel.txt", "2"), ("novel.txt --split file", "1"), ("plain.txt", "1"):
        assert cells(kugiri(f"count {source} --phrase 先生"), "documents") == [documents]
        assert cells(kugiri(f"codes {source} --code 先生"), "units") == [documents]
    Path("unclosed.txt").write_text("<H1>上</H1>\n<H2>一\n先生\n", encoding="utf-8")
    assert len(rows(kugiri("documents unclosed.txt"))) == 2


def test_a_group_has_one_count_in_rules_lines_and_lists(kugiri):
    Path("a.txt").write_text("Colour and color.\nA colourful, discolored wall.\n", encoding="utf-8")
    kugiri("import a.txt --split line --into a.kugiri")
    kugiri("groups a.kugiri --group colour --add colour --add color")
    assert cells(kugiri("kwic a.kugiri --mode group --phrase colour"), "match") == ["Colour", "color"]
    assert cells(kugiri("codes a.kugiri --lines colour"), "match") == ["Colour", "color"]
    assert cells(kugiri("words a.kugiri --top 1"), "as_substring") == ["2"]
