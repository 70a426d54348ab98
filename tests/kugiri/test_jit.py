import os
import subprocess
import sys

COUNT = """
import numpy as np
from kugiri.structures.bit_vector import _add_counts
words = np.array([7, 0])
_add_counts(words)
print(words[1] >> 32, sum(_add_counts.stats.cache_hits.values()))
"""


def count_with(cache):
    environment = os.environ | {"KUGIRI_CACHE": str(cache)}
    return subprocess.run([sys.executable, "-c", COUNT], env=environment, capture_output=True, text=True).stdout.split()


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged(tmp_path):
    assert [count_with(tmp_path), count_with(tmp_path)] == [["3", "0"], ["3", "1"]]
    for file in tmp_path.rglob("*.kernel"):
        file.write_bytes(file.read_bytes()[:40])
    assert [count_with(tmp_path), count_with(tmp_path)] == [["3", "0"], ["3", "1"]]


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert count_with(tmp_path / "file") == ["3", "0"]
