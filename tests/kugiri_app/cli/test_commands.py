import os
import subprocess
import sys

import pytest

from kugiri_resources import SAMPLE

SURVEY = 'id,Sex,answer\n01,F,"海が青い。\n空も青い。"\n02,M,\n03,F,Sea 𠮷田と😀海へ sea\n'


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY, encoding="utf-8")


def test_documents(kugiri, rows):
    assert rows(kugiri("documents survey.csv --text ANSWER")) == [
        ["document", "id", "Sex", "text"],
        ["1", "01", "F", "海が青い。\n空も青い。"],
        ["2", "02", "M", ""],
        ["3", "03", "F", "Sea 𠮷田と😀海へ sea"],
    ]


def test_count_under_a_filter_and_by_case(kugiri, rows):
    assert rows(kugiri("count survey.csv --phrase 青い --phrase sea --phrase 山")) == [
        ["phrase", "count", "documents"],
        ["青い", "2", "1"],
        ["sea", "2", "1"],
        ["山", "0", "0"],
    ]
    assert rows(kugiri("count survey.csv --phrase sea --match-case"))[1] == ["sea", "1", "1"]
    assert rows(kugiri("count survey.csv --phrase 海 --where id=01 --where id=02"))[1] == ["海", "1", "1"]


def test_count_by_document_and_with_extensions(kugiri, rows):
    assert rows(kugiri("count survey.csv --phrase 青い --by-document")) == [
        ["document", "count", "id", "Sex"],
        ["1", "2", "01", "F"],
    ]
    assert [row[0] for row in rows(kugiri("count survey.csv --phrase 青い --extend left"))[1:]] == ["が青い", "も青い"]


def test_words_of_spaced_text_and_why_they_were_kept(kugiri, rows, tmp_path):
    (tmp_path / "a.txt").write_text("The cat and the category")
    assert [row[:4] for row in rows(kugiri("words a.txt --top 2"))[1:]] == [
        ["the", "2", "1", "2"],
        ["cat", "1", "1", "2"],
    ]
    assert "Latin has a space every 5.0 letters and keeps its words" in kugiri("segment a.txt").err


def test_an_import_can_write_its_report(kugiri, tmp_path):
    kugiri("import survey.csv --into a.kugiri --report report.tsv")
    assert "survey.csv" in (tmp_path / "report.tsv").read_text(encoding="utf-8").splitlines()[1]


def test_kwic_sorted_by_context(kugiri, rows):
    assert rows(kugiri("kwic survey.csv --phrase 海 --context 2 --sort right")) == [
        ["document", "left", "match", "right"],
        ["1", "", "海", "が青"],
        ["3", "と😀", "海", "へ "],
    ]


def test_substrings_says_how_many_there_are(kugiri, rows, tmp_path):
    (tmp_path / "a.txt").write_text("abracadabra")
    printed = kugiri("substrings a.txt --sort count --top 1")
    assert [row[:3] for row in rows(printed)] == [["substring", "count", "documents"], ["a", "5", "1"]]
    assert printed.err == "1 of 2 rows.\n"
    assert [row[0] for row in rows(kugiri("substrings a.txt --top 0 --min-length 2"))] == ["substring", "abra"]


def test_segment_prints_a_line_for_each_line(kugiri):
    lines = kugiri("segment survey.csv").out.split("\n")
    assert [line.replace(" ", "") for line in lines] == ["海が青い。", "空も青い。", "", "Sea𠮷田と😀海へsea", ""]


def test_learn_save_apply_and_score(kugiri, rows, tmp_path):
    kugiri(f"segment {SAMPLE} --save-model a.model --out a.conllu")
    (tmp_path / "b.txt").write_text(kugiri(f"segment {SAMPLE} --model a.model").out, encoding="utf-8")
    assert dict(rows(kugiri("score words a.conllu b.txt")))["f1"] == "1.0"
    assert dict(rows(kugiri("score tags a.conllu a.conllu")))["many_to_one"] == "1.0"
    assert "露天風呂" in (tmp_path / "b.txt").read_text(encoding="utf-8").split()
    scored = kugiri(f"segment {SAMPLE} --seed 2 --score-against a.conllu").err
    assert "Word F1 0.9" in scored
    assert "many-to-one" in scored


def test_score_words_with_the_recall_of_rare_ones(kugiri, rows, tmp_path):
    (tmp_path / "gold.txt").write_text("海 が 青い\n空 が 高い", encoding="utf-8")
    (tmp_path / "cut.txt").write_text("海 が 青 い\n空 が 高い\n", encoding="utf-8")
    scores = dict(rows(kugiri("score words gold.txt cut.txt")))
    assert [scores[name] for name in ("precision", "recall", "rare_recall")] == ["0.7143", "0.8333", "0.75"]


def test_imported_words_can_keep_their_cuts_and_get_classes(kugiri, tmp_path):
    (tmp_path / "a.seg").write_text("我们 是 A.B. 公司\n", encoding="utf-8")
    kugiri("segment a.seg --layer imported --classes 2 --out a.conllu")
    words = [line.split("\t") for line in (tmp_path / "a.conllu").read_text("utf-8").splitlines() if "\t" in line]
    assert [word[1] for word in words] == ["我们", "是", "A.B.", "公司"]
    assert {word[4] for word in words} <= {"1", "2"}


def test_a_word_list_and_background_text(kugiri, tmp_path):
    (tmp_path / "keep.txt").write_text("空も青い\n\n𠮷田と\n", encoding="utf-8")
    lines = kugiri(f"segment survey.csv --keep keep.txt --background {SAMPLE}").out.splitlines()
    assert (len(lines), lines[1], lines[3].split()[1]) == (4, "空も青い 。", "𠮷田と")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count absent.txt --phrase a", "absent.txt"),
        ("segment empty.txt", "empty.txt is empty"),
        ("documents survey.csv --text reply", "Its columns are id, Sex, answer"),
        ("documents survey.csv --text answer --where Sex=X", "Its values are F, M"),
        ("documents survey.csv --where Sex", "COLUMN=VALUE"),
        ("documents survey.csv --out a.doc", "a.doc"),
        ("segment survey.csv --out nowhere/a.txt", "no folder nowhere"),
        ("segment survey.csv --model survey.csv", "survey.csv"),
        ("segment survey.csv --text answer --layer words", "no layer words"),
        ("segment survey.csv --granularity 9", "at most 3"),
        ("segment survey.csv --method best", "one of default, npylm"),
        ("segment survey.csv --text answer --score-against other.txt", "No sentence of other.txt"),
        ("score words other.txt survey.csv", "differ in more than spaces"),
        ("substrings survey.csv --top -1", "--top"),
        ("count survey.csv", "--phrase"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_bad_input_is_one_line_and_status_2(kugiri, tmp_path, line, message):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "survey.csv").write_text(SURVEY.replace("M,", "M,山"), encoding="utf-8")
    (tmp_path / "other.txt").write_text("山 です\n", encoding="utf-8")
    printed = kugiri(line, status=2)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


def test_one_bad_file_is_named_and_the_rest_are_used(kugiri, rows, tmp_path):
    (tmp_path / "empty.txt").touch()
    printed = kugiri("count survey.csv empty.txt --phrase 海", status=2)
    assert rows(printed)[1] == ["海", "2", "2"]
    assert "empty.txt" in printed.err


def test_help_imports_neither_numba_nor_qt():
    run = subprocess.run([sys.executable, "-Ximporttime", "-m", "kugiri_app", "--help"], capture_output=True, text=True)
    assert "substrings" in run.stdout
    assert not any(name in run.stderr for name in ("numba", "PySide6", "numpy"))


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "kugiri_app", "documents", SAMPLE]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "性別" in process.stdout.readline().decode()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_segment_returns_the_headings_of_an_outline_too(kugiri, tmp_path):
    (tmp_path / "outline.txt").write_text("<H1>上</H1>\n海が青い\n\n<H1>下</H1>\n空が青い\n", encoding="utf-8")
    assert kugiri("segment outline.txt").out.replace(" ", "") == "上\n海が青い\n\n下\n空が青い\n"
