"""Each kind of search, and each view of its hits, on all of Aozora once it is indexed and cut."""

from collections.abc import Callable, Iterator
from pathlib import Path

import kugiri
from benchmarks.figures import Figure, print_figures, seconds
from kugiri.corpus.layer import Layer
from kugiri.figures.svg import as_svg
from kugiri.searching.forms import matches
from kugiri.workspace.concordance import concordance, containing_strings, strip, trend
from kugiri.workspace.workspace import Workspace

_SEARCHES = [("string", "の"), ("word", "の"), ("word", "先生 は"), ("wildcard", "*的"), ("wildcard", "* の *")]
_SEARCHES += [("class", "1"), ("regex", r"先生[はが]"), ("regex", r"\p{Katakana}{4,}")]


def run(data: Path) -> None:
    workspace = kugiri.open(*sorted((data / "aozora").glob("*.jsonl.gz")))
    layer = kugiri.segment(workspace).layer
    print_figures(Figure(what, 1000 * seconds(work), unit="ms") for what, work in jobs(workspace, layer))


def jobs(workspace: Workspace, layer: Layer) -> Iterator[tuple[str, Callable[[], object]]]:
    for mode, text in _SEARCHES:
        yield (
            f"Search, {mode}: `{text}`",
            lambda mode=mode, text=text: kugiri.search(workspace, text, mode=mode, layer=layer),
        )
    hits = kugiri.search(workspace, "の")
    yield "Exclude three strings from the hits of の", lambda: hits.excluding(["その", "この", "もの"])
    yield "List the strings that contain them", lambda: containing_strings(workspace, hits, layer=layer)
    yield "List their matches", lambda: matches(hits)
    yield "Sort them on three words", lambda: concordance(workspace, hits, sort=["R1", "R2", "L1"], layer=layer)
    yield "Their strip by author", lambda: as_svg(strip(workspace, hits, "author"))
    yield "Their trend by author", lambda: trend(workspace, hits, "author").notes()
