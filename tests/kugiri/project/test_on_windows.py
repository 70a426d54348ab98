"""What Windows does otherwise, as far as another system can play it."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import kugiri
from kugiri.project.database import sqlite_uri


def test_a_project_on_a_share_has_an_address_that_sqlite_takes(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"C:\a b\p.sqlite")) == "file:///C:/a%20b/p.sqlite"
    assert sqlite_uri(PureWindowsPath(r"\\server\share\p.sqlite")) == "file:////server/share/p.sqlite"
    if not tmp_path.drive:  # Here two leading slashes name a local file.
        with closing(sqlite3.connect(sqlite_uri(PureWindowsPath(f"/{tmp_path}/p.sqlite")), uri=True)) as database:
            database.execute("CREATE TABLE t (x)")
        assert (tmp_path / "p.sqlite").exists()


def test_a_cache_that_is_locked_by_its_map_costs_no_result(tmp_path, monkeypatch):
    project, replace = tmp_path / "p.kugiri", Path.replace
    for name in "a", "b":
        (tmp_path / f"{name}.txt").write_text("海が青い", "utf-8")
    kugiri.import_files(project, [tmp_path / "a.txt"])
    assert list(kugiri.count(kugiri.open(project), ["海"])["count"]) == [1]
    refused = []

    def refuse_mapped(self, target):
        if target.parent.name == "cache" and target.exists():
            refused.append(target)
            raise PermissionError
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", refuse_mapped)
    kugiri.import_files(project, [tmp_path / "b.txt"])
    assert list(kugiri.count(kugiri.open(project), ["海"])["count"]) == [2]
    assert refused and not list(project.rglob("*.partial"))
