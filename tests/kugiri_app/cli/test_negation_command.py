from pathlib import Path

from tests.negated_texts import english, starsem


def test_from_examples_to_counts_and_codes(kugiri, rows):
    Path("train.txt").write_text(starsem(english()))
    Path("a.csv").write_text('id,text\n1,"The pool is not clean, but we stayed."\n2,The room is clean.\n')
    scores = dict(rows(kugiri("negation --train train.txt --save-model a.model --score-against train.txt")))
    assert (scores["cue_f1"], scores["gold_cues"]) == ("1.0", "64")
    printed = kugiri("negation train.txt --model a.model --list cues")
    assert len(rows(printed)) == 5 and "tags and phrases" in printed.err
    printed = kugiri("kwic a.csv --phrase clean --negation affirmed --negation-model a.model")
    assert [row[0] for row in rows(printed)[1:]] == ["2"] and "Left out as negated: 1." in printed.err

    kugiri("import a.csv --into a.kugiri")
    assert "not been learned" in kugiri("count a.kugiri --phrase clean --negation negated", 2).err
    assert rows(kugiri("negation a.kugiri --model a.model"))[1][:4] == ["1", "12", "not", "clean"]
    assert rows(kugiri("count a.kugiri --phrase clean --negation negated"))[1] == ["clean", "1", "1", "1"]
    printed = kugiri("codes a.kugiri --code clean --code negated(clean) --negation affirmed")
    assert [row[2] for row in rows(printed)[1:]] == ["1", "1"] and "Left out as negated: 1." in printed.err
    assert rows(kugiri("negation a.kugiri --cue but --side both"))[1][2:4] == ["but", "we stayed"]
    assert rows(kugiri("negation a.kugiri --list cues"))[1:] == [["but", "1", "1"]]

    for line, message in {
        "negation a.csv": "no model of negation yet",
        "negation --train train.txt": "Give a source",
        "negation a.csv --model a.model --list errors": "--score-against",
        "negation a.csv --model a.model --side before": "Give --cue",
        "negation --train train.txt --save-model train.txt": "written over",
        "negation a.csv --train missing.txt": "no file",
        "count a.csv --phrase a --negation-model a.model": "alone changes nothing",
    }.items():
        assert message in kugiri(line, 2).err
