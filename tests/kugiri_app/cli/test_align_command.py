from pathlib import Path

from tests.paired_texts import WORDS, pairs, table


def test_links_have_a_line_for_each_line_and_a_saved_model_gives_the_same(kugiri, rows):
    made = [*pairs(), ("", "ika ."), ("the red dog eats fish .", "kai waru kura ika ."), ("dog", "")]
    Path("pairs.tsv").write_text("".join(f"{one}\t{other}\n" for one, other in made))
    for name, side in zip(["a.en", "a.xx"], zip(*made, strict=True), strict=True):
        Path(name).write_text("\n".join(side) + "\n")
    printed = kugiri("align pairs.tsv --save-model a.model --figure a.svg --draw 82")
    assert printed.out.split("\n")[80:] == ["", "1-2 2-1 3-0 4-3 5-4", "", ""]
    assert "81 pairs" in printed.err and "2 rows with an empty side" in printed.err
    assert ">kura<" in Path("a.svg").read_text()
    kugiri("align a.en a.xx --model a.model --out links.txt")
    assert Path("links.txt").read_text() == printed.out
    Path("new.txt").write_text("fish dog\twaru ika\n")
    assert rows(kugiri("align new.txt --train pairs.tsv --pairs"))[1] == ["1", "fish dog", "waru ika", "1.0", "0-1 1-0"]
    assert "corpus has 83 and new.txt has 1" in kugiri("align a.en --attach new.txt", 2).err


def test_the_glossary_and_the_concordance_follow_the_filter(kugiri, rows):
    Path("tales.csv").write_text(table())
    header, *entries = rows(kugiri("align tales.csv --glossary --where speaker=a"))
    assert header == ["source", "target", "count", "forward", "backward", "dice"]
    assert {row[0]: row[1] for row in entries} == WORDS
    count = sum("waru" in other for _one, other in pairs()[::2])
    assert ["dog", "waru", str(count), "1.0", "1.0", "1.0"] in entries
    assert rows(kugiri("align tales.csv --phrase WARU --counts --where speaker=a"))[1:] == [["dog", str(count), "1.0"]]
    lines = rows(kugiri("align tales.csv --translation text --phrase 'red dog' --side translation"))
    assert {(row[2], row[5]) for row in lines[1:]} == {("red dog", "waru kura")}
