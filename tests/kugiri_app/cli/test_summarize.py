from pathlib import Path

from kugiri_resources import SELF_TEST


def test_sentences_are_picked_and_shortened(kugiri, rows):
    Path("a.txt").write_text("The room was very clean. Parking costs extra. A clean room! The room was very clean.")
    printed = kugiri("summarize a.txt --sentences 2")
    assert [row[:2] for row in rows(printed)[:2]] == [["document", "sentence"], ["1", "The room was very clean."]]
    assert len(rows(printed)) == 3 and printed.err == "Picked from 4 sentences.\n"
    assert rows(kugiri("summarize a.txt --phrase parking"))[1][1] == "Parking costs extra."
    assert "needs --phrase" in kugiri("summarize a.txt --whole-documents", 2).err

    pairs = SELF_TEST / "compressions.jsonl"
    kugiri(f"compress a.txt --train {pairs} --epochs 1 --global-epochs 0 --width 16 --save-model short.model")
    for _document, sentence, _score, short in rows(kugiri("summarize a.txt --shorten short.model --length 0.5"))[1:]:
        words = iter(sentence.strip(".!").split())
        assert len(short) < len(sentence) and all(word in words for word in short.strip(".!").split())
