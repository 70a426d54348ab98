"""`parse`, `relations`, `score trees` and `compress`."""

from pathlib import Path

from tests.toy_treebank import QUICK_OPTIONS, conllu, pairs, treebank

SOURCE = """\
# sent_id = a
# text = The old cat atefish.
# text_en = kept
1\tThe\tthe\tX\tDT\tDefinite=Def\t0\troot\t3:det\tGloss=the
2\told\told\tX\tJJ\t_\t1\tdep\t3:amod\t_
3\tcat\tcat\tX\tNN\t_\t1\tdep\t4:nsubj\t_
3.1\tis\tbe\tAUX\t_\t_\t_\t_\t3:cop\t_
4-5\tatefish\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
4\tate\teat\tX\tVBD\t_\t1\tdep\t0:root\t_
5\tfish\tfish\tX\tNN\t_\t4\tobj\t4:obj\t_
6\t.\t.\tX\t.\t_\t1\tdep\t4:punct\t_

"""


def test_a_treebank_teaches_the_parsing_of_conllu_and_of_raw_text(kugiri, rows):
    Path("bank.conllu").write_text(treebank())
    Path("source.conllu").write_text(SOURCE)
    Path("raw.txt").write_text("The red gull eats rice. The big crab ate rice.")
    more = "--score-against source.conllu --figure tree.svg"
    parsed = kugiri(f"parse source.conllu --train bank.conllu {QUICK_OPTIONS} --save-model m.model {more}")
    before, after = ([line.split("\t") for line in text.split("\n")] for text in (SOURCE, parsed.out))
    assert [f[:3] + f[4:6] + f[8:] for f in after] == [f[:3] + f[4:6] + f[8:] for f in before]
    assert [(f[3], f[6], f[7]) for f in after[3:7:3]] == [("DET", "3", "det"), ("AUX", "_", "_")]
    assert "DEPS is kept" in parsed.err and "LAS 0.1667" in parsed.err and "nsubj" in Path("tree.svg").read_text()

    Path("new.conllu").write_text(parsed.out)
    scores = dict(rows(kugiri("score trees source.conllu new.conllu")))
    assert (scores["measure"], scores["words"], scores["upos"], scores["uas"]) == ("value", "1.0", "0.0", "0.1667")
    assert rows(kugiri("score trees source.conllu new.conllu --details relations"))[1][0] == "dep"

    for name in "other.txt", "other.conll":  # CoNLL-U under another name
        Path(name).write_text(SOURCE)
        assert kugiri(f"parse {name} --model m.model").out == parsed.out
        assert dict(rows(kugiri(f"score trees {name} new.conllu"))) == scores
    assert "Give --train too" in kugiri("parse raw.txt --model m.model --dev bank.conllu", 2).err

    kugiri("import raw.txt --into p.kugiri")
    assert "No layer has trees" in kugiri("relations p.kugiri", 2).err
    assert "no parser yet" in kugiri("parse p.kugiri", 2).err
    assert kugiri("parse p.kugiri --model m.model").out == kugiri("parse p.kugiri --trees syntax").out
    assert rows(kugiri("relations p.kugiri --head eat --relation obj"))[1:] == [["eat", "obj", "rice", "2", "1"]]
    lines = rows(kugiri("relations p.kugiri --dependent-tag ADJ --lines"))
    assert [line[2] for line in lines] == ["match", "red gull", "big crab"]
    kugiri("import source.conllu --into p.kugiri")
    assert "out of date" in kugiri("relations p.kugiri").err
    assert "would be written over" in kugiri("parse raw.txt --train bank.conllu --out bank.conllu", 2).err
    assert "kind parser" in kugiri("compress raw.txt --model m.model", 2).err

    Path("pairs.jsonl").write_text(pairs())
    for helped in "", "--parser m.model":
        short = kugiri(f"compress raw.txt --train pairs.jsonl {QUICK_OPTIONS} {helped} --save-model c.model")
        assert short.out == "The gull eats rice.\nThe crab ate rice.\n"
    whole = kugiri("compress raw.txt --model c.model --length 100% --score-against pairs.jsonl --out short.tsv")
    assert Path("short.tsv").read_text().count("The red gull eats rice.") == 2
    assert "precision 0.8333, recall 1.0000, on 60 pairs" in whole.err
    shortest = kugiri("compress raw.txt --model c.model --length 1%").out.splitlines()
    assert all(line[0].isalpha() and len(line.split()) < 4 for line in shortest)
    Path("two.conllu").write_text(conllu("Eat/X/_/_ ./X/_/_ Go/X/_/_ ./X/_/_"))
    assert kugiri("compress two.conllu --model c.model --length 1").out == "Eat . Go .\n"
    assert "has no pairs" in kugiri("compress raw.txt --train raw.txt", 2).err
