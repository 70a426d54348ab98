import pytest

import kugiri
from kugiri import InputError


@pytest.fixture(params=["project", "files"])
def study(request, tmp_path):
    """A workspace with two runs, and a function that gives it as it is after saving and reopening."""
    (source := tmp_path / "cut.seg").write_text("海 が 青い\n空 が 青い\n海 も 広い\n" * 3, "utf-8")
    path = tmp_path / "study.kugiri"
    workspace = kugiri.import_files(path, [source]) if request.param == "project" else kugiri.open(source)
    for _run in range(2):
        kugiri.segment(workspace, words=workspace.layers["imported"], classes=3)
    return workspace, lambda: kugiri.open(path) if workspace.project else kugiri.save_as(workspace, path)


def test_renaming_and_deleting_last(study):
    workspace, reopen = study
    workspace.rename_layer("words", " ../first ")
    assert list(workspace.layers) == ["imported", "../first", "words-2"]
    workspace.delete_layer("words-2")
    reopened = reopen()
    assert list(reopened.layers) == ["imported", "../first"] and list(reopened.runs) == ["../first"]
    assert len(list((reopened.project.path / "runs").iterdir())) == 2


def test_bad_changes_are_refused(study):
    workspace, reopen = study
    for name, new_name in ("imported", "a"), ("words", "words-2"), ("words", " "), ("absent", "a"):
        with pytest.raises(InputError):
            workspace.rename_layer(name, new_name)
    with pytest.raises(InputError, match="stays"):
        workspace.delete_layer("imported")
    for names in {"1": "2"}, {"9": "a"}, {"1": "_"}:
        with pytest.raises(InputError):
            kugiri.name_classes(workspace, "words", names)
    assert list(reopen().layers) == ["imported", "words", "words-2"]


def test_class_names_reach_the_project_the_export_and_the_model(study, tmp_path):
    workspace, reopen = study
    kugiri.name_classes(workspace, "words", {"1": "2", "2": "1"})
    kugiri.name_classes(workspace, "words", {"2": "common noun"})
    reopened = reopen()
    run = reopened.runs["words"]
    assert list(run.layer.columns["class"].values) == ["common_noun", "1", "3"]
    kugiri.export_words(reopened, run.layer, tmp_path / "out.conllu")
    assert "\tcommon_noun\t" in (tmp_path / "out.conllu").read_text("utf-8")
    kugiri.save_model(run.model, tmp_path / "named.model")
    again = kugiri.segment(
        reopened, words=reopened.layers["imported"], model=kugiri.load_model(tmp_path / "named.model")
    )
    assert again.layer.columns["class"].strings() == run.layer.columns["class"].strings()
