import json
from pathlib import Path

import pytest

from tests.marked_texts import columns, prose, tagged_sentences

TRAIN, TEST = tagged_sentences(40), tagged_sentences(10, seed=1)


@pytest.fixture(autouse=True)
def files(in_a_folder):
    Path("train.txt").write_text(columns(TRAIN))
    Path("gold.conll").write_text(columns(TEST))


def test_the_last_column_is_predicted_whatever_it_holds(kugiri, rows):
    gold = columns(TEST)
    Path("lying.txt").write_text(gold.replace("-PER", "-LOC").replace(" O\n", " B-PER\n"))
    Path("blank.conll").write_text(columns([[(*row[:3], "_") for row in each] for each in TEST]))
    Path("short.txt").write_text(columns(TEST, (0, 1)))
    printed = kugiri("mark lying.txt --train train.txt --save-model m.model --score-against gold.conll")
    assert printed.out == gold and "Span F1 1.0000" in printed.err
    assert kugiri("mark blank.conll --model m.model").out == kugiri("mark short.txt --model m.model").out == gold
    assert " U-LOC\n" in kugiri("mark gold.conll --model m.model --scheme biluo").out
    assert rows(kugiri("mark gold.conll --model m.model --strings"))[0][:3] == ["label", "text", "count"]

    Path("bare.conll").write_text(columns(TEST, (0, 3)))
    assert "learned with tags in the column class" in kugiri("mark bare.conll --model m.model", 2).err
    assert kugiri("mark bare.conll --train train.txt --earlier-column 2 --pipeline m3").out == columns(TEST, (0, 3))
    Path("words.txt").write_text("-DOCSTART-\n\n" + columns(TEST, (0,)))
    Path("tabs.tsv").write_text(gold.replace(" ", "\t"))
    assert kugiri("mark tabs.tsv --model m.model").out == gold.replace(" ", "\t")
    assert kugiri("mark words.txt --train train.txt").out == "-DOCSTART-\n\n" + columns(TEST, (0, 3))
    Path("tags.txt").write_text(columns(TRAIN, (0, 1)))
    assert kugiri("mark bare.conll --train tags.txt").out == columns(TEST, (0, 1))


def test_plain_text_is_marked_and_scored_in_any_format(kugiri, rows):
    Path("plain.txt").write_text(prose(TEST))
    Path("places.txt").write_text("Naha\nNew York\n")
    printed = kugiri("mark plain.txt --train train.txt --word-list places.txt --save-model m.model")
    assert rows(printed)[0] == ["document", "start", "end", "label", "text", "confidence", "decided"]
    Path("printed.out").write_text(printed.out)
    for name in "a.jsonl", "a.conllu", "a.conll", "a.xlsx":
        kugiri(f"mark plain.txt --model m.model --out {name}")
    for name in "a.jsonl", "a.conllu", "a.conll", "a.xlsx", "printed.out":
        assert dict(rows(kugiri(f"score spans gold.conll {name}")))["f1"] == "1.0"
    assert kugiri("mark plain.txt --train a.jsonl --learner perceptron").out.count("\n") == printed.out.count("\n")
    assert json.loads(Path("a.jsonl").read_text())["text"] == prose(TEST)


def test_errors_and_labels_are_scored_and_other_text_is_refused(kugiri, rows):
    Path("wrong.conll").write_text(columns(TEST).replace("-PER", "-LOC"))
    assert [row[:3] for row in rows(kugiri("score spans gold.conll wrong.conll --by-label"))[1:]] == [
        ["LOC", "0.5", "1.0"],
        ["PER", "0.0", "0.0"],
    ]
    assert [row[0] for row in rows(kugiri("score spans gold.conll wrong.conll --errors"))[1:]] == ["Wrong label"] * 6
    Path("none.jsonl").write_text(json.dumps({"text": prose(TEST), "spans": []}))
    Path("none.csv").write_text("document,start,end,label,text\n")
    for nothing_found in "none.jsonl", "none.csv":
        assert dict(rows(kugiri(f"score spans gold.conll {nothing_found}")))["missed"] == "12"
    Path("cut.conll").write_text(columns(TEST[1:]))
    assert "lacks 1 of the sentences" in kugiri("score spans gold.conll cut.conll", 2).err


def test_constraints_name_a_column_of_chunks(kugiri):
    Path("train4.txt").write_text(columns(TRAIN, range(4)))
    Path("chunks.txt").write_text(columns(TEST, range(3)))
    printed = kugiri("mark chunks.txt --train train4.txt --constraint 'PER, LOC inside NP' --rounds 1")
    assert printed.out == columns(TEST, range(4)) and "10 of 10 sentences passed" in printed.err
    assert "Did you mean NP?" in kugiri("mark chunks.txt --train train4.txt --constraint 'PER inside NPP'", 2).err


def test_a_project_is_marked_from_its_own_marks(kugiri):
    Path("more.conll").write_text(columns(TEST, (0, 1)))
    kugiri("import gold.conll more.conll --into p.kugiri")
    assert kugiri("mark p.kugiri --where file=more.conll").out == columns(TEST)
    assert kugiri("mark p.kugiri --decided").out == columns(TEST)
    assert "no marks to learn from" in kugiri("mark more.conll", 2).err
    assert "written over" in kugiri("mark more.conll --train train.txt --out train.txt", 2).err
