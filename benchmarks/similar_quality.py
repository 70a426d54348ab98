"""How often a document's ten most similar have its label, beside scikit-learn's tf-idf vectors."""

import gzip
import json
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.figures import print_table
from kugiri.corpus.corpus import Corpus
from kugiri.monitor import Monitor
from kugiri.workspace.similarity import document_vectors
from kugiri.workspace.workspace import Workspace

SETS = {"livedoor": "livedoor.jsonl.gz", "20newsgroups": "test.jsonl.gz"}
PEERS = {"words": {}, "2-grams": (2, 2), "3-grams": (3, 3), "4-grams": (4, 4)}
_DOCUMENTS = 2000
"""The last of each file."""


def run(data: Path) -> None:
    rows = []
    for name, file in SETS.items():
        records = list(map(json.loads, gzip.decompress((data / name / file).read_bytes()).splitlines()[-_DOCUMENTS:]))
        texts, labels = [each["text"] for each in records], np.array([each["label"] for each in records])
        peers = (
            TfidfVectorizer(sublinear_tf=True, **({"analyzer": "char_wb", "ngram_range": lengths} if lengths else {}))
            for lengths in PEERS.values()
        )
        matrices = [own_vectors(texts), *(peer.fit_transform(texts) for peer in peers)]
        rows.append([name, *(f"{precision(matrix, labels):.3f}" for matrix in matrices)])
    print_table(["Precision at 10", "Kugiri", *(f"scikit-learn, {name}" for name in PEERS)], rows)


def own_vectors(texts: list[str]) -> sparse.csr_array:
    rows = document_vectors(Workspace(Corpus.from_texts(texts)), None, Monitor()).matrix.rows
    return sparse.csr_array((rows.values, rows.columns, rows.starts))


def precision(vectors: sparse.csr_array, labels: np.ndarray) -> float:
    products = (vectors @ vectors.T).toarray()
    np.fill_diagonal(products, -1)
    return float(np.mean(labels[np.argpartition(products, -10)[:, -10:]] == labels[:, None]))
