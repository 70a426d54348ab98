from pathlib import Path

import pytest

from tests.kugiri.embeddings.topics import topical_lines, tree


@pytest.fixture
def run(kugiri, rows):
    Path("a.txt").write_text("\n".join(topical_lines()))
    Path("like.tsv").write_text("ban\tbat\t9\nkin\tkit\t9\nban\tkin\t1\nmot\tzun\t1\nsea\tsky\t5\n")
    Path("tree.csv").write_text("".join(f"{child},{parent}\n" for child, parent in tree()))

    def run(line, status=0):
        printed = kugiri(line, status)
        run.notes = printed.err
        return rows(printed)

    return run


def test_vectors_are_learned_saved_searched_and_scored(run):
    run("embed a.txt --method poincare --dimensions 4 --test like.tsv --curves c.tsv --save-model m --out a.vec")
    assert "coverage 0.8" in run.notes and "40 vectors of 4 dimensions (Poincaré CBOW)." in run.notes
    assert {row.split("\t")[0] for row in Path("c.tsv").read_text().splitlines()[1:]} == {
        "Loss",
        "Spearman on like.tsv",
    }
    assert [row[0] for row in run("embed --model m")] == Path("a.vec").read_text().splitlines()
    near = run("neighbours a.vec --word BAN --top 3")
    assert near[0] == ["word", "similarity", "distance"] and [row[0][0] for row in near[1:]] == ["b"] * 3
    assert [row[:3] for row in run("neighbours m --word ban --top 3")] == near
    scores = dict(run("score vectors like.tsv a.vec"))
    assert float(scores["spearman"]) > 0.8 and scores["covered_pairs"] == "4"
    run("neighbours a.txt --word bant", status=2)
    assert "Near spellings are ba" in run.notes


def test_pairs_are_embedded_and_scored_from_the_text_file(run):
    run("embed --pairs tree.csv --out t.vec")
    scores = dict(run("score vectors tree.csv t.vec --depths 0-1 --branch-words 4"))
    assert float(scores["map"]) > 0.9 and float(scores["same_branch_auc"]) > 0.6 and scores["branch_pairs"] == "12"


def test_documents_go_to_a_table(run):
    run("embed a.txt --split line --documents --dimensions 2 --out d.tsv")
    header, *rows = Path("d.tsv").read_text().splitlines()
    assert header.split() == ["document", "count", "x1", "x2"] and len(rows) == 400


def test_a_project_keeps_imported_vectors_until_others_are_learned(run):
    Path("own.vec").write_text("2 2\nsea 1 2\nsky 2 1\n")
    run("import a.txt --into p.kugiri")
    run("embed p.kugiri --model own.vec")
    run("neighbours p.kugiri --word ban --match-case")
    assert run("neighbours p.kugiri --word sea")[1:] == [["sky", "0.8"]]


def test_every_command_reads_files_as_it_is_told(run):
    Path("own.vec").write_bytes("3 2\n猫 .1 .2\n犬 .2 .4\n海 .2 .1\n".encode("cp932"))
    for command in "embed", "map", "neighbours --word 猫":
        assert "犬" in str(run(f"{command} own.vec --encoding cp932")) and "Poincaré ball" in run.notes
        assert run(f"{command} own.vec --encoding cp932 --geometry euclidean") and "ball" not in run.notes
    Path("kinds.csv").write_text("term,kind\ncat,pet\ndog,pet\n")
    assert {row[0] for row in run("map --pairs kinds.csv --header first")[1:]} == {"cat", "dog", "pet"}


def test_a_score_that_cannot_be_given_says_why(run):
    Path("own.vec").write_text("2 2\nsea 1 2\nsky 2 1\n")
    Path("one.tsv").write_text("sea\tsky\t5\n")
    assert dict(run("score vectors one.tsv own.vec"))["spearman"] == "" and "Spearman is empty" in run.notes
    assert run("score vectors tree.csv own.vec") and "--depths 0-7" in run.notes and "ranks are empty" in run.notes
    assert not run("score vectors own.vec one.tsv", status=2) and "gold table first" in run.notes
    assert not run("score vectors one.tsv own.vec --out one.tsv", status=2) and "written over" in run.notes


def test_neighbours_says_that_kept_vectors_saw_only_some_documents(run):
    Path("a.csv").write_text("part,text\n" + "".join(f"{row % 3},{line}\n" for row, line in enumerate(topical_lines())))
    run("import a.csv --into p.kugiri")
    run("embed p.kugiri --where part=1")
    assert run("neighbours p.kugiri --word ban") and "another filter" in run.notes


@pytest.mark.parametrize(
    "line",
    [
        "embed",
        "embed a.txt --out a.bin",
        "embed --pairs tree.csv --out tree.csv",
        "embed --pairs tree.csv --method svd",
        "embed --pairs missing.csv",
        "embed a.txt --documents",
        "embed like.tsv",
        "neighbours --word sea",
        "score vectors like.tsv a.txt",
        "score vectors like.tsv missing.vec",
        "score words a.txt like.tsv --out like.tsv",
    ],
)
def test_bad_input_gets_one_sentence(run, line):
    assert run(line, status=2) == [] and run.notes.splitlines()[-1].startswith("kugiri: ")
