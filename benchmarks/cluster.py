"""What a shard costs: two generated files of 100 MB, on a loopback cluster of two workers with a core each."""

from pathlib import Path

import distributed

import kugiri
from benchmarks.figures import Figure, print_figures, seconds
from benchmarks.generated import GIGABYTE, generated
from kugiri_resources import SAMPLE

_ON_LOOPBACK = {"processes": True, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}


def run(data: Path) -> None:
    files = sorted(generated(data, "aozora", GIGABYTE).iterdir())[:2]
    model = kugiri.segment(kugiri.open(SAMPLE), classes=0).model
    size = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": 0, "env": {"KUGIRI_THREADS": "1"}}
    with distributed.LocalCluster(**size, **_ON_LOOPBACK) as cluster:

        def timed(job: str, *arguments: object) -> float:
            def work() -> None:
                with kugiri.open_shards(*files, cluster=cluster.scheduler_address, variables=False) as corpus:
                    list(getattr(corpus, job)(*arguments))

            return seconds(work, repeats=1)

        jobs = [("count", "先生"), ("concordance", "停車場"), ("most_frequent", 1000), ("segment", model)]
        costs = [Figure(f"`{job}`, a shard on a core", timed(job, argument), unit="s") for job, argument in jobs]
        with distributed.Client(cluster.scheduler_address) as client:
            peak = max(client.run(_peak_bytes).values())
    print_figures([*costs, Figure("A worker's peak memory", peak / 2**20, unit="MiB")])


def _peak_bytes() -> int:
    return next(
        1024 * int(line.split()[1]) for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line
    )
