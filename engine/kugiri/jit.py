"""The decorators that compile kernels, and their cache on disk."""

import contextlib
import functools
import hashlib
import os
import pickle
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from kugiri.kernel_cache import PACKAGE, cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OWN_IMPORT = re.compile(rb"^from kugiri\.([\w.]+) import", re.MULTILINE)
_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    # Reordered sums vectorise. Full fastmath would also assume away the infinities of log space.
    "fastmath": {"reassoc", "contract"},
    # Kernels allocate nothing, so they need not count references to each array that they pass on.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def kernel(function: _Function) -> _Function:
    """Compile a function on its first call, to run without the GIL, and keep the machine code on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = _KernelCache(function)
    return cast(_Function, dispatcher)


def inline(function: _Function) -> _Function:
    """Compile a step that only kernels call. It becomes part of each caller, and is cached with it."""
    return cast(_Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function))


@functools.cache
def _source(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


@functools.cache
def _imports(path: Path) -> list[Path]:
    return [PACKAGE / f"{name.decode().replace('.', '/')}.py" for name in _OWN_IMPORT.findall(_source(path))]


@functools.cache
def _stamp(path: Path) -> str:
    """Hash a module with all of Kugiri that it imports: a kernel holds the code of its callees."""
    modules = [path]
    for module in modules:
        modules += [imported for imported in _imports(module) if imported not in modules]
    return _digest(b"".join(map(_source, modules)))


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature of a kernel, named after all that its code depends on.

    numba's own cache looks only at the kernel's own file, numbers its files in a way that two processes can
    confuse, and imports the whole compiler before it loads anything, which costs more than most commands' work.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._stamp = _stamp(Path(function.__code__.co_filename))  # now, as the file may change while Kugiri runs

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return CompileResult._rebuild(context, *pickle.loads(self._path(signature, context).read_bytes()))
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature, compiled.target_context)
        partial = path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):  # A full or read-only disk costs a later compilation, not this job.
            path.parent.mkdir(parents=True, exist_ok=True)
            for other in path.parent.glob(f"{self._name}-*"):
                if self._stamp not in other.name:
                    other.unlink()
            partial.write_bytes(serialize.dumps(compiled._reduce()))
            partial.replace(path)

    def _path(self, signature: Any, context: Any) -> Path:
        target = _digest(f"{signature} {numba.__version__} {context.codegen().magic_tuple()}".encode())
        return cache_folder() / f"{self._name}-{self._stamp}-{target}.kernel"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
