"""The spans that a file marked travel in the layer of its words, so that they are stored and reloaded with it.

A file of tags keeps them in the token column `mark`, and CoNLL-U in `NE=` of MISC. Any other spans are JSON in the
sentence column `spans`: [start, end, label, group] for each, counted from the start of the sentence.
"""

import itertools
import json
import re
from dataclasses import replace

import numpy as np

from kugiri.corpus.layer import Layer
from kugiri.corpus.span_tags import spans_of_tags
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.labels import Labels

MARK = "mark"
SPANS = "spans"

_NAME = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]*)")


def with_spans(words: Layer, spans: Spans) -> Layer:
    """Return the words carrying the spans. A group stays within a sentence."""
    origins = words.sentence_spans[0]
    sentence = np.maximum(np.searchsorted(origins, spans.starts, "right") - 1, 0)
    starts, ends = (spans.starts - origins[sentence]).tolist(), (spans.ends - origins[sentence]).tolist()
    rows = zip(sentence.tolist(), starts, ends, spans.labels.strings(), spans.groups.tolist(), strict=True)
    cells = [""] * words.sentence_count
    for number, own in itertools.groupby(rows, lambda row: row[0]):
        groups: dict[int, int] = {}
        listed = [[*row[1:4], groups.setdefault(row[4], len(groups))] for row in own]
        cells[number] = json.dumps(listed, ensure_ascii=False, separators=(",", ":"))
    return replace(words, sentence_columns={**words.sentence_columns, SPANS: Labels.of(cells)})


def carried_tags(words: Layer) -> Labels | None:
    """Return the tags that mark spans in a layer, if it has any."""
    tags = words.columns.get(MARK)
    if (misc := words.columns.get("misc")) is not None:
        names = Labels.of(found[1] if (found := _NAME.search(cell)) else "" for cell in misc.values).take(misc.codes)
        if tags is None:
            return names if any(names.values) else None
        both = Labels.joined([tags, names])  # files of both kinds, opened together
        blank = np.array([not value for value in tags.values], bool)[tags.codes]
        return both.take(np.arange(len(words)) + len(words) * blank)
    return tags


def carried_spans(words: Layer) -> Spans | None:
    """Return the spans that came with imported words, if their file could mark any."""
    parts = [] if (tags := carried_tags(words)) is None else [spans_of_tags(words, tags)]
    if SPANS in words.sentence_columns:
        parts.append(_unpacked(words))
    return joined_spans(parts) if parts else None


def joined_spans(parts: list[Spans]) -> Spans:
    """Return the spans of all the parts in order. No two parts share a group."""
    if len(parts) == 1:
        return parts[0]
    before = np.cumsum([0, *(part.groups.max(initial=-1) + 1 for part in parts)])
    return Spans.of(
        np.concatenate([np.empty(0, np.int32), *(part.starts for part in parts)]),
        np.concatenate([np.empty(0, np.int32), *(part.ends for part in parts)]),
        Labels.joined(part.labels for part in parts),
        np.concatenate([np.empty(0, np.int32), *(part.groups + by for part, by in zip(parts, before, strict=False))]),
        np.concatenate([np.empty(0, np.float32), *(part.confidence for part in parts)]),
    )


def _unpacked(words: Layer) -> Spans:
    cells, origins = words.sentence_columns[SPANS], words.sentence_spans[0].tolist()
    rows: list[tuple[int, int, int]] = []
    labels: list[str] = []
    try:
        for origin, cell in zip(origins, cells.strings(), strict=True):
            groups_before = len(rows)
            for start, end, label, group in json.loads(cell) if cell else ():
                rows.append((origin + start, origin + end, groups_before + group))
                labels.append(str(label))
        starts, ends, groups = np.array(rows, np.int32).reshape(-1, 3).T
    except (ValueError, TypeError, OverflowError):
        raise InputError("The spans that came with the files are damaged. Reload the source files.") from None
    return Spans.of(starts, ends, Labels.of(labels), groups)
