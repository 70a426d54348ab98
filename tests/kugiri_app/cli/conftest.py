"""The command, run in a folder of its own."""

import csv
import io
import shlex

import pytest

from kugiri_app.cli.main import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def kugiri(capsys):
    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def rows():
    return lambda printed: list(csv.reader(io.StringIO(printed.out), delimiter="\t"))
