from pathlib import Path

ANSWERS = """\
sex,text
女,沖縄の海がきれいでした
男,レンタカーで回った
男,沖縄の海がきれいでした！
女,沖縄の海がきれいでしたよ
男,…
"""


def test_similar_documents_and_near_duplicates(kugiri, rows):
    Path("a.csv").write_text(ANSWERS, "utf-8")
    found = rows(kugiri("similar a.csv --document 1"))
    assert found[:2] == [
        ["document", "similarity", "shared", "sex", "text"],
        ["3", "1.0", "沖縄の海がきれいでした", "男", "沖縄の海がきれいでした！"],
    ]
    assert [row[0] for row in rows(kugiri("similar a.csv --to 沖縄 --where sex=女"))[1:]] == ["1", "4"]
    printed = kugiri("similar a.csv --duplicates")
    assert [row[:2] for row in rows(printed)] == [["original", "document"], ["1", "3"], ["1", "4"]]
    assert "2 of 4 documents" in printed.err and "1 more has no letters" in printed.err
    assert len(rows(kugiri("similar a.csv --duplicates --pairs"))) == 4
    assert len(rows(kugiri("similar a.csv --duplicates --threshold 1"))) == 2
    assert "no document 9" in kugiri("similar a.csv --document 9", 2).err
    assert "Add --duplicates" in kugiri("similar a.csv --document 1 --pairs", 2).err
