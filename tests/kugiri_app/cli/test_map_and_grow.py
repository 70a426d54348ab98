from pathlib import Path

import pytest

from tests.themed_corpus import KINDS, themed_csv


@pytest.fixture(autouse=True)
def themes(in_a_folder):
    Path("themes.csv").write_text(themed_csv())


def test_map_prints_places_and_how_true_they_are(kugiri, rows):
    printed = kugiri("map themes.csv --by theme")
    header, *places = rows(printed)
    assert header == ["word", "x", "y", "cluster", "count", "colour"] and "stay nearest" in printed.err
    assert all(abs(complex(float(row[1]), float(row[2]))) < 1 for row in places)
    assert {row[5] for row in places if row[0] in KINDS["fruit"]} == {"fruit"}
    assert rows(kugiri("map themes.csv --documents --shape pca"))[0][0] == "document"


def test_map_draws_a_file_of_vectors_or_of_pairs(kugiri):
    Path("pairs.csv").write_text(
        "child,parent\n" + "".join(f"{word},{kind}\n" for kind in KINDS for word in KINDS[kind])
    )
    kugiri("embed themes.csv --out themes.vec")
    for source in "--model themes.vec --centre fig", "--pairs pairs.csv --epochs 5":
        assert not kugiri(f"map {source} --figure map.svg").out and ">fig</text>" in Path("map.svg").read_text()


def test_grow_ranks_several_lists_and_a_project_keeps_them(kugiri, rows):
    kugiri("import themes.csv --into work.kugiri")
    printed = kugiri(
        "grow work.kugiri --seeds pets=cat,dog,oter --seeds fruit=fig，pear --reject pets=fox --top 3 --save"
    )
    header, *found = rows(printed)
    assert header == ["list", "word", "score", "count", "like", "contexts"] and "otter" in printed.err
    assert [row[0] for row in found] == ["pets"] * 3 + ["fruit"] * 3
    assert {row[1] for row in found[3:]} < set(KINDS["fruit"])
    assert rows(kugiri("grow work.kugiri --list pets --top 3"))[1:] == found[:3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("map", "nothing to map"),
        ("map themes.csv --centre oter", "otter"),
        ("map themes.csv --by age", "theme"),
        ("map themes.csv --documents --colour class", "Documents have no class"),
        ("map tiny.txt", "too small"),
        ("grow themes.csv", "no list to grow"),
        ("grow themes.csv --seeds a=cat --save", "needs a project"),
        ("grow themes.csv --seeds a=cat --reject b=dog", "names b"),
    ],
)
def test_bad_input_names_its_cause(kugiri, line, cause):
    Path("tiny.txt").write_text("a cat and a dog")
    assert cause in kugiri(line, status=2).err
