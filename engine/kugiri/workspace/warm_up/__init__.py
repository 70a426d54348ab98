"""Compiles the kernels ahead of their first use, by running each analysis on a few lines.

Compiling holds the GIL, so the window has a child process do it. A marker file records that a stage is done.
A stage is the name of a module here, and then the arguments of its `run`, with dots between.
"""

import hashlib
import importlib
import pkgutil
from types import ModuleType

from kugiri import kernel_cache

STAGES = ("phrases", "words")
"""Those compiled at the first start, in the order in which users need them. The others wait to be asked for."""


def stages_for(method: str, class_method: str, *, knowledge: bool) -> list[str]:
    """Return the stages that a run needs beyond "words". Knowledge is gold, background, a model or a word list."""
    return [
        *[f"methods.method.{method}"] * (method != "default"),
        *[f"methods.class_method.{class_method}"] * (class_method != "exchange"),
        *["knowledge"] * knowledge,
    ]


def every_stage() -> list[str]:
    """Return each module here that runs, in every variant. An installer comes with the kernels of them all."""
    from kugiri.classes.settings import CLASS_METHODS
    from kugiri.classification.settings import FEATURES
    from kugiri.segmentation.settings import METHODS

    variants = {
        "methods": [*(f".method.{name}" for name in METHODS), *(f".class_method.{name}" for name in CLASS_METHODS)],
        "classify": [f".{features}.{learner}" for features in FEATURES for learner in ("", "every")],
    }
    names = [module.name for module in pkgutil.iter_modules(__path__) if hasattr(load(module.name), "run")]
    return [name + variant for name in names for variant in variants.get(name, [""])]


def load(stage: str) -> ModuleType:
    """Import a stage, and with it all that its jobs need."""
    return importlib.import_module(f"{__name__}.{stage.partition('.')[0]}")


def is_warm(stage: str) -> bool:
    """Tell whether a child process has nothing to add: the kernels are on disk, or it could not put them there."""
    if kernel_cache.SEED.is_dir() or not kernel_cache.cache_folder():
        return True
    return kernel_cache.read(_marker(stage)) is not None


def run(stage: str) -> None:
    load(stage).run(*stage.split(".")[1:])


def warm_up(stage: str) -> None:
    run(stage)
    marker = _marker(stage)
    kernel_cache.discard(f"{stage}-{'?' * 16}.warm", unless=marker)
    kernel_cache.write(marker, b"")


def _marker(stage: str) -> str:
    """Name the marker after the sources' sizes and dates, which costs far less than reading them."""
    sources = sorted(kernel_cache.PACKAGE.rglob("*.py"))
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sources]
    return f"{stage}-{hashlib.sha256(repr(states).encode()).hexdigest()[:16]}.warm"
