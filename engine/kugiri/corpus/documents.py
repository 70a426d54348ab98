"""What a reader makes of a file, and how several such batches become one corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer, joined_columns
from kugiri.labels import Labels
from kugiri.monitor import Monitor


@dataclass(frozen=True, eq=False)
class Documents:
    """The documents of one file."""

    texts: Sequence[str]
    metadata: Mapping[str, Labels] = field(default_factory=dict)
    words: Layer | None = None
    """The words that the file marks, at the positions that they have in a corpus of `texts` alone."""
    origin: str = ""
    """The file's path below the folder or archive that was opened, with forward slashes."""


def assemble(batches: Sequence[Documents], monitor: Monitor, ids: Ints | None = None) -> tuple[Corpus, Layer | None]:
    """Return the corpus of all the batches, and their imported words if any have some."""
    texts = [text for batch in batches for text in batch.texts]
    corpus = Corpus.from_texts(texts, _metadata(batches), ids, monitor)
    layers, first = [], 0
    for batch in batches:
        if batch.words is not None:
            layers.append(batch.words.shifted(int(corpus.starts[first])))
        first += len(batch.texts)
    return corpus, Layer.joined(layers) if layers else None


def _metadata(batches: Sequence[Documents]) -> dict[str, Labels]:
    """Join columns whose names differ only in case, and add `folder` and `file` where they tell documents apart."""
    counts = [len(batch.texts) for batch in batches]
    spelling: dict[str, str] = {}
    parts: list[dict[str, Labels]] = []
    for batch in batches:
        parts.append({})
        for name, labels in batch.metadata.items():
            shared = spelling.setdefault(name.casefold(), name)
            parts[-1][name if shared in batch.metadata else shared] = labels
    origins = {}
    for name, place in ("folder", 0), ("file", 2):
        labels = Labels.of(batch.origin.rpartition("/")[place] for batch in batches)
        if len(labels.values) > 1:
            while name in spelling:
                name = f"source_{name}"
            origins[name] = labels.take(np.repeat(np.arange(len(batches)), counts))
    return origins | joined_columns(parts, counts)
