import shutil
from dataclasses import replace

import numpy as np
import pytest

import kugiri
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.index import Index
from kugiri.corpus.segments import Segment
from kugiri.project import sources
from kugiri.project.segment_files import SegmentFiles
from tests.kugiri.project.samples import contents, files_below, write


def counts(workspace):
    return kugiri.count(workspace, ["青い", "sea", "雲"])["count"]


def test_reopening_neither_reads_the_texts_nor_builds_the_index(project, monkeypatch):
    first = kugiri.open(project)
    assert counts(first) == [2, 1, 0] and counts(first.folding_case(False)) == [2, 0, 0]
    monkeypatch.delattr(sources, "read_texts")
    monkeypatch.delattr(Segment, "of")

    again = kugiri.open(project)

    assert contents(again) == contents(first)
    assert counts(again) == [2, 1, 0] and counts(again.folding_case(False)) == [2, 0, 0]
    index = again.index()
    for array in again.corpus.symbols, again.corpus.starts, index.suffixes, index.copy.symbols:
        assert type(array) is np.ndarray and not array.flags.owndata
        assert array.flags.writeable and array.flags.aligned and array.flags.c_contiguous


DAMAGES = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[:-64],
    "zeroed": lambda data: bytes(len(data)),
    "flipped": lambda data: data[:-68] + bytes([data[-68] ^ 1]) + data[-67:],
    "deleted": None,
}


@pytest.mark.parametrize("name", ["corpus", "words", "index"])
@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_cache_is_built_again(project, name, damage):
    expected = contents(kugiri.open(project)), counts(kugiri.open(project))
    sound, file = files_below(project), project / "cache" / name
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    workspace = kugiri.open(project)
    assert (contents(workspace), counts(workspace)) == expected
    assert files_below(project) == sound


def test_the_cache_of_a_copy_that_went_another_way_is_not_used(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy.kugiri")
    assert counts(kugiri.import_files(copy, [write(tmp_path / "a.txt", "青い")])) == [3, 1, 0]
    kugiri.import_files(project, [write(tmp_path / "a.txt", "雲雲")])
    shutil.copytree(copy / "cache", project / "cache", dirs_exist_ok=True)
    assert counts(kugiri.open(project)) == [2, 1, 2]


def test_an_index_of_other_texts_under_the_same_ids_is_not_used(project):
    workspace, monitor = kugiri.open(project), kugiri.Monitor()
    other = replace(Corpus.from_texts(["雲"] * len(workspace.corpus)), ids=workspace.corpus.ids)
    SegmentFiles(workspace.project.cache, True).keep(0, Index(other).merged(monitor), monitor, compact=False)
    assert counts(kugiri.open(project)) == [2, 1, 0]


def test_an_open_workspace_outlives_its_cache(project, tmp_path):
    counts(kugiri.open(project))
    mapped = kugiri.open(project)
    mapped.index()
    counts(kugiri.import_files(project, [write(tmp_path / "a.txt", "雲")]))
    shutil.rmtree(project / "cache")
    assert counts(mapped) == [2, 1, 0] and counts(kugiri.open(project)) == [2, 1, 1]
