import json
import os
import socket
from pathlib import Path

import distributed
import pytest

from kugiri import open_shards
from kugiri_resources import SELF_TEST
from tests.texts import invented_language


@pytest.fixture(scope="module")
def cluster():
    on_loopback = {"processes": True, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as started:
        yield started.scheduler_address


@pytest.fixture
def files(in_a_folder):
    Path("files").mkdir()
    for part in range(3):
        texts = ["".join(words) for words in invented_language(60, seed=part)]
        records = [{"kind": "long" if len(text) > 10 else "short", "text": text} for text in texts]
        Path("files", f"{part}.jsonl").write_text("\n".join(map(json.dumps, records)))


def test_a_cluster_prints_what_one_process_does(kugiri, rows, cluster, files):
    kugiri("import files --into all.kugiri")
    kugiri("remove all.kugiri --document 2 --document 100")
    kugiri("segment files --save-model words.model")
    kugiri("classify files --label kind --save-model kinds.model")
    for source in "files", "all.kugiri":
        for command in (
            f"count {source} --phrase は --phrase none --where kind=long",
            f"count {source} --phrase [はが]. --mode regex",
            f"kwic {source} --phrase の --show file --context 5",
            f"segment {source} --model words.model --where file=1.jsonl",
            f"classify {source} --model kinds.model",
        ):
            assert kugiri(f"{command} --cluster {cluster}").out == kugiri(command).out != ""
        command = f"substrings {source} --sort count --top 30"
        assert rows(kugiri(f"{command} --cluster {cluster}")) == [row[:-1] for row in rows(kugiri(command))]


def test_shards_are_parsed_and_marked_as_the_whole_is(kugiri, files):
    for name, text in {"files/0.jsonl": '"The sea is blue."', "files/1.jsonl": '"Naha is hot. We swam."'}.items():
        Path(name).write_text(f'{{"text": {text}}}\n' * 2)
    Path("files/2.jsonl").unlink()
    quickly = "--epochs 1 --global-epochs 0 --width 16"
    kugiri(f"parse files --train {SELF_TEST / 'treebank.conllu'} {quickly} --save-model trees.model")
    kugiri(f"mark files --train {SELF_TEST / 'input.conll'} --save-model names.model")
    for command in "parse files --model trees.model", "mark files --model names.model --spans":
        assert kugiri(f"{command} --cluster local").out == kugiri(command).out


def test_a_killed_worker_costs_only_time(cluster, files, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()

    def ids(workspace):
        if 180 in workspace.corpus.ids and fuse.exists():
            fuse.unlink()
            os._exit(1)
        return workspace.corpus.ids.tolist()

    with open_shards("files", cluster=cluster) as corpus:
        assert [each for part in corpus.map(ids) for each in part] == list(range(1, 181))
    assert not fuse.exists()


def test_what_a_cluster_cannot_do_is_said(kugiri, cluster, files, monkeypatch):
    assert "--sample cannot be used" in kugiri(f"kwic files --phrase は --sample 3 --cluster {cluster}", 2).err
    assert "learns nothing" in kugiri(f"segment files --cluster {cluster}", 2).err
    assert "not a cluster's address" in kugiri("count files --phrase は --cluster ''", 2).err
    Path("files", "4.jsonl").write_text("{")
    assert "4.jsonl is not valid JSON" in kugiri(f"count files --phrase は --cluster {cluster}", 2).err
    monkeypatch.setattr("kugiri.cluster.workers._PATIENCE_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot be reached" in kugiri(f"count files --phrase は --cluster {address}", 2).err
