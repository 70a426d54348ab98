"""Importing 100 MB of CSV into a project, beside reading it with `csv` and inserting its rows with `sqlite3`."""

import csv
import gzip
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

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


def measure(data: Path) -> list[tuple[str, float, float]]:
    """Return what was timed, Kugiri's seconds and the peer's. Each is a whole process, and the best of three."""
    results = []
    for what, by_paragraph in ("a paragraph a row", True), ("a book a row", False):
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            _write_table(table, _rows(data, by_paragraph))
            ours, theirs = zip(*(_time_both(table) for _repeat in range(_REPEATS)), strict=True)
        results.append((f"Import 100 MB of CSV, {what}", min(ours), min(theirs)))
    return results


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
        ours = _seconds("-m", "kugiri_app", "import", table, "--into", Path(folder, "project.kugiri"))
        return ours, _seconds("-c", _PEER, table, Path(folder, "peer.sqlite"))


def _seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start
