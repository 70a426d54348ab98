"""Compiles the kernels that ship, by running the self-test once for each level of processor."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from layout import BUILD


def build_seed(target: Path) -> None:
    """A kernel whose sources are unchanged since the last build is not compiled again."""
    os.environ["KUGIRI_CACHE"] = str(BUILD / "seed")
    os.environ.pop("NUMBA_BOUNDSCHECK", None)
    from kugiri import jit, kernel_cache

    runs = [
        subprocess.Popen(
            [sys.executable, "-m", "kugiri_app", "self-test"],
            env=os.environ | {"KUGIRI_PROCESSOR": level},
            stdout=subprocess.DEVNULL,
        )
        for level in jit.processor_levels()
    ]
    if any([run.wait() for run in runs]):  # noqa: C419 (every run is waited for)
        sys.exit("The self-test fails before freezing.")
    shutil.copytree(kernel_cache.cache_folder(), target, ignore=shutil.ignore_patterns("*.warm", "*.partial"))
    print("Kernels compiled for", " and ".join(jit.processor_levels()))
