import os
import shutil
import subprocess
import sys

import pytest

from kugiri import jit, kernel_cache
from kugiri.workspace import warm_up

COUNT = """
import pathlib, sys
import numpy as np
from kugiri import kernel_cache
kernel_cache.SEED = pathlib.Path(sys.argv[1])
from kugiri import jit
from kugiri.structures.bit_vector import _add_counts
words = np.array([7, 0])
_add_counts(words)
print(words[1] >> 32, len(jit.COMPILED), _add_counts.targetctx.codegen().magic_tuple()[1])
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KUGIRI_CACHE", str(tmp_path / "usual"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "spare"))
    monkeypatch.delenv("KUGIRI_PROCESSOR", raising=False)
    return tmp_path


def count(home, **environment):
    command = [sys.executable, "-c", COUNT, home / "seed"]
    total, compiled, processor = subprocess.check_output(command, env=os.environ | environment, text=True).split()
    assert total == "3"
    return int(compiled), processor


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged(home):
    assert count(home)[0] == 1
    [file] = home.rglob("*.kernel")
    file.write_bytes(file.read_bytes()[:40])
    assert [count(home)[0], count(home)[0]] == [1, 0]


def test_a_seed_spares_compiling_and_is_chosen_by_the_processor(home):
    best = jit.processor_levels()[0]
    assert count(home, KUGIRI_PROCESSOR=best) == (1, best)
    shutil.move(kernel_cache.cache_folder(), home / "seed")
    assert count(home) == (0, best)
    assert not list((home / "usual").rglob("*.kernel"))


def test_a_processor_that_lacks_one_feature_gets_generic_code(monkeypatch):
    monkeypatch.setattr(jit.binding, "get_process_triple", lambda: "x86_64-pc-windows-msvc")
    features = dict.fromkeys(jit._LEVELS["x86-64-v3"].split(), True)
    monkeypatch.setattr(jit.binding, "get_host_cpu_features", lambda: features)
    assert jit.processor_levels() == ["x86-64-v3", "generic"]
    features["fma"] = False
    assert jit.processor_levels() == ["generic"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:-1]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"code", b"cone")),
        lambda file: file.write_bytes(bytes(range(256))),
        lambda file: shutil.rmtree(file.parent.parent),
    ],
    ids=["empty", "truncated", "one byte", "garbage", "missing"],
)
def test_damage_is_noticed_and_mended(home, damage):
    kernel_cache.write("a", b"machine code")
    damage(kernel_cache.cache_folder() / "a")
    assert kernel_cache.read("a") is None
    kernel_cache.write("a", b"machine code")
    assert kernel_cache.read("a") == b"machine code"


def test_a_damaged_seed_gives_way_to_the_cache(home, monkeypatch):
    monkeypatch.setattr(kernel_cache, "SEED", home)
    (home / "a").write_bytes(b"garbage")
    kernel_cache.write("a", b"machine code")
    assert (kernel_cache.read("a"), (home / "a").read_bytes()) == (b"machine code", b"garbage")


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can the spare folder be moved.")
def test_a_read_only_cache_is_still_read_and_the_spare_takes_the_rest(home, monkeypatch):
    kernel_cache.write("old", b"1")
    monkeypatch.setattr(os, "access", lambda path, mode: home / "usual" not in path.parents)  # Root ignores modes.
    kernel_cache.write("new", b"2")
    assert [kernel_cache.read("old"), kernel_cache.read("new")] == [b"1", b"2"]
    assert [file.name for file in (home / "spare").rglob("*") if file.is_file()] == ["new"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can the spare folder be moved.")
def test_kernels_run_where_nothing_can_be_written_and_no_child_compiles_in_vain(home):
    for name in "usual", "spare":
        (home / name).touch()
    assert count(home)[0] == 1
    assert warm_up.is_warm("words")
