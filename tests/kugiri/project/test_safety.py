"""Kills, full disks, second processes and projects from elsewhere, each for real."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import kugiri
from kugiri.errors import Cancelled, InputError
from kugiri.monitor import Monitor
from tests.kugiri.project.samples import (
    contents,
    files_below,
    output_of,
    pieces,
    run_pieces,
    start,
    texts,
    tokens,
    write,
    write_table,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals, limits and links")


def sql(project, script):
    with closing(sqlite3.connect(project / "project.sqlite")) as database:
        rows = database.execute(script).fetchall()
        database.commit()
        return rows


KILL_AT_EACH_STEP = """
import itertools, shutil, signal
def trace(frame, event, argument):
    global left
    if frame.f_code.co_filename.endswith(("database.py", "folder.py", "atomic.py", "results.py", "sources.py")):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace
home = Path(sys.argv[1])
for left in itertools.count(0, 17):
    copy = home / f"try{left:05}"
    shutil.copytree(home / "p.kugiri", copy / "p.kugiri")
    workspace = kugiri.open(copy / "p.kugiri")
    if not os.fork():
        sys.settrace(trace)
        exec(sys.argv[2])
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(bool(status))
"""


@pytest.mark.parametrize(
    "job",
    [
        "kugiri.import_files(copy / 'p.kugiri', [home / 'survey.csv', home / 'new.txt'])",
        "kugiri.import_files(copy / 'new.kugiri', [home / 'new.txt'])",
        "run_pieces(workspace, 3)",
        "workspace.add_layer('letters', pieces(workspace.corpus, 3))",
        "kugiri.save_as(workspace, copy / 'new.kugiri')",
    ],
)
def test_a_job_killed_at_any_step_happened_whole_or_not_at_all(project, tmp_path, job):
    def state(folder):
        workspaces = {path.name: kugiri.open(path) for path in folder.glob("*.kugiri")}
        return {name: (contents(each), each.project.problems) for name, each in workspaces.items()}

    write(tmp_path / "new.txt", "雲")
    write_table(tmp_path / "survey.csv", [["b", "空も青い"], ["d", "雨"]])
    output_of(KILL_AT_EACH_STEP, tmp_path, job)
    before, (*killed, after) = state(tmp_path), map(state, sorted(tmp_path.glob("try*")))
    assert len(killed) > 3 and after != before
    assert all(each in (before, after) for each in killed)


KEEP_IMPORTING = """
from kugiri.workspace.projects import ReadSettings, store_files
project, first = Path(sys.argv[1]), int(sys.argv[2])
for number in range(first, first + int(sys.argv[3])):
    table = write_table(project.parent / f"{number}.csv", [[number, f"{row}" + "海" * 1000] for row in range(800)])
    store_files(project, [table], ReadSettings(text="text", encoding="utf-8"), Monitor())
    print(number)
"""


def test_a_kill_in_the_middle_of_writing_loses_nothing_that_was_saved(project):
    saved, chance, journal = [], random.Random(1), project / "project.sqlite-journal"
    for first in range(0, 500, 100):
        with start(KEEP_IMPORTING, project, first, 100) as process:
            saved.append(process.stdout.readline().strip())
            while not journal.exists() and process.poll() is None:
                time.sleep(0.0002)
            time.sleep(chance.uniform(0, 0.01))
            process.send_signal(signal.SIGKILL)
            saved += process.stdout.read().split()
        workspace = kugiri.open(project)
        who = workspace.corpus.metadata["who"].strings()[4:]
        assert set(saved) <= set(who) and {who.count(number) for number in set(who)} == {800}
        assert tokens(workspace, "pieces")[:2] == ["海が", "青い"]
    assert sql(project, "PRAGMA integrity_check") == [("ok",)]


def fail_at_everything(project, source, target):
    """Return the messages of jobs that need space. This runs where there is none."""
    workspace, messages = kugiri.open(project), []
    workspace.remember("panel", "x" * 100_000)
    assert kugiri.count(workspace, "海")["count"] == [20_001] and workspace.recall("panel")
    for job in (
        lambda: kugiri.import_files(project, [source]),
        lambda: kugiri.import_files(target, [source]),
        lambda: kugiri.save_as(workspace, target),
        lambda: run_pieces(workspace),
        lambda: workspace.add_layer("mine", pieces(workspace.corpus)),
    ):
        with pytest.raises(InputError) as error:
            job()
        messages.append(str(error.value))
    assert list(workspace.layers) == ["imported", "pieces", "letters"]
    return messages


@pytest.fixture
def large(project, tmp_path):
    """A project without a cache, and a file that it has not imported."""
    kugiri.import_files(project, [write(tmp_path / "long.txt", "海" * 20_000)])
    shutil.rmtree(project / "cache")
    return project, write(tmp_path / "longer.txt", "空" * 2_000_000)


@pytest.mark.parametrize("limit", [0, 30_000, 100_000])
def test_a_limit_on_file_size_fails_each_job_cleanly(large, tmp_path, limit):
    project, source = large
    before = contents(kugiri.open(shutil.copytree(project, tmp_path / "twin.kugiri")))
    script = """
import resource
from tests.kugiri.project.test_safety import fail_at_everything
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[4]),) * 2)
print(*fail_at_everything(*sys.argv[1:4]), sep="\\n")
"""
    assert output_of(script, project, source, tmp_path / "new.kugiri", limit).count("cannot be written") == 5
    assert contents(kugiri.open(project)) == before and not list(tmp_path.rglob("*partial"))
    assert not (tmp_path / "new.kugiri").exists() and len(list((project / "runs").iterdir())) == 2


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("mount") or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", disk]).returncode:
        pytest.skip("mounting is not allowed here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("free", [0, 60_000])
def test_a_full_disk_fails_each_job_cleanly_until_there_is_room(large, small_disk, free):
    project = shutil.copytree(large[0], small_disk / "p.kugiri")
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - free))
    assert all("cannot be written" in each for each in fail_at_everything(project, large[1], small_disk / "new.kugiri"))
    assert {path.name for path in small_disk.iterdir()} == {"p.kugiri", "filler"}
    (small_disk / "filler").unlink()
    assert contents(kugiri.open(project)) == contents(kugiri.open(large[0]))
    assert run_pieces(kugiri.open(project)).name == "pieces-2"


WORK_BESIDE_ANOTHER = """
project, me = Path(sys.argv[1]), sys.argv[2]
print("ready"), input()
for number in range(6):
    workspace = kugiri.import_files(project, [write(project.parent / f"{me}{number}.txt", f"{me}{number}")])
    print(run_pieces(workspace).name, workspace.add_layer(workspace.free_name("mine"), pieces(workspace.corpus)))
"""


def test_processes_that_make_and_fill_one_project_lose_none_of_it(tmp_path):
    processes = [start(WORK_BESIDE_ANOTHER, tmp_path / "p.kugiri", name) for name in "abc"]
    for process in processes:
        process.stdout.readline()
    with ThreadPoolExecutor() as pool:
        names = " ".join(pool.map(lambda process: process.communicate("\n")[0], processes)).split()
    workspace = kugiri.open(tmp_path / "p.kugiri")
    assert sorted(texts(workspace).values()) == [f"{name}{number}" for name in "abc" for number in range(6)]
    assert len(names) == 36 and sorted(workspace.layers) == sorted(names)
    assert all(tokens(workspace, name) == layer.columns["form"].strings() for name, layer in workspace.layers.items())


def test_a_busy_project_is_waited_for_and_never_holds_up_the_window(project):
    workspace = kugiri.open(project)
    script = "import sqlite3; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN EXCLUSIVE'); print(); input()"
    with start(script, project / "project.sqlite") as holder, ThreadPoolExecutor() as pool:
        holder.stdout.readline()
        monitor = Monitor()
        cancelled = pool.submit(workspace.add_layer, "never", pieces(workspace.corpus), monitor)
        waiting = pool.submit(run_pieces, workspace)
        workspace.remember("panel", "Words")
        assert workspace.recall("panel") == "Words" and kugiri.count(workspace, "青")["count"] == [2]
        monitor.cancel()
        assert isinstance(cancelled.exception(), Cancelled) and not waiting.done()
        holder.communicate("\n")
    assert list(kugiri.open(project).layers) == ["imported", "pieces", "letters", "pieces-2"]


def test_nothing_is_saved_into_another_project_that_took_the_same_name(project, tmp_path):
    workspace = kugiri.open(project)
    shutil.rmtree(project)
    with pytest.raises(InputError, match="still there"):
        workspace.add_layer("mine", pieces(workspace.corpus))
    kugiri.import_files(project, [write(tmp_path / "a.txt", "まったく別の文章")])
    with pytest.raises(InputError, match="was replaced"):
        run_pieces(workspace)
    assert not kugiri.open(project).layers


def test_a_newer_project_is_refused_untouched(project, tmp_path):
    sql(project, "PRAGMA user_version = 2")
    shutil.rmtree(project / "cache")
    before = files_below(project)
    for job in lambda: kugiri.open(project), lambda: kugiri.import_files(project, [tmp_path / "survey.csv"]):
        with pytest.raises(InputError, match="newer Kugiri"):
            job()
    assert files_below(project) == before


def test_a_read_only_project_opens_and_its_new_work_can_be_saved_elsewhere(project, tmp_path):
    shutil.rmtree(project / "cache")
    (tmp_path / "out").mkdir()
    for path in project, *project.rglob("*"):
        path.chmod(0o555)
    before = files_below(project)
    script = """
import ctypes
if not os.getuid():  # give up root's right to ignore permissions
    libc = ctypes.CDLL(None)
    assert libc.prctl(28, 1, 0, 0, 0) == 0 and libc.capset((ctypes.c_uint32 * 2)(0x20080522), bytes(24)) == 0
workspace = kugiri.open(sys.argv[1])
workspace.remember("panel", "Words")
print(workspace.project.read_only, kugiri.count(workspace, "青")["count"], run_pieces(workspace).name)
kugiri.save_as(workspace, sys.argv[2])
"""
    assert output_of(script, project, tmp_path / "out/p.kugiri") == "True [2] pieces-2\n"
    copy = kugiri.open(tmp_path / "out/p.kugiri")
    assert files_below(project) == before and list(copy.runs) == ["pieces", "pieces-2"]
    assert copy.recall("panel") == "Words" and not copy.project.read_only


@pytest.mark.parametrize(
    "damage",
    [
        lambda project: (project / "project.sqlite").unlink(),
        lambda project: os.truncate(project / "project.sqlite", 0),
        lambda project: os.truncate(project / "project.sqlite", 40_000),
        lambda project: write(project / "project.sqlite", "not a database" * 100),
        lambda project: sql(project, "DELETE FROM documents WHERE id = 2"),
        lambda project: sql(project, "UPDATE documents SET text = 'short'"),
        lambda project: sql(project, "UPDATE sources SET documents = x'00'"),
        lambda project: sql(project, "UPDATE sources SET positions = 0"),
        lambda project: sql(project, "DROP TABLE runs"),
    ],
)
def test_a_damaged_database_is_one_clear_error_and_is_left_alone(project, damage):
    shutil.rmtree(project / "cache")
    damage(project)
    before = files_below(project)
    with pytest.raises(InputError, match=r"p\.kugiri is damaged"):
        kugiri.open(project)
    assert files_below(project) == before


@pytest.mark.parametrize("pattern", ["*.layer", "*.model"])
def test_a_damaged_run_is_named_and_the_rest_opens(project, pattern):
    os.truncate(next((project / "runs").glob(pattern)), 100)
    write(project / "view.json", "[")
    workspace = kugiri.open(project)
    assert list(workspace.layers) == ["imported", "letters"] and workspace.recall("panel", "none") == "none"
    assert ["pieces" in str(problem) for problem in workspace.project.problems] == [True]
    assert run_pieces(workspace).name == "pieces-2"


@pytest.mark.parametrize("name", ["cache", "cache/corpus", "cache/index", "view.json", "runs"])
def test_links_and_names_in_a_project_lead_no_write_outside_it(project, tmp_path, name):
    outside = write(tmp_path / "outside/file", "mine").parent
    if is_folder := (project / name).is_dir():
        shutil.rmtree(project / name)
    (project / name).unlink(missing_ok=True)
    (project / name).symlink_to(outside if is_folder else outside / "file")
    sql(project, "UPDATE runs SET files = '../../outside/file'")
    workspace = kugiri.open(project)
    workspace.index()
    workspace.remember("panel", "Words")
    workspace.add_layer("../../outside/file", pieces(workspace.corpus))
    if name == "runs":
        with pytest.raises(InputError, match="cannot be written"):
            run_pieces(workspace)
    assert files_below(outside) == {"file": b"mine"} and not workspace.runs


def test_what_a_killed_process_left_is_cleared_once_it_is_old(project):
    old, recent = (write(project / "runs" / f".{name}.partial", "half") for name in ("old", "recent"))
    os.utime(old, (0, 0))
    run_pieces(kugiri.open(project))
    assert recent.exists() and not old.exists()
