"""A gigabyte in a million documents: from files to ranked phrases, beside pydivsufsort's suffix array and LCP alone."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Process, Race, print_figures, print_races, python
from benchmarks.generated import GIGABYTE, generated

_OURS = """
import kugiri
workspace = kugiri.import_files(sys.argv[1], [sys.argv[2]])
assert len(list(kugiri.phrases(workspace, top=100))) == 100
print(int(workspace.corpus.lengths.sum()))
"""
_REOPENING = """
import json, time
began = time.perf_counter()
import kugiri
workspace = kugiri.open(sys.argv[1])
kugiri.count(workspace, "\\N{SNOWMAN}")
times = {"reopening": time.perf_counter() - began, "first": [], "count": [], "documents": [], "page": []}
def timed(name, work):
    began = time.perf_counter()
    work()
    times[name].append(time.perf_counter() - began)
for text in sys.argv[2:]:
    for name in "first", "count":
        timed(name, lambda: len(kugiri.search(workspace, text)))
    timed("documents", lambda: kugiri.count(workspace, text))
    timed("page", lambda: list(kugiri.concordance(workspace, kugiri.search(workspace, text)).head(50)))
print(json.dumps(times))
"""
_PEER = """
import json, numpy, pathlib, pydivsufsort, time
data = bytearray()
for part in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    data += "\\n".join([json.loads(line)["text"] for line in part.open(encoding="utf-8")]).encode()
data = numpy.frombuffer(data, numpy.uint8)
began = time.perf_counter()
pydivsufsort.kasai(data, pydivsufsort.divsufsort(data))
print(time.perf_counter() - began)
"""
_QUERIES = {
    "aozora": ["停車場", "汽車の窓", "電話", "先生", "東京", "であった", "の"],
    "enwiki": ["railway station", "telephone", "London", "university", "teacher", "the ", "e"],
}
"""The last of each is the commonest letter."""


def run(data: Path) -> None:
    costs: list[Figure] = []
    print_races(_race(data, source, target, costs) for source, target in (("aozora", 2), ("enwiki", 1)))
    with tempfile.TemporaryDirectory(dir="build") as scratch:
        copies = _phrases(Path(scratch, "copies.kugiri"), generated(data, "aozora", GIGABYTE, copies=10))
    costs.append(Figure("Every document ten times, aozora", copies.seconds, unit="s"))
    print_figures([*costs, Figure("Its peak memory", copies.peak_bytes / int(copies.output), 12, "B a character")])


def _race(data: Path, source: str, target: float, costs: list[Figure]) -> Race:
    files = generated(data, source, GIGABYTE)
    with tempfile.TemporaryDirectory(dir="build") as scratch:
        tenth = _phrases(Path(scratch, "tenth.kugiri"), generated(data, source, GIGABYTE // 10))
        whole = _phrases(project := Path(scratch, "whole.kugiri"), files)
        costs += [
            Figure(f"Peak memory, {source}", whole.peak_bytes / int(whole.output), 12, "B a character"),
            Figure(f"Time a character, against 100 MB, {source}", whole.seconds / tenth.seconds / 10, 2, "times"),
            *_answers(project, source),
        ]
    peer = float(python(_PEER, files, repeats=1).output)
    return Race(f"Import, index and phrases, 1 GB, {source}", whole.seconds, "pydivsufsort", peer, target)


def _phrases(project: Path, files: Path) -> Process:
    return python(_OURS, project, files, repeats=1)


def _answers(project: Path, source: str) -> Iterator[Figure]:
    times = json.loads(python(_REOPENING, project, *_QUERIES[source], repeats=1).output)
    yield Figure(f"From starting Python to a first count, {source}", times["reopening"], 2, "s")
    for name, what, target in (
        ("first", "A first count, which may read the disk", 1),
        ("count", "The same again", 1),
        ("documents", "A count with its documents", None),
        ("page", "A first page of concordance", 100),
    ):
        ordered = sorted(times[name])
        yield Figure(f"{what}, median, {source}", 1000 * ordered[len(ordered) // 2], target, "ms")
        yield Figure(f"{what}, slowest, {source}", 1000 * ordered[-1], target, "ms")
