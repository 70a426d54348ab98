import csv
import io
import shlex
from pathlib import Path

import pytest

from kugiri_app.cli.main import main

SURVEY = "Sex,answer\nF,海がきれい。ホテルもきれい。\nM,キレイな海。\nF,=ホテル\nM,\n"
NOVEL = "<H1>上</H1>\n<H2>一</H2>\n先生だ。先生か。\n<H2>二</H2>\n私だ。\n　\n"
NOVEL += "<H1>下＿先生</H1>\n<H2>一</H2>\n先生と奥さん\n"


@pytest.fixture
def kugiri(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("survey.csv").write_text(SURVEY, encoding="utf-8")
    Path("novel.txt").write_text(NOVEL, encoding="utf-8")

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        out, err = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(out), delimiter="\t")), err

    return run


def cells(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(("unit", "totals"), [("sentence", "3 5"), ("paragraph", "2 4"), ("heading2", "2 3")])
def test_a_text_with_headings_needs_no_option(kugiri, unit, totals):
    rows, _err = kugiri(f"codes novel.txt --code 'teacher: 先生' --unit {unit} --by heading1")
    assert (cells(rows, "code"), cells(rows, "total")) == (["teacher", "(all units)"], totals.split())


def test_a_mistake_fails_the_command_after_the_other_codes_have_run(kugiri):
    Path("a.cod").write_text("*a\nseq(海-青い){b}\n*b\n(海 or 空)", encoding="utf-8")
    rows, err = kugiri("codes survey.csv --rules a.cod", status=2)
    assert cells(rows, "units") == ["", "2"]
    assert "Line 2, column 10: Write [b]" in err
    rows, _err = kugiri("codes survey.csv --rules a.cod --only b --list terms")
    assert cells(rows, "status") == ["exact", "absent"]


def test_mappings_and_rules_are_kept_only_when_asked(kugiri):
    kugiri("import novel.txt --split line --into a.kugiri")
    line = "codes a.kugiri --code 'last: <>大見出し-->下' --code 私"
    rows, err = kugiri(line)
    assert cells(rows, "units") == ["", "1"]
    assert "大見出し-->下=heading1-->下＿先生" in err
    assert cells(kugiri(f"{line} --map 大見出し=heading1 --map 下=上")[0], "units") == ["3", "1"]
    assert "There is no code." in kugiri("codes a.kugiri", status=2)[1]
    kugiri(f"{line} --map-likely --save")
    assert cells(kugiri("codes a.kugiri --export-rules a.cod")[0], "units") == ["1", "1"]
    assert Path("a.cod").read_text("utf-8") == "*last\n<>大見出し-->下\n\n*私\n私\n"
    assert "needs a project" in kugiri("codes novel.txt --code 私 --save", status=2)[1]


def test_exports_and_figures(kugiri):
    _rows, err = kugiri(
        "codes survey.csv --code ホテル --by Sex --list documents --out a.csv --heat-map a.svg --chart b.svg"
    )
    assert Path("a.csv").read_text("utf-8").splitlines()[::3] == ["\ufeffdocument,Sex,answer,ホテル", "3,F,'=ホテル,1"]
    assert "ホテル" in Path("a.svg").read_text("utf-8") and "ホテル" in Path("b.svg").read_text("utf-8")
    assert "4 documents by Sex. 1 code has expected counts under 5" in err
    assert cells(kugiri("codes survey.csv --code 'a: 海 and not ホテル' --lines a")[0], "left") == ["キレイな"]
    assert "--by" in kugiri("codes survey.csv --code 海 --chart b.svg", status=2)[1]


def test_groups(kugiri):
    kugiri("import survey.csv --into a.kugiri")
    assert cells(kugiri("groups a.kugiri --suggest きれい")[0], "word") == ["キレイ"]
    rows, err = kugiri("groups a.kugiri --group きれい --add きれい --add キレイ --add 綺麗 --export a.txt")
    assert (cells(rows, "count"), "count 3, documents 2" in err) == (["2", "1", "0"], True)
    assert cells(kugiri("codes a.kugiri")[0], "units") == ["2"]
    kugiri("groups a.kugiri --group praise --add-from a.txt")
    kugiri("groups a.kugiri --group praise --remove 綺麗 --rename good")
    assert "no word 海" in kugiri("groups a.kugiri --group good --remove 海", status=2)[1]
    assert "is taken" in kugiri("groups a.kugiri --group good --rename きれい", status=2)[1]
    rows, _err = kugiri("groups a.kugiri --group きれい --delete")
    assert [list(row.values()) for row in rows] == [["good", "list", "2", "3", "2"]]
    assert "not saved" in kugiri("groups survey.csv --group a --add 海")[1]
