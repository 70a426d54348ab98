"""Reading sentences with their shortened forms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kugiri.errors import InputError
from kugiri.formats.header import folded, prose
from kugiri.formats.readers import format_of
from kugiri.formats.settings import ReadSettings
from kugiri.monitor import Monitor
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.workspace import Workspace

_NAMES = "compression", "compressions"
_LONGEST_HEADER = 30
"""In bytes. A first row whose text is longer, or ends as a sentence does, is a pair."""


class Pairs(NamedTuple):
    """A sentence with several compressions stands here once for each."""

    texts: Sequence[str]
    compressions: Sequence[str]


def read_compressions(
    path: AnyPath,
    *,
    where: Mapping[str, Sequence[str] | str] | None = None,
    encoding: str = "",
    monitor: Monitor | None = None,
) -> Pairs:
    """Read records with `text` and `compression` or `compressions`, or a table whose longer column is the text."""
    monitor, format = monitor or Monitor(), format_of(str(path))
    settings = ReadSettings(encoding=encoding, format="tsv" if format in ("", "text") else "")
    table = Workspace.open([path], settings, monitor)
    header = table.reading.sources[0].text_column if table.reading else ""
    if len(header.encode()) > _LONGEST_HEADER or header.endswith((".", "。", "?", "？", "!", "！")):
        table = Workspace.open([path], replace(settings, header="none"), monitor)
    if table.reading and table.reading.failures:
        raise table.reading.failures[0]
    corpus, table = table.corpus, table.where(where)
    named = [labels for name, labels in corpus.metadata.items() if folded(name) in _NAMES]
    columns = named or sorted(corpus.metadata.values(), key=lambda labels: prose(labels.values))[-1:]
    pairs = [
        (" ".join(corpus.text(document).split("\n")), compression)
        for document in np.flatnonzero(table.selected).tolist()
        for labels in columns
        for compression in labels[document].split("\n")
        if compression.strip()
    ]
    if not pairs:
        raise InputError(
            "{file} has no pairs. Give each record a text and a compression, or put them in two columns.",
            file=Path(path),
        )
    return Pairs(*zip(*pairs, strict=True))
