"""What the tables and figures of rules and of drafts share."""

from collections.abc import Callable

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.labels import Labels
from kugiri.messages import N_, _
from kugiri.parallel.diagram import LinkDiagram
from kugiri.table import Column, text_column

_KINDS = N_("treelet"), N_("template"), N_("anchored template"), N_("passed through")
PASSED = len(_KINDS) - 1


def marked_diagram(source: list[str], target: list[str], links: list[tuple[int, int]], words: list[int]) -> LinkDiagram:
    marked = frozenset([*words, *(len(source) + other for word, other in links if word in words)])
    return LinkDiagram(source, target, [(word, other, 1.0) for word, other in links], marked=marked)


def kind_column(kinds: Array) -> Column:
    labels = Labels(list(map(FixedTerm, _KINDS)), kinds)
    return with_fixed_terms(Column("kind", _("Kind"), labels.strings, [kinds.take], not_searched))


def not_searched(rows: Ints, text: str) -> Mask:
    return np.zeros(len(rows), bool)


def lazy_column(name: str, title: str, cell: Callable[[int], str]) -> Column:
    """Return a column of text that is written only for the rows asked for."""

    def made(rows: Ints) -> tuple[Column, Ints]:
        return text_column(name, title, list(map(cell, rows.tolist()))), np.arange(len(rows), dtype=np.int32)

    def ranks(rows: Ints) -> Array:
        column, own = made(rows)
        return column.keys[0](own)

    def contains(rows: Ints, text: str) -> Mask:
        return np.array([text.casefold() in cell(row).casefold() for row in rows.tolist()], bool)

    return Column(name, title, lambda rows: list(map(cell, rows.tolist())), [ranks], contains)
