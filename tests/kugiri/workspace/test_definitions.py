import sqlite3
from contextlib import closing

import numpy as np
import pytest

import kugiri
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.workspace.definitions import Kind

COLOURS = Kind("colour", [str])


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.txt").write_text("海が青い", encoding="utf-8")
    return kugiri.open(tmp_path / "a.txt")


def keep(workspace, value):
    model = Model("numbers", {}, {"all": np.array([value], np.int32)})
    return workspace.models.keep("mine", model, {"seed": 1}, {"loss": [(1.0, 0.5)]}, Monitor())


def test_definitions_and_models_go_into_a_project_and_its_copies(files, tmp_path):
    files.definitions.put(COLOURS, {"海": ["青\ud800"], "雪": ["白"]})
    keep(files, 1)
    assert files.is_modified
    saved = kugiri.save_as(files, tmp_path / "one.kugiri")
    saved.definitions.put(COLOURS, {"雪": None}, "Lead")
    keep(saved, 2)
    assert not saved.is_modified and len(list((tmp_path / "one.kugiri/runs").iterdir())) == 1
    copy = kugiri.save_as(kugiri.open(tmp_path / "one.kugiri"), tmp_path / "two.kugiri")
    assert copy.definitions.of(COLOURS) == {"海": ["青\ud800"]}
    assert [(each.name, each.who) for each in copy.definitions.history(COLOURS)][1:] == [("雪", ""), ("雪", "Lead")]
    kept = copy.models.get("mine")
    assert (kept.model.arrays["all"].tolist(), kept.curves, kept.out_of_date) == ([2], {"loss": [(1, 0.5)]}, False)


def test_a_model_is_out_of_date_once_documents_are_added(files, tmp_path):
    keep(kugiri.save_as(files, tmp_path / "one.kugiri"), 1)
    (tmp_path / "b.txt").write_text("空", encoding="utf-8")
    assert kugiri.import_files(tmp_path / "one.kugiri", [tmp_path / "b.txt"]).models.get("mine").out_of_date


def test_a_definition_of_the_wrong_shape_is_named(files, tmp_path):
    kugiri.save_as(files, tmp_path / "one.kugiri").definitions.put(COLOURS, {"海": ["青"]})
    with closing(sqlite3.connect(tmp_path / "one.kugiri/project.sqlite")) as database, database:
        database.execute("UPDATE definitions SET value = '[1]'")
    with pytest.raises(kugiri.InputError, match="海 is damaged"):
        kugiri.open(tmp_path / "one.kugiri").definitions.of(COLOURS)
