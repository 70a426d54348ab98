"""The decorators that compile kernels, and their cache on disk."""

import contextlib
import functools
import hashlib
import pickle
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from kugiri.kernel_cache import PACKAGE, cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OWN_IMPORT = re.compile(rb"^from kugiri\.([\w.]+) import", re.MULTILINE)
# Reordered sums vectorise. Full fastmath would also assume away the infinities of log space.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}, "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile a function on its first call, to run without the GIL, and keep the machine code on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # With no writable folder, each process compiles for itself.
        dispatcher._cache = _KernelCache(function)
    return cast(_Function, dispatcher)


def inline(function: _Function) -> _Function:
    """Compile a step that only kernels call. It becomes part of each caller, and is cached with it."""
    return cast(_Function, numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function))


@functools.cache
def _source(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


@functools.cache
def _stamp(path: Path) -> str:
    """Hash a module with all of Kugiri that it imports: a kernel holds the code of its callees."""
    modules = [path]
    for module in modules:
        for name in _OWN_IMPORT.findall(_source(module)):
            imported = PACKAGE.joinpath(*name.decode().split(".")).with_suffix(".py")
            if imported not in modules:
                modules.append(imported)
    return hashlib.sha256(b"".join(map(_source, modules))).hexdigest()


class _Locator(caching.UserWideCacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file

    def get_cache_path(self) -> str:
        return str(cache_folder() / Path(self._py_file).parent.name)

    def get_source_stamp(self) -> str:
        return _stamp(Path(self._py_file))

    def get_disambiguator(self) -> str:
        return "kernel"  # The default is a line number, which leaves old files behind at each edit.


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, which costs more than most commands' work.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError, AttributeError, ImportError):
            # A damaged entry, or one that names a type which has since moved, is compiled again.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs a later compilation, not this job.
            self._save_overload(signature, compiled)
