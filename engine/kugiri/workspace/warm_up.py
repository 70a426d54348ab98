"""Compiles the kernels ahead of their first use, by running each analysis on a few lines.

Compiling holds the GIL, so the window has a child process do it. A marker file records that a stage is done.
"""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path

from kugiri.kernel_cache import PACKAGE, cache_folder

_TEXTS = ["海が青い。空も青い。Sea, sea.", "青い海と青い空。"] * 3


def is_warm(stage: str) -> bool:
    return _marker(stage).exists()


def warm_up(stage: str) -> None:
    _RUNS[stage]()
    with contextlib.suppress(OSError):  # Nothing was cached either, then.
        for outdated in cache_folder().glob(f"{stage}-*.warm"):
            outdated.unlink()
        _marker(stage).touch()


def _marker(stage: str) -> Path:
    """Name the marker after the sources' sizes and dates, which costs far less than reading them."""
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(PACKAGE.rglob("*.py"))]
    return cache_folder() / f"{stage}-{hashlib.sha256(repr(states).encode()).hexdigest()[:16]}.warm"


def _run_phrases() -> None:
    from kugiri.corpus.corpus import Corpus
    from kugiri.labels import Labels
    from kugiri.workspace.phrases import phrases, search
    from kugiri.workspace.workspace import Workspace

    workspace = Workspace(Corpus.from_texts(_TEXTS, {"half": Labels.of("ab" * 3)})).where(half="a")
    list(phrases(workspace))
    list(phrases(workspace, contains="海", starts_with="海", ends_with="い", script="Han"))
    list(search(workspace, "青").concordance().containing("海"))


def _run_words() -> None:
    from kugiri.corpus.corpus import Corpus
    from kugiri.workspace.words import segment, vocabulary
    from kugiri.workspace.workspace import Workspace

    workspace = Workspace(Corpus.from_texts(_TEXTS))
    list(vocabulary(workspace, segment(workspace).layer).table().containing("海"))


_RUNS: dict[str, Callable[[], None]] = {"phrases": _run_phrases, "words": _run_words}
STAGES = tuple(_RUNS)
"""In the order in which users need them."""
