"""Learns the vectors of words, of documents and of a hierarchy, choosing what the settings leave open."""

from collections.abc import Sequence

import numpy as np

from kugiri.arrays import Ints
from kugiri.embeddings import counts
from kugiri.embeddings.settings import EmbeddingSettings
from kugiri.embeddings.text import Text
from kugiri.embeddings.vectors import Vectors
from kugiri.monitor import Monitor


def learn_words(text: Text, settings: EmbeddingSettings, monitor: Monitor, tests: Sequence[object] = ()) -> Vectors:
    dimensions = settings.dimensions or min(100, len(text.words) // 4)
    points = counts.word_points(text, dimensions, settings.window, settings.seed, monitor)
    return Vectors(text.words, points, "euclidean", text.counts, method="svd")


def learn_documents(text: Text, ids: Ints, settings: EmbeddingSettings, monitor: Monitor) -> Vectors:
    lengths = np.diff(text.sentences).astype(np.int64)
    filled = lengths > 0
    text = text._replace(sentences=text.sentences[np.append(True, filled)])
    points = counts.document_points(text, settings.dimensions or min(100, filled.sum()), settings.seed, monitor)
    names = list(map(str, ids[filled].tolist()))
    return Vectors(names, points, "euclidean", lengths[filled], "documents", ids=ids[filled], method="svd")
