from pathlib import Path

import pytest

SURVEY = "id,rating,age,answer\n1,good,18,海が青い。海外も。\n2,great,52,青い海と青い空。\n3,NA,33,北海道の海は白い。\n"


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "survey.csv").write_text(SURVEY, encoding="utf-8")


def test_kwic_excludes_sorts_and_shows_variables(kugiri, rows):
    line = "kwic survey.csv --phrase 海 --exclude 海外 --exclude 北海道 --sort R1,age --show rating --context 1"
    assert rows(kugiri(line)) == [
        ["document", "left", "match", "right", "rating", "sorted_by"],
        ["1", "", "海", "が", "good", "が · 18"],
        ["2", "い", "海", "と", "great", "と · 52"],
        ["3", "の", "海", "は", "NA", "は · 33"],
    ]


def test_kwic_samples_and_draws_its_strip(kugiri, rows):
    printed = kugiri("kwic survey.csv --phrase 海 --sample 2 --seed 7 --figure s.svg --by rating")
    assert len(rows(printed)) == 3 and "2 of 5 hits, by seed 7" in printed.err
    assert "great" in Path("s.svg").read_text("utf-8")


def test_count_by_a_variable(kugiri, rows):
    printed = kugiri("count survey.csv --phrase 海 --by rating --figure t.svg")
    assert [row[1:4] for row in rows(printed)[1:]] == [["good", "2", "2222.22"], ["great", "1", "1250.0"]]
    assert "2 hits have no rating" in printed.err and "海 by rating" in Path("t.svg").read_text("utf-8")


def test_count_lists_matches_and_containing_strings(kugiri, rows):
    assert rows(kugiri("count survey.csv --phrase .い --mode regex --matches"))[1:] == [
        ["青い", "3", "2"],
        ["白い", "1", "1"],
    ]
    assert rows(kugiri("count survey.csv --phrase 海 --containing"))[1:3] == [["海外", "1"], ["北海道", "1"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count survey.csv --phrase a[ --mode regex", "at character 2"),
        ("count survey.csv --phrase a --figure t.svg", "--by"),
        ("kwic survey.csv --phrase a --sort size", "not by size"),
        ("kwic survey.csv --phrase a --mode word --layer w", "no layer w"),
        ("variables survey.csv sex", "Its columns are id, rating, age"),
        ("variables survey.csv --missing NA", "Name the variable"),
    ],
)
def test_mistakes_are_explained(kugiri, line, message):
    assert message in kugiri(line, 2).err


def test_variables_are_edited_in_a_project_and_filtered_by(kugiri, rows):
    assert "not saved" in kugiri("variables survey.csv rating --missing good").err
    kugiri("import survey.csv --into p.kugiri")
    printed = kugiri("variables p.kugiri rating --merge good=fine --merge great=fine")
    assert (
        rows(printed)[1][:2] == ["fine", "2"]
        and "NA is taken to be missing" in printed.err
        and "not saved" not in printed.err
    )
    kugiri("variables p.kugiri --column age --as band --bins 30")
    assert rows(kugiri("count p.kugiri --phrase 海 --where rating=fine --where band=≥30"))[1] == ["海", "1", "1"]
    assert [row[0] for row in rows(kugiri("variables p.kugiri band --reset"))[1:]] == ["id", "rating", "age"]


def test_a_number_or_a_date_is_one_value_however_it_was_saved(kugiri, rows):
    lines = ["n,day,text", "2,2024-01-05,海", "2.0,2024/1/5,海", "2,2024-01-05 00:00:00,海", "2.000,2024年1月6日,海"]
    Path("a.csv").write_text("\n".join(lines), encoding="utf-8")
    for column in "n", "day":
        assert [row[1] for row in rows(kugiri(f"variables a.csv {column} --text text --sort size"))[1:]] == ["3", "1"]
    assert rows(kugiri("count a.csv --text text --phrase 海 --where n=2.0 --where day=2024/01/05"))[1][1] == "3"
