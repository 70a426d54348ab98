"""Compiles the kernels ahead of their first use, by running each analysis on a few lines.

Compiling holds the GIL, so the window has a child process do it. A marker file records that a stage is done.
A stage is the name of a module here, and then the arguments of its `run`, with dots between.
"""

import contextlib
import hashlib
import importlib
from pathlib import Path
from types import ModuleType

from kugiri.kernel_cache import PACKAGE, cache_folder

STAGES = ("phrases", "words")
"""Those compiled at the first start, in the order in which users need them. The others wait to be asked for."""


def stages_for(method: str, class_method: str, *, knowledge: bool) -> list[str]:
    """Return the stages that a run needs beyond "words". Knowledge is gold, background, a model or a word list."""
    return [
        *[f"methods.method.{method}"] * (method != "default"),
        *[f"methods.class_method.{class_method}"] * (class_method != "exchange"),
        *["knowledge"] * knowledge,
    ]


def load(stage: str) -> ModuleType:
    """Import a stage, and with it all that its jobs need."""
    return importlib.import_module(f"{__name__}.{stage.partition('.')[0]}")


def is_warm(stage: str) -> bool:
    return _marker(stage).exists()


def warm_up(stage: str) -> None:
    load(stage).run(*stage.split(".")[1:])
    with contextlib.suppress(OSError):  # Nothing was cached either, then.
        for outdated in cache_folder().glob(f"{stage}-{'?' * 16}.warm"):
            outdated.unlink()
        _marker(stage).touch()


def _marker(stage: str) -> Path:
    """Name the marker after the sources' sizes and dates, which costs far less than reading them."""
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(PACKAGE.rglob("*.py"))]
    return cache_folder() / f"{stage}-{hashlib.sha256(repr(states).encode()).hexdigest()[:16]}.warm"
