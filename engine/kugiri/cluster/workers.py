"""Runs a function on each of many shards: on threads here, or on the workers of a Dask cluster."""

import importlib.metadata
import itertools
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from kugiri.errors import InputError
from kugiri.monitor import Monitor

LOCAL = "local"
"""The address of this computer's own threads."""

_Result = TypeVar("_Result")
_LOCAL_THREADS = 2
"""A shard's own work uses every core, except while it is read."""
_PATIENCE_SECONDS = 10


class Workers(NamedTuple):
    submit: Callable[..., Any]
    """Starts a call, and returns its future."""
    share: Callable[[Any], Any]
    """Returns what stands for a large argument of many calls."""
    threads: int

    def map(
        self, work: Callable[..., _Result], shards: Sequence[Any], shared: Any, monitor: Monitor
    ) -> Iterator[_Result]:
        """Yield `work(shard, shared)` for each shard in order. Only a few results wait to be taken at any time."""
        shared = self.share(shared)
        futures = (self.submit(work, shard, shared) for shard in shards)
        running = deque(itertools.islice(futures, 2 * self.threads))
        for done in range(len(shards)):
            while not running[0].done():
                monitor.progress(done / len(shards))
                time.sleep(0.01)
            running.extend(itertools.islice(futures, 1))
            yield running.popleft().result()


@contextmanager
def workers_at(address: str) -> Iterator[Workers]:
    """This is the one place where Kugiri opens a connection."""
    if address != LOCAL:
        with _cluster(address.strip()) as workers:
            yield workers
        return
    pool = ThreadPoolExecutor(_LOCAL_THREADS)
    try:
        yield Workers(pool.submit, _same, _LOCAL_THREADS)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    if not address.rpartition(":")[2].isdecimal():  # Given no address, Dask would start a cluster of its own.
        raise InputError(
            "“{address}” is not a cluster's address. Write tcp://HOST:PORT, tls://HOST:PORT or local.", address=address
        )
    try:
        import distributed
    except ImportError:
        raise InputError("A cluster needs Dask. Install Kugiri with its extra “cluster”, as the manual says.") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # What goes wrong is said below, in one sentence.
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            "The cluster at {address} cannot be reached ({reason}). Check the address, and that its scheduler runs.",
            address=address,
            reason=error,
        ) from None

    def submit(work: Callable[..., Any], *arguments: Any) -> Any:
        return client.submit(work, *arguments, pure=False)

    try:
        # A task, unlike scattered data, is computed again if its worker dies.
        yield Workers(submit, lambda value: submit(_same, value), _threads_of(client, address))
    except distributed.KilledWorker:
        raise InputError(
            "One shard has stopped several workers in turn. Give them more memory, or divide the largest file."
        ) from None
    except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
        raise InputError("The cluster at {address} was lost. Start it, and try again.", address=address) from None
    finally:
        client.close()


def _threads_of(client: Any, address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError:
        raise InputError("The cluster at {address} has no worker. Start one.", address=address) from None
    ours = importlib.metadata.version("kugiri")
    for worker, version in client.run(importlib.metadata.version, "kugiri", on_error="return").items():
        if version != ours and not isinstance(version, OSError):  # One that has just died is no fault.
            raise InputError(
                "The worker {worker} lacks Kugiri {version}. Install it there.", worker=worker, version=ours
            )
    return max(sum(client.nthreads().values()), 1)


def _same(value: _Result) -> _Result:
    return value
