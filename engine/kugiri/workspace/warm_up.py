"""Compiles the kernels ahead of their first use, by running each analysis on a few lines.

Compiling holds the GIL, so the window has a child process do it. A marker file records that a stage is done.
"""

import contextlib
import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kugiri.classes.settings import CLASS_METHODS
from kugiri.errors import InputError
from kugiri.kernel_cache import PACKAGE, cache_folder
from kugiri.segmentation.settings import METHODS

if TYPE_CHECKING:
    from kugiri.corpus.layer import Layer
    from kugiri.workspace.workspace import Workspace

_TEXTS = ["海が青い。空も青い。Sea, sea.", "青い海と青い空。"] * 3


def stages_for(method: str, class_method: str, *, knowledge: bool) -> list[str]:
    """Return the stages that a run needs beyond "words". Knowledge is gold, background, a model or a word list."""
    wanted = [f"words.{method}", f"classes.{class_method}", *["knowledge"] * knowledge]
    return [stage for stage in wanted if stage in _RUNS]


def is_warm(stage: str) -> bool:
    return _marker(stage).exists()


def warm_up(stage: str) -> None:
    _RUNS[stage]()
    with contextlib.suppress(OSError):  # Nothing was cached either, then.
        for outdated in cache_folder().glob(f"{stage}-{'?' * 16}.warm"):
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
    list(search(workspace, "青").extensions("left"))


def _run_words() -> None:
    from kugiri.workspace.classes import transitions, word_classes
    from kugiri.workspace.comparing import differences
    from kugiri.workspace.words import segment, vocabulary

    workspace, lines = _sample()
    layer = segment(workspace, reference=lines, classes=2).layer  # With so few, some classes must merge.
    list(vocabulary(workspace, layer).table().containing("海"))
    list(word_classes(workspace, layer).table())
    list(transitions(workspace, layer))
    list(differences(workspace, layer, lines).table())


def _run_knowledge() -> None:
    from kugiri.workspace.words import segment

    workspace, lines = _sample()
    run = segment(workspace, keep=["青い"], background=workspace)
    segment(workspace, start=run.model)
    for gold in lines, run.layer:
        segment(workspace, gold=gold)


def _run_review() -> None:
    from kugiri.workspace.review import Review
    from kugiri.workspace.words import segment

    workspace, _lines = _sample()
    segment(workspace)
    review = Review(workspace)
    review.set_aside()
    review.retrain()
    for sentence in *review.sample.tolist(), *review.queue(2):
        review.tag(sentence, 0, "N")
        review.accept(sentence)
        review.retrain()
    review.occurrences(0, 0, 1)


def _run_method(**settings: Any) -> None:
    from kugiri.workspace.words import segment

    workspace, lines = _sample()
    with contextlib.suppress(InputError):  # A method may need an extra, or take no gold. The real job will say so.
        run = segment(workspace, reference=lines, sweeps=2, class_passes=2, **settings)
        segment(workspace, gold=run.layer, sweeps=2, class_passes=2, **settings)


def _sample() -> tuple["Workspace", "Layer"]:
    """Return a corpus, with a layer in which each line is one word."""
    from kugiri.corpus.corpus import Corpus
    from kugiri.corpus.layer import Layer
    from kugiri.workspace.workspace import Workspace

    corpus = Corpus.from_texts(_TEXTS)
    return Workspace(corpus), Layer.by_line(corpus, corpus.starts[:-1], corpus.starts[1:] - 1)


_RUNS: dict[str, Callable[[], None]] = {
    "phrases": _run_phrases,
    "words": _run_words,
    "knowledge": _run_knowledge,
    "review": _run_review,
    **{f"words.{name}": partial(_run_method, method=name) for name in METHODS if name != "default"},
    **{f"classes.{name}": partial(_run_method, class_method=name) for name in CLASS_METHODS if name != "exchange"},
}
STAGES = ("phrases", "words")
"""Those compiled at the first start, in the order in which users need them. The others wait to be asked for."""
