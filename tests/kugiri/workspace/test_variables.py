from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kugiri
from kugiri.corpus.corpus import Corpus
from kugiri.labels import Labels
from kugiri.workspace.recoding import move_values, recode, reset_variable
from kugiri.workspace.variable_tables import variable_notes, variable_values, variables
from kugiri.workspace.variables import VARIABLES, usual_variable, variable, variable_names
from kugiri.workspace.workspace import Workspace


def having(**columns):
    metadata = {name: Labels.of(values) for name, values in columns.items()}
    return Workspace(
        Corpus.from_texts(["x" * (1 + row) for row in range(len(next(iter(metadata.values()))))], metadata)
    )


def by_document(found):
    return [found.values[group] if group >= 0 else None for group in found.groups]


def test_spellings_of_one_value_count_together():
    workspace = having(v=["f", "Ｆ ", "F", "F", "①", "1", " ", "ｶﾞ", "ガ"])
    assert by_document(variable(workspace, "V")) == ["F", "F", "F", "F", "①", "1", None, "ｶﾞ", "ｶﾞ"]
    assert workspace.where(v="f").selected.sum() == 4
    assert "“f”, “Ｆ ”, “ガ”" in variable_notes(workspace, "v")[0]
    assert len(recode(workspace, "v", exact=True).values) == 7


@pytest.mark.parametrize(
    ("values", "groups", "note"),
    [
        (["男", "NA", "女"], ["男", "女"], "NA is taken to be missing."),
        (["F", "M", "NA"], ["F", "M"], "NA is taken to be missing."),
        (["JP", "NA", "DE", "n/a"], ["DE", "JP", "NA"], "NA is taken to be a real value."),
        (["Nan", "Loei"], ["Loei", "Nan"], "Nan is taken to be a real value."),
    ],
)
def test_what_is_missing_by_default_is_said(values, groups, note):
    workspace = having(v=values)
    assert variable(workspace, "v").values == groups and note in variable_notes(workspace, "v")


def test_marking_values():
    workspace = having(v=["a", "NA", "", "b"])
    assert by_document(recode(workspace, "v", missing="A", present="NA")) == [None, "NA", None, "b"]
    assert not [note for note in variable_notes(workspace, "v") if "taken" in note]
    for change in {"present": ""}, {"merge": {"x": ["", "b"]}}:
        with pytest.raises(kugiri.InputError, match="always missing"):
            recode(workspace, "v", **change)


def test_merging_renaming_and_parting():
    workspace = having(v=["a", "b", "c", "NA", "a"])
    recode(workspace, "v", merge={"ab": ["a", "b"], "none": "NA"}, order=["c"])
    assert list(variable_values(workspace, "v")) == [
        ("c", 1, 25, 3, "small", ""),
        ("ab", 3, 75, 2.7, "small", "a, b"),
        ("none", 1, None, 4, "missing", "NA"),
    ]
    assert recode(workspace, "v", merge={"z": "c", "y": "ab"}).values == ["z", "y"]
    assert by_document(recode(workspace, "v", missing="b")) == ["y", None, "z", None, "y"]
    assert recode(workspace, "v", unmerge="y").values == ["z", "a"]
    reset_variable(workspace, "v")
    assert variable(workspace, "v").values == ["a", "b", "c"]


def test_a_scale_can_be_reversed():
    assert by_document(recode(having(v="1231"), "v", merge={"3": "1", "1": "3"})) == [*"3213"]


def test_order():
    workspace = having(v=["10", "2", "1", "2"], k="三一二一")
    assert variable(workspace, "v").values == ["1", "2", "10"] and variable(workspace, "k").values == [*"三一二"]
    assert move_values(workspace, "v", ["1"], 1).values == ["2", "1", "10"]
    assert move_values(workspace, "v", ["10", "1"], -5).values == ["1", "10", "2"]
    assert recode(workspace, "v", sort="appearance").values == ["10", "2", "1"]
    assert recode(workspace, "v", sort="size").values == ["2", "1", "10"]
    recode(workspace, "v", sort="value")
    assert not workspace.definitions.of(VARIABLES)


@pytest.mark.parametrize(
    ("values", "how", "expected"),
    [
        ("19|20|39|40|NA|?", {"bins": [40, 20]}, ["≤19", "20–39", "20–39", "≥40", None, "?"]),
        ("１０代|３０代|70代", {"bins": "30，31"}, ["≤29", "30", "≥31"]),
        ("1|5|6|10|99", {"bins": "equal:2", "missing": "99"}, ["≤5", "≤5", "≥6", "≥6", None]),
        ("0,5|1,5|3,5", {"bins": "equal:3"}, ["<1.5", "1.5–<2.5", "≥2.5"]),
        ("$1,200|$900|-5", {"bins": [0, 1000]}, ["≥1000", "0–999", "≤-1"]),
        ("500 g|800g|2 kg", {"bins": [600]}, ["≤599", "≥600", "2 kg"]),
        ("500|800|1万", {"bins": [600]}, ["≤599", "≥600", "1万"]),
        ("1|1|1|1|2|3", {"bins": "quantiles:2"}, ["≤1"] * 4 + ["≥2"] * 2),
        (
            "2024/3/31|令和6年4月1日|20231231|5 Jan 2024",
            {"bins": "quarter"},
            ["2024-Q1", "2024-Q2", "2023-Q4", "2024-Q1"],
        ),
        ("01/02/2024|01/13/2024", {"bins": "month"}, ["2024-01", "2024-01"]),
        ("01/02/2024|03/02/2023", {"bins": "year"}, ["2024", "2023"]),
        ("01/02/2024", {"bins": "day", "date_order": "dmy"}, ["2024-02-01"]),
        ("2021-01-03|2021-01-04|March", {"bins": "week"}, ["2020-W53", "2021-W01", "March"]),
        ("2024-01-01T03:00:00+09:00|2000-05-06 23:30 -0500", {"bins": "day"}, ["2024-01-01", "2000-05-06"]),
    ],
)
def test_bins(values, how, expected):
    assert by_document(recode(having(v=values.split("|")), "v", **how)) == expected


@given(st.sets(st.integers(-50, 50), min_size=12, max_size=12), st.sampled_from([2, 3, 4, 6]))
def test_quantiles_share_distinct_numbers_evenly_and_in_order(numbers, count):
    numbers = list(numbers)
    found = recode(having(v=list(map(str, numbers))), "v", bins=f"quantiles:{count}")
    assert found.groups.tolist() == (np.argsort(np.argsort(numbers)) * count // 12).tolist()


@pytest.mark.parametrize(
    ("values", "how", "message"),
    [
        ("01/02/2024|03/04/2024", {"bins": "month"}, "day or the month comes first, as in 01/02/2024"),
        ("a|b", {"bins": "month"}, "does not hold dates"),
        ("a|b", {"bins": "equal:3"}, "does not hold numbers"),
        ("5|5", {"bins": "equal:3"}, "only one number"),
        ("1|2", {"bins": "equal:1"}, "2 to 1000 bins"),
        ("1|2", {"bins": "1,nan"}, "edges such as"),
        ("1|2", {"missing": "1", "merge": {"x": "3"}}, "Its values are"),
        ("1|2", {"called": "V"}, "is taken"),
        ("1|2", {"within": "v"}, "within itself"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(values, how, message):
    workspace = having(v=values.split("|"))
    with pytest.raises(kugiri.InputError, match=message):
        recode(workspace, "v", **how)
    assert not workspace.is_modified


def test_a_chapter_is_known_by_its_path():
    workspace = having(heading1=["", "Up", "Up", "Down", "Down"], heading2=["Z", "One", "", "Two", "One"])
    assert by_document(variable(workspace, "heading2")) == ["Z", "Up / One", None, "Down / Two", "Down / One"]
    assert variable(workspace, "heading2").values == ["Z", "Up / One", "Down / Two", "Down / One"]
    assert workspace.where(heading2="One").selected.sum() == 2 * workspace.where(heading2="Up / One").selected.sum()
    assert recode(workspace, "heading2", called="title", within="").values == ["Z", "One", "Two"]
    assert variable(having(heading1="AB", heading2="xy"), "heading2").values == ["x", "y"]


def test_merges_and_order_hold_within_another_variable():
    workspace = having(outer="xxxy", v="abca")
    recode(workspace, "v", merge={"ab": ["a", "b"]}, order=["c"])
    assert recode(workspace, "v", within="outer").values == ["x / c", "x / ab", "y / ab"]


def test_a_variable_within_another_follows_it():
    workspace = having(sex=["M", "F", "NA", "F"], age=["50", "20", "30", "61"])
    recode(workspace, "sex", called="s")
    assert recode(workspace, "age", called="both", bins=[40], within="s").values == ["F / ≤39", "F / ≥40", "M / ≥40"]
    recode(workspace, "s", merge={"men": "M"}, order=["men"])
    assert by_document(variable(workspace, "both")) == ["men / ≥40", "F / ≤39", None, "F / ≥40"]
    assert variable(workspace, "both").values[0] == "men / ≥40" and len(variable(workspace, "age").values) == 4
    with pytest.raises(kugiri.InputError, match="within itself"):
        recode(workspace, "s", within="both")
    with pytest.raises(kugiri.InputError, match="both lies within s"):
        reset_variable(workspace, "s")
    reset_variable(workspace, "both")
    assert variable_names(workspace) == ["sex", "age", "s"]


def test_the_filter_takes_groups_and_the_values_in_them_and_is_never_stale():
    workspace = having(v="abc")
    recode(workspace, "v", merge={"g": ["a", "b"]})
    assert workspace.where(v=["a", "c"]).selected.tolist() == [True, False, True]

    def counted():
        view = workspace.where(v="g")
        return view.computed("size", (), view.selected.sum, kugiri.Monitor())

    assert counted() == 2
    recode(workspace, "v", merge={"g": "c"})
    assert counted() == 3


def test_a_project_keeps_its_variables_as_documents_are_added(tmp_path):
    (tmp_path / "1.csv").write_text(
        "text,rating,age\nthe first answer,good,18\nthe second one,great,50\nthird one,bad,33\n"
    )
    (tmp_path / "2.csv").write_text("text,rating,age\nthe fourth answer,GREAT,90\nand the fifth one,awful,7\n")
    project = kugiri.import_files(tmp_path / "p.kugiri", [tmp_path / "1.csv"])
    recode(project, "rating", merge={"fine": ["good", "great"]}, order=["fine", "bad"])
    recode(project, "age", called="band", bins="equal:2")
    project = kugiri.import_files(tmp_path / "p.kugiri", [tmp_path / "2.csv"])
    rating = variable(project, "rating")
    assert dict(zip(rating.values, rating.sizes, strict=True)) == {"fine": 3, "bad": 1, "awful": 1}
    assert rating.values == ["fine", "bad", "awful"]
    assert Counter(by_document(variable(project, "band"))) == {"≤34": 3, "≥35": 2}
    assert list(variables(project.where(band="≥35")))[-1] == ("band", 1, 2, 0, "from age, binned")


def test_a_damaged_recoding_is_named_and_can_be_reset():
    workspace = having(v="12")
    recode(workspace, "v", bins=[2])
    workspace.definitions.put(VARIABLES, {"v": workspace.definitions.of(VARIABLES)["v"] | {"edges": []}})
    assert "damaged" in variables(workspace)["recoding"][0]
    reset_variable(workspace, "v")
    assert variable(workspace, "v").values == ["1", "2"]


def test_the_usual_variable_is_no_id():
    assert usual_variable(having(id="123456", file="aaaaaa", sex="FMFMFF")) == "sex"
    assert usual_variable(having(file="aaaaab", sex="FMFMFF")) == "sex"
