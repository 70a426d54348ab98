"""The ways in which a string's occurrences go on to one side."""

from dataclasses import replace
from typing import Literal

import numpy as np

from kugiri.arrays import Array, Ints, Mask, Symbols, distinct
from kugiri.corpus.columns import shortened
from kugiri.corpus.corpus import DOCUMENT_END, matching
from kugiri.corpus.index import Index
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.span_table import number_spans
from kugiri.table import Table, number_column, text_column

Side = Literal["left", "right"]

_LONGEST = 20


def extension_table(index: Index, starts: Ints, ends: Ints, documents: Ints, side: Side) -> Table:
    """Return `substring count documents`, commonest first, for hits in text order.

    Hits with the same next character form a row, or with the same next word where a space comes first.
    A row then runs on for as long as all its hits agree.
    """
    copy, text = index.copy, index.copy.symbols
    step, beside = (-1, starts - 1) if side == "left" else (1, ends)
    inside = np.flatnonzero(text[beside] != DOCUMENT_END)
    beside, documents = beside[inside], documents[inside]
    lengths = _first_steps(text, beside, step, matching(copy.alphabet, " "), matching(copy.alphabet, r"\w"))
    nearest = beside + 1 - lengths if side == "left" else beside
    rows, firsts = number_spans(text, nearest, nearest + lengths, Monitor())
    counts = np.bincount(rows, minlength=len(firsts))
    in_documents = np.bincount(distinct(rows.astype(np.int64) << 32 | documents) >> 32, minlength=len(firsts))

    added = lengths[firsts] + _agreed(text, beside + step * lengths, step, rows, firsts, counts > 1)
    starts, ends = starts[inside[firsts]], ends[inside[firsts]]
    starts, ends = map(copy.stored, (starts - added, ends) if side == "left" else (starts, ends + added))
    short = text_column("substring", _("Phrase"), shortened(index.corpus, starts, ends))
    columns = [
        replace(short, cells=lambda shown: index.corpus.extract_all(starts[shown], ends[shown]), preview=short.cells),
        number_column("count", _("Count"), counts),
        number_column("documents", _("Documents"), in_documents),
    ]
    return Table.of(columns, len(firsts)).sorted_by("count", descending=True)


def _first_steps(text: Symbols, beside: Ints, step: int, spaces: Mask, letters: Mask) -> Ints:
    """Return how far each hit goes on at first: by a character, or by a space and the word past it."""
    lengths, reading = np.ones_like(beside), np.flatnonzero(spaces[text[beside]])
    for distance in range(1, _LONGEST):
        reading = reading[letters[text[beside[reading] + step * distance]]]
        lengths[reading] += 1
    return lengths


def _agreed(text: Symbols, places: Ints, step: int, rows: Ints, firsts: Ints, growing: Mask) -> Array:
    """Return for how many symbols from `places` all the hits of each row agree."""
    leaders, agreed = places[firsts], np.zeros(len(firsts), np.int32)
    for distance in range(_LONGEST):
        still = growing[rows]
        places, rows = places[still], rows[still]
        symbols = text[places + step * distance]
        growing[rows[(symbols != text[leaders[rows] + step * distance]) | (symbols == DOCUMENT_END)]] = False
        agreed += growing
    return agreed
