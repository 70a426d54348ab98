from pathlib import Path

from tests.carried_texts import names_in, paired, table
from tests.marked_texts import columns, tagged_sentences


def test_carrying_training_and_handing_over(kugiri, rows):
    made = paired()
    Path("english.conll").write_text(columns(tagged_sentences(40), (0, 3)))
    Path("tales.csv").write_text(table(made), encoding="utf-8")
    Path("pairs.tsv").write_text("".join(f"{one}\t{other}\n" for one, other, _ in made), encoding="utf-8")
    Path("new.seg").write_text("".join(f"{one}\n" for one, _, _ in paired(10, seed=7)), encoding="utf-8")

    def names(line):
        return [(row[3], row[4]) for row in rows(kugiri(line))[1:]]

    printed = kugiri("carry pairs.tsv --from english.conll --carried")
    assert sorted((row[0], row[2]) for row in rows(printed)[1:]) == sorted(names_in(made))
    assert "72 of 72 marks" in printed.err
    trained = names("carry new.seg --from english.conll --way train --pairs pairs.tsv --save-model m.model")
    assert trained == names("mark new.seg --model m.model") == names_in(paired(10, seed=7))

    kugiri("import tales.csv --text text --into p.kugiri")
    line = "carry p.kugiri --from english.conll --translation english --where part=a --to-marks"
    assert names(line) == names_in(made[::2])
    assert "needs a project" in kugiri("carry pairs.tsv --from english.conll --to-marks", 2).err
    assert "no labeller" in kugiri("carry pairs.tsv --from english.conll --save-model x.model", 2).err
