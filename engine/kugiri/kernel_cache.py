"""Where compiled kernels are kept. The window asks before it has imported numba."""

import contextlib
import hashlib
import os
import sys
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
SEED = PACKAGE / "seed"
"""The kernels that come with an installer. Only there does this folder exist, and it is never written."""

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path | None:
    """Return the folder that takes this installation's new kernels, unless none can be written."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK | os.X_OK):
                return folder
    return None


def read(name: str) -> bytes | None:
    """Return the first sound copy of a file. Machine code that is damaged would crash, or compute wrongly."""
    for folder in SEED, *_folders():
        with contextlib.suppress(OSError):
            stored = (folder / name).read_bytes()
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(data).digest() == checksum:
                return data
    return None


def write(name: str, data: bytes) -> None:
    """Keep a file, whole or not at all. A full disk costs a later compilation, not this job."""
    if folder := cache_folder():
        partial = folder / f"{os.urandom(6).hex()}.partial"
        with contextlib.suppress(OSError):
            try:
                partial.write_bytes(hashlib.sha256(data).digest() + data)
                partial.replace(folder / name)
            finally:
                partial.unlink(missing_ok=True)


def discard(pattern: str, unless: str) -> None:
    """Delete the outdated files of a pattern: those whose names lack a stamp."""
    if folder := cache_folder():
        for path in folder.glob(pattern):
            if unless not in path.name:
                with contextlib.suppress(OSError):
                    path.unlink()


def _folders() -> list[Path]:
    """Return the usual folder, and the spare. Both are the user's own, since what they hold is run."""
    usual = Path(os.environ.get("KUGIRI_CACHE") or platformdirs.user_cache_path("kugiri", appauthor=False))
    spare = platformdirs.user_state_path("kugiri", appauthor=False)
    build = f"{PACKAGE} {sys.version} {os.environ.get('NUMBA_BOUNDSCHECK', '')}"
    return [root / "kernels" / hashlib.sha256(os.fsencode(build)).hexdigest()[:16] for root in (usual, spare)]
