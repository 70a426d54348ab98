"""Adding and removing 1% of 100 MB beside a rebuild; searching a reopened project; and compact storage."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import kugiri
from benchmarks import generated
from benchmarks.figures import Figure, Race, print_figures, print_races, seconds
from kugiri.workspace import warm_up
from kugiri.workspace.removing import remove_documents
from kugiri.workspace.storage import set_storage, storage_sizes
from kugiri.workspace.workspace import Workspace

_SIZE = 10**8
_STRINGS = {"aozora": ["の", "した", "先生"], "enwiki": ["e", "the", "university"]}
"""The commonest character, a frequent string, and an ordinary word."""
_PAGE = 100


def run(data: Path, size: int = _SIZE) -> None:
    for stage in "phrases", "compact":
        warm_up.run(stage)
    for source, strings in _STRINGS.items():
        with tempfile.TemporaryDirectory() as folder:
            files, project = generated.generated(data, source, size), Path(folder, "project.kugiri")
            print_races(_changes(source, files, project, strings[-1]))
            print_figures(_storages(source, project, strings))


def _changes(source: str, files: Path, project: Path, word: str) -> list[Race]:
    """Each time runs from the change to the first count and the first page of lines."""

    def answered(change: Callable[[], Workspace]) -> tuple[float, list[object]]:
        start = time.perf_counter()
        workspace = change()
        answers = [*kugiri.count(workspace, word), *(line[1:] for line in _page(workspace, word))]
        return time.perf_counter() - start, answers

    first = kugiri.import_files(project, [files])
    _page(first, word)
    more, other = project.with_name("more.jsonl"), project.with_name("rebuilt.kugiri")
    with more.open("w", encoding="utf-8") as stream:
        for document in range(0, len(first.corpus), 100):
            print(
                json.dumps({"group": "new", "text": first.corpus.text(document) + "𠮷"}, ensure_ascii=False),
                file=stream,
            )
    rebuilding, expected = answered(lambda: kugiri.import_files(other, [files, more]))
    shutil.rmtree(other)
    adding, found = answered(lambda: kugiri.import_files(project, [more]))
    assert found == expected
    grown = kugiri.open(project)
    removing, _found = answered(lambda: remove_documents(grown, grown.corpus.ids[50::100]))
    return [
        Race(f"{source}: add 1%, count and list", adding, "a rebuild", rebuilding, 10),
        Race(f"{source}: remove every 100th document, count and list", removing, "a rebuild", rebuilding, 10),
    ]


def _storages(source: str, project: Path, strings: list[str]) -> Iterator[Figure]:
    workspace = kugiri.open(project)
    workspace.index().sort(kugiri.Monitor())
    plain = _index_bytes(workspace)
    yield Figure(f"{source}, plain: the index, a character", plain, unit="B")
    yield from _searches(f"{source}, plain", project, strings, targets=True)
    yield Figure(f"{source}: switch to compact", seconds(lambda: set_storage(workspace, "compact"), 1), unit="s")
    yield Figure(f"{source}, compact: the index, a character", _index_bytes(workspace), round(plain / 3, 2), "B")
    yield from _searches(f"{source}, compact", project, strings, targets=False)


def _searches(what: str, project: Path, strings: list[str], *, targets: bool) -> Iterator[Figure]:
    """Each figure is for a string's first search in a workspace, so none is a remembered answer."""

    def fresh(search: Callable[[Workspace, str], object], text: str) -> float:
        workspace = kugiri.open(project)
        kugiri.count(workspace, "no such string")
        return 1000 * seconds(lambda: search(workspace, text), 1)

    yield Figure(f"{what}: reopen with the index", seconds(lambda: kugiri.open(project).index()), 2, "s")
    for title, search, target in (
        ("count", lambda workspace, text: len(kugiri.search(workspace, text)), 1),
        ("count with documents", kugiri.count, None),
        ("first page", _page, 100),
    ):
        for text in strings:
            best = min(fresh(search, text) for _repeat in range(2))
            yield Figure(f"{what}: {title}, {text}", best, target if targets else None, "ms")


def _page(workspace: Workspace, text: str) -> list[tuple[object, ...]]:
    return list(kugiri.concordance(workspace, kugiri.search(workspace, text)).head(_PAGE))


def _index_bytes(workspace: Workspace) -> float:
    return storage_sizes(workspace)["bytes_per_character"][2]
