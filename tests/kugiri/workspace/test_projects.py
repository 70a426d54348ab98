from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import kugiri
from kugiri.corpus.corpus import Corpus
from kugiri.errors import Cancelled, InputError
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.workspace.projects import is_project
from kugiri.workspace.workspace import Workspace
from tests.kugiri.project.samples import (
    PIECES,
    PieceSettings,
    contents,
    files_below,
    pieces,
    run_pieces,
    texts,
    tokens,
    write,
    write_table,
)


@pytest.fixture
def files(tmp_path):
    table = write_table(tmp_path / "survey.csv", [["a", "海が青い"], ["b", ""], ["c", "Sea 𠮷"]])
    return [table, write(tmp_path / "gold.seg", "風 が 強い\n")]


@pytest.fixture
def workspace(tmp_path, files):
    return kugiri.import_files(tmp_path / "p #1?.kugiri", files)


def work(workspace):
    run_pieces(workspace)
    workspace.add_layer("mine", pieces(workspace.corpus, 3))
    run_pieces(workspace.where(who="a"), 1)
    workspace.add_layer("mine", pieces(workspace.corpus, 4))
    workspace.remember("filter", {"who": ("a",)})


def test_an_empty_project_opens_and_grows(tmp_path, files):
    empty = kugiri.create_project(tmp_path / "p.kugiri")
    assert is_project(empty.project.path) and not is_project(tmp_path) and not is_project(files[0])
    assert len(kugiri.documents(empty)) == 0 and kugiri.count(kugiri.open(empty.project.path), "海")["count"] == [0]
    assert texts(kugiri.import_files(empty.project.path, files)) == texts(kugiri.open(*files))


def test_reopening_restores_layers_runs_and_what_the_window_remembered(workspace):
    work(workspace)
    again = kugiri.open(workspace.project.path)
    assert contents(again) == contents(workspace) and set(again.layers) == {"imported", "pieces", "pieces-2", "mine"}
    assert again.runs["pieces"].settings == {"width": 2, "seed": 7}
    assert again.runs["pieces"].curves == {"Loss": [(0, 1), (1, 0.5), (2, 0.25)]}
    assert again.recall("filter") == workspace.recall("filter") == {"who": ["a"]} and again.recall("panel", 3) == 3


def test_a_run_keeps_its_words_and_is_out_of_date_once_documents_are_added(workspace, tmp_path):
    run_pieces(workspace)
    grown = kugiri.import_files(workspace.project.path, [write(tmp_path / "more.txt", "雲")])
    run_pieces(workspace)  # in a window that has not seen the import
    run_pieces(grown)
    again = kugiri.open(workspace.project.path)
    assert [run.out_of_date for run in again.runs.values()] == [True, True, False]
    assert tokens(again, "pieces") == tokens(again, "pieces-2") == tokens(again, "pieces-3")[:-1]


def test_plain_files_write_nothing_until_they_are_saved_as_a_project(tmp_path, files):
    before, plain = files_below(tmp_path), kugiri.open(*files, split="line")
    work(plain)
    plain.index()
    assert plain.project is None and files_below(tmp_path) == before and kugiri.changed_sources(plain) == []

    saved = kugiri.save_as(plain.where(who="a"), tmp_path / "p.kugiri")

    assert contents(saved) == contents(plain) and saved.recall("filter") == {"who": ["a"]}
    assert saved.filter == {"who": ("a",)}
    assert kugiri.changed_sources(saved) == []
    assert texts(kugiri.reload_sources(saved, files)) == texts(plain)


def test_a_project_saved_under_another_name_goes_its_own_way(workspace, tmp_path, files):
    work(workspace)
    (tmp_path / "deep").mkdir()
    copy = kugiri.save_as(workspace, tmp_path / "deep/copy.kugiri")
    assert contents(copy) == contents(workspace) and copy.recall("filter") == {"who": ["a"]}
    assert kugiri.changed_sources(copy) == [] and kugiri.import_files(copy.project.path, files).reading.added == 0
    run_pieces(copy)
    assert contents(kugiri.open(workspace.project.path)) == contents(workspace)


def test_a_corpus_from_no_file_is_saved_with_its_ids_and_every_code_point(tmp_path):
    odd = "\0\ud83d\ude00\udc80\U0010ffff"
    plain = Workspace(Corpus.from_texts([odd, ""], {odd: Labels.of([odd, ""])}, np.array([9, 4], np.int32)))
    plain.add_layer(odd, pieces(plain.corpus))
    saved = kugiri.save_as(plain, tmp_path / "p.kugiri")
    assert contents(saved) == contents(plain) and kugiri.changed_sources(saved) == []
    assert kugiri.import_files(saved.project.path, [write(tmp_path / "a.txt", "海")]).corpus.ids.tolist() == [9, 4, 10]


def test_a_cancelled_or_failed_job_leaves_everything_as_it_was(workspace, tmp_path):
    before, monitor = files_below(tmp_path), Monitor()
    cancelling = replace(PIECES, apply=lambda model, inputs, _monitor: monitor.cancel() or pieces(inputs.corpus))
    with pytest.raises(Cancelled):
        workspace.run(cancelling, PieceSettings(), monitor)
    with pytest.raises(Cancelled):
        kugiri.save_as(workspace, tmp_path / "copy.kugiri", monitor := Monitor(lambda *_ignored: monitor.cancel()))
    with pytest.raises(InputError, match="does not fit"):
        workspace.add_layer("shifted", pieces(workspace.corpus).shifted(1))
    assert files_below(tmp_path) == before and list(workspace.layers) == ["imported"]


@pytest.mark.parametrize("is_plain", [False, True])
def test_runs_on_many_threads_each_get_a_name(workspace, files, is_plain):
    shared = kugiri.open(*files) if is_plain else workspace
    with ThreadPoolExecutor(8) as pool:
        names = set(pool.map(lambda width: run_pieces(shared, width).name, range(1, 17)))
    assert len(names) == 16 and set((shared if is_plain else kugiri.open(shared.project.path)).runs) == names


def test_a_wrong_place_is_refused_by_name(workspace, tmp_path, files):
    project = workspace.project.path
    for job, message in [
        (lambda: kugiri.open(project, files[0]), "Open it alone"),
        (lambda: kugiri.import_files(tmp_path / "new.kugiri", [project]), "cannot be imported"),
        (lambda: kugiri.create_project(project), "exists already"),
        (lambda: kugiri.save_as(workspace, project), "exists already"),
        (lambda: kugiri.import_files(write(tmp_path / "file.kugiri", "mine"), files), "exists already"),
        (lambda: kugiri.import_files(tmp_path / "survey", files), "survey.kugiri"),
        (lambda: kugiri.create_project(tmp_path / "none/p.kugiri"), "no folder"),
    ]:
        with pytest.raises(InputError, match=message):
            job()
