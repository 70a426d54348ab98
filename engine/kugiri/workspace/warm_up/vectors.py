"""The kernels that learn vectors."""

from kugiri.corpus.corpus import Corpus
from kugiri.workspace.embeddings import embed, embed_documents
from kugiri.workspace.workspace import Workspace


def run() -> None:
    words = [first + second for first in "bdgkmn" for second in "aeiou"]
    workspace = Workspace(Corpus.from_texts([" ".join(words[start:] + words[:start:2]) for start in range(12)]))
    for method in ("svd", "cbow", "poincare"):
        embed(workspace, method=method, epochs=1)
    embed_documents(workspace)
