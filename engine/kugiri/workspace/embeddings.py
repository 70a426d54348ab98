"""Learning vectors for words, documents and tables of pairs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from kugiri.corpus.layer import Layer
from kugiri.embeddings.analysis import learn_documents, learn_words
from kugiri.embeddings.settings import EmbeddingSettings
from kugiri.embeddings.text import common_words
from kugiri.embeddings.vectors import Vectors
from kugiri.monitor import Monitor
from kugiri.workspace.words import vocabulary, words_of
from kugiri.workspace.workspace import Workspace

MODEL_NAMES = {"words": "word vectors", "documents": "document vectors", "pairs": "pair vectors"}
"""What `workspace.models` calls the latest vectors of each kind."""


def embed(
    workspace: Workspace,
    layer: Layer | str | None = None,
    *,
    tests: Sequence[Any] = (),
    monitor: Monitor | None = None,
    **settings: Any,
) -> Vectors:
    monitor, chosen = monitor or Monitor(), EmbeddingSettings(**settings)
    words = vocabulary(workspace, words_of(workspace, layer, monitor.part(0, 0.3)), monitor.part(0.3, 0.4))
    vectors = learn_words(common_words(words, chosen.min_count, words.sentences), chosen, monitor.part(0.4, 1), tests)
    workspace.models.keep(MODEL_NAMES[vectors.kind], vectors.to_model(), asdict(chosen), {}, monitor)
    return vectors


def embed_documents(
    workspace: Workspace, layer: Layer | str | None = None, *, monitor: Monitor | None = None, **settings: Any
) -> Vectors:
    monitor, chosen = monitor or Monitor(), EmbeddingSettings(**settings)
    words = vocabulary(workspace, words_of(workspace, layer, monitor.part(0, 0.3)), monitor.part(0.3, 0.4))
    text = common_words(words, chosen.min_count, words.document_bounds)
    vectors = learn_documents(text, workspace.corpus.ids, chosen, monitor.part(0.4, 1))
    workspace.models.keep(MODEL_NAMES[vectors.kind], vectors.to_model(), asdict(chosen), {}, monitor)
    return vectors


def kept_vectors(workspace: Workspace, kind: str = "words") -> Vectors | None:
    """Return the latest vectors of words, documents or pairs, if there are any."""
    if MODEL_NAMES[kind] not in workspace.models.names("vectors"):
        return None
    return Vectors.from_model(workspace.models.get(MODEL_NAMES[kind]).model)
