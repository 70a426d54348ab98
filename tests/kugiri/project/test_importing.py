import json
import os
import random
import shutil
import zipfile

import pytest

import kugiri
from kugiri.errors import Cancelled, InputError
from kugiri.formats.settings import ReadSettings
from kugiri.monitor import Monitor
from kugiri.project import sources
from tests.kugiri.project.samples import (
    contents,
    files_below,
    metadata,
    pieces,
    run_pieces,
    texts,
    tokens,
    write,
    write_table,
)

TEXT = ReadSettings(text="text")


@pytest.fixture
def into(tmp_path):
    return tmp_path / "home.kugiri"


def answers(folder, *replies):
    for number, reply in enumerate(replies, 1):
        write(folder / f"{number}.txt", reply)
    return folder


def archive(path, **members):
    with zipfile.ZipFile(path, "w") as zipped:
        for name, text in members.items():
            zipped.writestr(f"in/{name}.txt", text)
    return path


def test_a_project_holds_what_the_plain_files_give(tmp_path, into):
    folder = answers(tmp_path / "data", "はい", "はい")
    write(folder / "deep/odd.jsonl", json.dumps({"text": "a\0b𠮷\uffff", "k\0": "v\0"}) + '\n{"text": "", "n": 1}\n')
    write(
        folder / "deep/words.conllu", "# text = du\n1-2\tdu" + "\t_" * 8 + "\n1\tde" + "\t_" * 8 + "\n2\tle" + "\t_" * 8
    )
    archive(folder / "more.zip", x="海", **{"hi!": "空"})
    expected = contents(kugiri.open(folder))
    assert contents(kugiri.import_files(into, [folder])) == expected == contents(kugiri.open(into))


def test_a_file_is_imported_once_under_any_spelling(tmp_path, into, monkeypatch):
    file = write(tmp_path / "data/a.txt", "海")
    (tmp_path / "link").symlink_to(file.parent)
    (tmp_path / "alias.txt").symlink_to(file)
    monkeypatch.chdir(file.parent)
    assert texts(kugiri.import_files(into, [file, tmp_path / "alias.txt"])) == {1: "海"}
    for spelling in file, "a.txt", "../data/./a.txt", ".", tmp_path / "link", tmp_path / "alias.txt":
        workspace = kugiri.import_files(into, [spelling])
        assert texts(workspace) == {1: "海"} and workspace.reading.added == 0
        assert "already in the project" in workspace.reading.notes[0]
        assert "already in the project" in workspace.reading.report()["message"][0]


def test_a_file_that_moved_with_the_project_is_still_its_source(tmp_path):
    kugiri.import_files(write(tmp_path / "old/data/a.txt", "海").parents[1] / "p.kugiri", [tmp_path / "old/data"])
    new = (tmp_path / "old").rename(tmp_path / "new")
    write(new / "data/a.txt", "川")
    assert kugiri.changed_sources(kugiri.open(new / "p.kugiri")) == [str(new / "data/a.txt")]
    assert texts(kugiri.import_files(new / "p.kugiri", [new / "data"])) == {2: "川"}


def test_a_project_that_moved_alone_still_finds_its_source(tmp_path, into):
    kugiri.import_files(into, [write(tmp_path / "a.txt", "海")])
    (tmp_path / "elsewhere").mkdir()
    moved = into.rename(tmp_path / "elsewhere/p.kugiri")
    assert kugiri.changed_sources(kugiri.open(moved)) == []
    assert texts(kugiri.import_files(moved, [tmp_path / "a.txt"])) == {1: "海"}


def test_equal_short_answers_are_all_kept_and_told_apart(tmp_path, into):
    kugiri.import_files(into, [answers(tmp_path / "spring", "はい", "はい")])
    kugiri.import_files(into, [write(tmp_path / "spring/late/3.txt", "はい")])
    kugiri.import_files(into, [answers(tmp_path / "summer", "はい", "はい")])
    shutil.rmtree(tmp_path / "spring")
    workspace = kugiri.import_files(into, [answers(tmp_path / "autumn", "はい", "いいえ")])
    assert list(texts(workspace).values()) == ["はい"] * 6 + ["いいえ"]
    assert metadata(workspace)["folder"] == ["spring", "spring", "spring/late", "summer", "summer", "autumn", "autumn"]


def test_a_renamed_folder_of_short_answers_is_recognised(tmp_path, into):
    kugiri.import_files(into, [answers(tmp_path / "old", "はい", "はい", "いいえ")])
    new = (tmp_path / "old").rename(tmp_path / "new")
    workspace = kugiri.import_files(into, [new])
    assert len(workspace.corpus) == 3
    assert kugiri.changed_sources(workspace) == []
    write(new / "2.txt", "いや")
    assert kugiri.changed_sources(workspace) == [str(new / "2.txt")]


def test_a_folder_for_each_respondent_is_recognised_after_a_move_and_new_ones_are_kept(tmp_path, into):
    for respondent in range(30):
        answers(tmp_path / f"old/{respondent}", "はい")
    kugiri.import_files(into, [tmp_path / "old"])
    new = (tmp_path / "old").rename(tmp_path / "new")
    shutil.rmtree(new / "0")
    for respondent in range(30, 33):
        answers(new / str(respondent), "はい")
    assert metadata(kugiri.import_files(into, [new]))["folder"][29:] == ["old/29", "new/30", "new/31", "new/32"]


def test_a_copy_of_a_long_file_is_not_added_unless_its_original_changes(tmp_path, into):
    original = write(tmp_path / "a.txt", "海" * 1000)
    kugiri.import_files(into, [original])
    copy = shutil.copy(original, tmp_path / "a (1).txt")
    workspace = kugiri.import_files(into, [copy])
    assert len(workspace.corpus) == 1 and "is a copy of" in workspace.reading.report()["message"][0]
    assert list(kugiri.import_files(into, [write(original, "空"), copy]).corpus.texts()) == ["空", "海" * 1000]


def test_another_text_column_is_added_and_another_split_replaces(tmp_path, into):
    table = write_table(tmp_path / "a.csv", [["海\n川", "山"]], header=["text", "more"])
    kugiri.import_files(into, [table], TEXT)
    both = kugiri.import_files(into, [table], ReadSettings(text="more"))
    assert texts(both) == {1: "海\n川", 2: "山"} and "both" in both.reading.notes[0]
    split = kugiri.import_files(into, [table], ReadSettings(text="text", split="line"))
    assert list(texts(split).items()) == [(3, "海"), (4, "川"), (2, "山")]
    assert texts(kugiri.import_files(into, [table], TEXT)) == texts(both)


def test_a_change_is_noticed_by_content_and_moves_no_annotation(tmp_path, into):
    file, other = write(tmp_path / "a.txt", "海"), write(tmp_path / "b.txt", "山")
    workspace = kugiri.import_files(into, [file, other])
    run_pieces(workspace)
    workspace.add_layer("mine", pieces(workspace.corpus))
    os.utime(other, (0, 0))
    os.utime(write(file, "空"), (0, 0))
    assert kugiri.changed_sources(workspace) == [str(file)] and texts(kugiri.open(into)) == {1: "海", 2: "山"}

    reloaded = kugiri.reload_sources(workspace, [file])
    assert list(texts(reloaded).items()) == [(3, "空"), (2, "山")] and kugiri.changed_sources(reloaded) == []
    assert tokens(reloaded, "mine") == tokens(reloaded, "pieces") == ["山"] and reloaded.runs["pieces"].out_of_date
    assert "0 unchanged, 1 new, 1 set aside" in reloaded.reading.notes[0]

    restored = kugiri.reload_sources(reloaded, [write(file, "海")])
    assert contents(restored) == contents(workspace)


def test_equal_answers_keep_their_own_respondents_ids(tmp_path, into):
    table = write_table(tmp_path / "a.csv", [["a", "なし"], ["b", "なし"], ["c", "海"]])
    kugiri.import_files(into, [table], TEXT)
    workspace = kugiri.import_files(into, [write_table(table, [["C", "海"], ["b", "なし"]])], TEXT)
    assert workspace.corpus.ids.tolist() == [3, 2] and metadata(workspace) == {"who": ["C", "b"]}


def test_through_random_edits_an_id_means_one_text_and_layers_stay_on_it(tmp_path, into):
    chance, meanings = random.Random(1), {}
    files = {tmp_path / f"{name}.csv": [] for name in "abc"}
    for step in range(30):
        file = chance.choice(list(files))
        files[file] = [[str(row), "海" + "".join(chance.choices("ab𠮷", k=2))] for row in range(chance.randint(1, 5))]
        workspace = kugiri.import_files(into, [write_table(file, files[file])], TEXT)
        assert sorted(texts(workspace).values()) == sorted(text for rows in files.values() for _who, text in rows)
        assert all(meanings.setdefault(id, text) == text for id, text in texts(workspace).items())
        assert all(
            tokens(workspace, name) == layer.columns["form"].strings() for name, layer in workspace.layers.items()
        )
        assert len(workspace.layers) == step
        workspace.add_layer(str(step), pieces(workspace.corpus))


def test_only_the_changed_member_of_an_archive_is_reloaded(tmp_path, into):
    workspace = kugiri.import_files(into, [archive(tmp_path / "a.zip", x="海", y="山")])
    archive(tmp_path / "a.zip", x="海", y="空")
    changed = kugiri.changed_sources(workspace)
    assert changed == [f"{tmp_path / 'a.zip'}!in/y.txt"]
    assert texts(kugiri.reload_sources(workspace, changed)) == {1: "海", 3: "空"}


def test_a_reload_keeps_the_settings_and_the_text_column(tmp_path, into):
    table = write_table(tmp_path / "a.csv", [["一", "海がとても青かった。\n空も青かった。"]], header=["q1", "q2"])
    workspace = kugiri.import_files(into, [table], ReadSettings(split="line"))
    write_table(
        table, [["一", "海がとても青かった。\n空も青かった。"], ["長い答えです。" * 50, "風"]], header=["q1", "q2"]
    )
    assert texts(kugiri.reload_sources(workspace, [table])) == {1: "海がとても青かった。", 2: "空も青かった。", 3: "風"}


def test_a_source_that_is_gone_or_unreadable_keeps_its_documents(tmp_path, into):
    folder = answers(tmp_path / "data", "海", "山")
    workspace = kugiri.import_files(into, [folder])
    (folder / "1.txt").unlink()
    assert kugiri.changed_sources(workspace) == []
    reloaded = kugiri.reload_sources(workspace, [folder / "1.txt", write(folder / "2.txt", "")])
    assert texts(reloaded) == {1: "海", 2: "山"} and len(reloaded.reading.failures) == 2
    with pytest.raises(InputError, match="not a source"):
        kugiri.reload_sources(workspace, [write(tmp_path / "other.txt", "空")])


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("when", [0.3, 0.8, 0.99])
def test_a_cancelled_import_of_many_files_changes_nothing(tmp_path, into, exists, when):
    folder = answers(tmp_path / "data", *(f"答え{number}" for number in range(100)))
    if exists:
        kugiri.import_files(into, [folder / "1.txt"])
    before, names, seen = files_below(tmp_path), set(tmp_path.iterdir()), []
    monitor = Monitor(lambda fraction, _step: monitor.cancel() if fraction > when else seen.append(fraction))
    with pytest.raises(Cancelled):
        kugiri.import_files(into, [folder], monitor=monitor)
    assert len(set(seen)) > 20 and seen == pytest.approx(sorted(seen))
    assert files_below(tmp_path) == before and set(tmp_path.iterdir()) == names


def test_an_import_that_would_make_the_project_too_large_to_open_is_refused(project, tmp_path, monkeypatch):
    before = files_below(project)
    monkeypatch.setattr(sources, "MAX_POSITIONS", 100)
    with pytest.raises(InputError, match="at most 100"):
        kugiri.import_files(project, [write(tmp_path / "a.txt", "海" * 90)])
    assert files_below(project) == before
