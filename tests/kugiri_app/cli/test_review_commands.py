from pathlib import Path

import pytest

from kugiri_app.cli.main import main


@pytest.fixture
def kugiri(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("国際通りでタクシーに乗った\n海が青い\n", "utf-8")
    Path("A.seg").write_text("国際 通り で タクシー に 乗っ た\n", "utf-8")
    Path("B.seg").write_text("国際通り で タクシー に 乗った\n", "utf-8")

    def run(line, status=0):
        assert main(line.split()) == status
        return [row.split("\t") for row in capsys.readouterr().out.splitlines()]

    run("import text.txt --into p.kugiri")
    return run


def test_packets_go_out_and_come_back(kugiri):
    assert kugiri("packets p.kugiri --annotator A --annotator B --into out")[1] == ["A", "out/A.packet", "0", "2"]
    for who in "AB":
        kugiri(f"review out/{who}.packet --import {who}.seg --save-packet out/{who}.packet")
    assert [row[2] for row in kugiri("merge p.kugiri out/A.packet out/B.packet")] == ["steps", "1", "1"]
    assert [row[2] for row in kugiri("merge p.kugiri out/A.packet")] == ["steps", "0"]
    for sources in "p.kugiri", "out/A.packet out/B.packet", "A.seg B.seg", "out/A.packet B.seg":
        measures = dict(kugiri(f"agreement {sources}"))
        assert [measures[name] for name in ("kappa", "word_f1", "gaps_compared")] == ["0.6667", "0.5", "12"]
    assert kugiri("agreement p.kugiri --disagreements")[1] == ["1", "0", "国際|通り", "国際通り", "国際?通り", "0"]
    kugiri("merge p.kugiri --undo")
    for line in "agreement p.kugiri", "merge p.kugiri --undo", "merge p.kugiri A.seg", "merge text.txt out/A.packet":
        kugiri(line, status=2)


def test_annotation_is_imported_learned_from_and_exported(kugiri):
    assert dict(kugiri("review p.kugiri --import A.seg --retrain"))["reviewed"] == "1"
    kugiri("review p.kugiri --of A --out mine.seg")
    assert Path("mine.seg").read_text("utf-8") == Path("A.seg").read_text("utf-8")
    assert [row[0] for row in kugiri("layers p.kugiri")] == ["layer", "words", "corrected"]
    for line in "segment p.kugiri --layer corrected", "segment p.kugiri":
        assert kugiri(line)[0] == ["国際 通り で タクシー に 乗っ た"]
    assert dict(kugiri("review p.kugiri --undo"))["reviewed"] == "0"
    kugiri("review p.kugiri --of A --out mine.seg", status=2)


def test_unknown_gaps_are_kept_skipped_or_filled(kugiri):
    Path("C.txt").write_text("海|が 青-い\n", "utf-8")
    kugiri("segment p.kugiri")
    kugiri("review p.kugiri --import C.txt --format kytea-partial --decided --out kept.part")
    kugiri("review p.kugiri --decided --out skipped.seg")
    kugiri("review p.kugiri --decided --out filled.seg --unknown fill")
    kept, skipped, filled = (Path(name).read_text("utf-8") for name in ("kept.part", "skipped.seg", "filled.seg"))
    assert kept in ("海|が 青-い\n", "海|が?青-い\n") and not skipped and filled in ("海 が 青い\n", "海 が青い\n")
