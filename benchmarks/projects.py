"""Importing 100 MB of CSV, beside reading it with `csv` and inserting its rows with `sqlite3`; and reopening."""

import csv
import gzip
import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Race, command, print_figures, print_races, python

_BYTES = 100 * 10**6
_REPEATS = 3
_PEER = """
import csv, sqlite3, sys
csv.field_size_limit(2**31 - 1)
with open(sys.argv[1], encoding="utf-8", newline="") as stream, sqlite3.connect(sys.argv[2]) as database:
    rows = csv.reader(stream)
    header = next(rows)
    database.execute(f"CREATE TABLE documents ({', '.join(header)})")
    database.executemany(f"INSERT INTO documents VALUES ({', '.join('?' * len(header))})", rows)
"""


def run(data: Path) -> None:
    print_races([_import(data, "a paragraph a row", True), _import(data, "a book a row", False)])
    with tempfile.TemporaryDirectory() as folder:
        project, many = Path(folder, "aozora.kugiri"), Path(folder, "many")
        command("import", data / "aozora", "--into", project, repeats=1)
        reopened = command("count", project, "--phrase", "先生")
        many.mkdir()
        for number, (_author, _title, text) in enumerate(itertools.islice(_rows(data, True), 25_000)):
            (many / f"{number}.txt").write_text(f"{number} {text}", encoding="utf-8")
        files = command("import", many, "--into", Path(folder, "many.kugiri"), repeats=1)
    print_figures(
        [
            Figure("Reopen all of Aozora and count a phrase, start to exit", reopened.seconds, 2, "s"),
            Figure("Import 25,000 small files", files.seconds, unit="s"),
        ]
    )


def _import(data: Path, what: str, by_paragraph: bool) -> Race:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        _write_table(table, _rows(data, by_paragraph))
        ours, theirs = zip(*(_time_both(table) for _repeat in range(_REPEATS)), strict=True)
    return Race(f"Import 100 MB of CSV, {what}", min(ours), "csv and sqlite3", min(theirs), 0.5)


def _rows(data: Path, by_paragraph: bool) -> Iterator[tuple[str, str, str]]:
    for part in itertools.cycle(sorted((data / "aozora").glob("*.jsonl.gz"))):
        with gzip.open(part, "rt", encoding="utf-8") as lines:
            for book in map(json.loads, lines):
                for text in filter(None, book["text"].split("\n")) if by_paragraph else [book["text"]]:
                    yield book["author"], book["title"], text


def _write_table(path: Path, rows: Iterator[tuple[str, str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "author", "title", "text"])
        for number, row in enumerate(rows, 1):
            writer.writerow([number, *row])
            if stream.buffer.tell() >= _BYTES:
                return


def _time_both(table: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir=table.parent) as folder:
        ours = command("import", table, "--into", Path(folder, "project.kugiri"), repeats=1)
        return ours.seconds, python(_PEER, table, Path(folder, "peer.sqlite"), repeats=1).seconds
