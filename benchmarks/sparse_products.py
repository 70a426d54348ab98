"""Where each way of multiplying sparse rows is fastest, and how near the cost rule comes to the best. One thread."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.figures import print_table, seconds
from kugiri.structures.sparse_pairs import METHODS
from kugiri.structures.sparse_products import SparseMatrix

_COLUMNS = 1_000_000
_QUERIES = 20
CASES = [
    (200, 200, 20_000, 20_000),
    (200, 200, 20_000, 2_000),
    (200, 200, 20_000, 200),
    (200, 200, 20_000, 20),
    (20_000, 20_000, 200, 1),
    (20_000, 20_000, 200, 4),
    (2_000, 20_000, 200, 1),
    (200, 20_000, 200, 1),
    (20_000, 200, 20_000, 1),
    (20_000, 200, 20_000, 20),
    (20_000, 200, 20_000, 2_000),
]
"""The terms drawn for a query and for a row, the rows of the matrix, and how many of them are wanted."""


def run(data: Path) -> None:
    random = np.random.default_rng(0)
    matrices = {shape: SparseMatrix.of(_zipfian(random, *shape)) for shape in dict.fromkeys(c[1:3] for c in CASES)}

    def timed(query_terms: int, terms: int, rows: int, wanted: int) -> list[str]:
        matrix, queries = matrices[terms, rows], _zipfian(random, query_terms, _QUERIES)
        among = np.sort(random.choice(rows, wanted, replace=False))
        rule, *times = (seconds(lambda way=way: matrix.products(queries, among, method=way), 5) for way in METHODS)
        shape = [f"{number:,}" for number in (query_terms, terms, rows, wanted)]
        return [*shape, *(f"{1e6 * time / _QUERIES:,.0f}" for time in (*times, rule)), f"{rule / min(times):.2f}"]

    header = ["Query's terms", "Row's terms", "Rows", "Wanted", *(f"{way}, µs" for way in METHODS[1:])]
    print_table([*header, "By the rule", "Rule over best"], (timed(*case) for case in CASES))


def _zipfian(random: np.random.Generator, terms: int, rows: int) -> sparse.csr_array:
    columns = _COLUMNS - (_COLUMNS ** random.random(terms * rows)).astype(np.int32)
    entries = np.ones(len(columns), np.float32), (np.arange(len(columns)) // terms, columns)
    return sparse.csr_array(entries, (rows, _COLUMNS))
