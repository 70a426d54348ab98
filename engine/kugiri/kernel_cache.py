"""Where compiled kernels are kept. The window asks before it has imported numba."""

import hashlib
import os
import sys
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent


def cache_folder() -> Path:
    """Return the folder of this installation's kernels: under `KUGIRI_CACHE`, or else in the user's cache."""
    root = Path(os.environ.get("KUGIRI_CACHE") or platformdirs.user_cache_path("kugiri", appauthor=False))
    build = f"{PACKAGE} {sys.version} {os.environ.get('NUMBA_BOUNDSCHECK', '')}"
    return root / "kernels" / hashlib.sha256(os.fsencode(build)).hexdigest()[:16]
