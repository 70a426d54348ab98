"""A layer as a table with a row for each word."""

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.formats.annotation import BOOKKEEPING
from kugiri.labels import Labels
from kugiri.table import Column, Table, number_column


def token_table(corpus: Corpus, layer: Layer) -> Table:
    """Return the table for export. `start` and `end` count code points from the start of the document."""
    documents = corpus.documents_at(layer.starts)
    numbers: dict[str, Array] = {
        "document": corpus.ids[documents],
        "sentence": np.repeat(np.arange(1, layer.sentence_count + 1), np.diff(layer.sentences)),
        "start": layer.starts - corpus.starts[documents],
        "end": layer.ends - corpus.starts[documents],
    }

    def words(rows: Ints) -> list[str]:
        spelled = corpus.extract_all(layer.starts[rows], layer.ends[rows])
        if "form" not in layer.columns:
            return spelled
        return [form or word for form, word in zip(layer.columns["form"].strings(rows), spelled, strict=True)]

    columns = [number_column(name, name, values) for name, values in numbers.items()]
    columns.append(Column("word", "word", words, []))
    columns += [_labels(name, labels) for name, labels in layer.columns.items() if name not in BOOKKEEPING]
    return Table.of(columns, len(layer))


def _labels(name: str, labels: Labels) -> Column:
    return Column(name, name, labels.strings, [])
