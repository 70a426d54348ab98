"""The top 10 among 100,000 documents beside scipy's product, and near-duplicates at that size."""

import time
from pathlib import Path

import numpy as np
from scipy import sparse

import kugiri
from benchmarks.figures import Figure, Race, print_figures, print_races, seconds
from benchmarks.generated import generated
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows
from kugiri.structures.sparse_join import close_groups
from kugiri.structures.sparse_products import SparseMatrix
from kugiri.workspace.similarity import document_vectors

_TOP = 10
_QUERIES = 100


def run(data: Path) -> None:
    races, figures = list[Race](), list[Figure]()
    for source in "aozora", "enwiki":
        workspace, began = kugiri.open(generated(data, source, 10**8)), time.perf_counter()
        vectors = document_vectors(workspace, None, Monitor())
        weighed = time.perf_counter()
        close_groups(vectors.matrix.rows, vectors.has_terms, 0.8, Monitor())
        figures += [
            Figure(f"{source}: vectors of {len(workspace.corpus):,} documents", weighed - began, unit="s"),
            Figure(f"{source}: their near-duplicates", time.perf_counter() - weighed, unit="s"),
        ]
        races += _races(source, vectors.matrix)
    print_races(races)
    print_figures(figures)


def _races(source: str, matrix: SparseMatrix) -> list[Race]:
    """scipy is given the transposed matrix ready made, and is timed at the best of three ways to write the product."""
    rows, postings = _for_scipy(matrix.rows), _for_scipy(matrix.postings)
    chosen = np.random.default_rng(0).choice(matrix.rows.row_count, _QUERIES, replace=False)
    batch, singles = rows[chosen], [rows[[row]] for row in chosen]

    def best(products: np.ndarray) -> np.ndarray:
        return np.sort(np.take_along_axis(products, np.argpartition(products, -_TOP)[..., -_TOP:], -1))[..., ::-1]

    def sparse_product(queries: sparse.csr_array) -> list[np.ndarray]:
        product = queries @ postings
        return list(map(best, np.split(product.data, product.indptr[1:-1])))

    def by_slices() -> list[np.ndarray]:
        return [best(query.data @ postings[query.indices]) for query in singles]

    found, plain = matrix.nearest(batch, _TOP), (batch @ postings).toarray()
    assert np.allclose(found.products, best(plain), atol=1e-6)
    assert np.allclose(np.take_along_axis(plain, found.rows, 1), found.products, atol=1e-6)
    singly = min(seconds(lambda: list(map(sparse_product, singles))), seconds(by_slices))
    together = min(seconds(lambda: sparse_product(batch)), singly)
    own = (
        seconds(lambda: [matrix.nearest(query, _TOP) for query in singles]),
        seconds(lambda: matrix.nearest(batch, _TOP)),
    )
    return [
        Race(f"{source}: top {_TOP} for {_QUERIES} documents, one by one", own[0], "scipy", singly, 2),
        Race(f"{source}: the same as a batch", own[1], "scipy", together, 2),
    ]


def _for_scipy(rows: SparseRows) -> sparse.csr_array:
    arrays = rows.values.copy(), rows.columns.copy(), rows.starts.astype(np.int32)
    return sparse.csr_array(arrays, (rows.row_count, rows.column_count))
