"""A sentence with its tags, and its tree as arcs over the words. Where gold differs, that is drawn underneath."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from kugiri.figures.canvas import Canvas, Figure, Targets
from kugiri.figures.svg import Measure, guessed_width
from kugiri.messages import _
from kugiri.syntax.arcs_layout import LEVEL, MARGIN, Arcing, Row, lay_out
from kugiri.syntax.arcs_pen import (
    LABEL_SIZE,
    LONGEST_LABEL,
    LONGEST_TAG,
    LONGEST_WORD,
    TAG_LINE,
    TAG_SIZE,
    WORD_LINE,
    WORD_SIZE,
    Pen,
    clipped,
    short_tag,
)
from kugiri.syntax.trees import FIELDS, NO_HEAD, ROOT, Field, Tree, universal
from kugiri.table import Table, number_column, text_column

_PAGE_WIDTH = 960


@dataclass(frozen=True, eq=False)
class Arcs(Figure):
    """An item is a field of a word: see `item`. The word itself stands for its head."""

    tree: Tree
    title: str = ""
    gold: Tree | None = None
    """Over the same words."""
    chosen: int | None = None
    proposed: int | None = None
    """A head that is being tried for the chosen word."""
    scrolled: float | None = None
    """How much is above the canvas, in a view. Without it the figure is a page, laid out alike whatever the font."""
    _layouts: dict[tuple[float, bool], list[Row]] = field(default_factory=dict)
    """Shared with copies that differ only in the three fields above."""

    def item(self, word: int, name: Field) -> int:
        return word * len(FIELDS) + FIELDS.index(name)

    def meaning(self, item: int) -> tuple[int, Field]:
        return item // len(FIELDS), FIELDS[item % len(FIELDS)]

    @cached_property
    def right_to_left(self) -> bool:
        directions = [unicodedata.bidirectional(word[0]) for word in self.tree.words if word]
        return directions.count("R") + directions.count("AL") > directions.count("L")

    @property
    def page_size(self) -> tuple[int, int]:
        rows = self._rows(_PAGE_WIDTH, guessed_width)
        return _PAGE_WIDTH if rows[1:] else min(int(rows[0].places[-1]) + MARGIN, _PAGE_WIDTH), int(
            rows[-1].bottom
        ) + MARGIN

    def rows(self, canvas: Canvas) -> list[Row]:
        if self.scrolled is None:
            return self._rows(_PAGE_WIDTH, guessed_width)
        return self._rows(canvas.width, lambda text, size, bold: canvas.text_width(text, size, bold=bold))

    def draw(self, canvas: Canvas) -> Targets:
        pen, rows = Pen(self, canvas), self.rows(canvas)
        for row in rows:
            if pen.y(row.bottom) > -LEVEL and pen.y(row.top) < canvas.height + LEVEL:
                pen.row(row)
        if self.chosen is not None and self.proposed not in (None, self.chosen):
            pen.proposal(
                *(next((row, word) for row in rows if word in row.words) for word in (self.proposed, self.chosen))
            )
        return Targets.of(pen.boxes)

    def describe(self, item: int) -> str:
        word = self.meaning(item)[0]
        described = f"{self.tree.words[word]}: {_reading(self.tree, word)}"
        if not self.gold or not (self.is_wrong(word, "deprel") or self.is_wrong(word, "upos")):
            return described
        if not self.gold.deprels[word]:
            return _("{word}. The gold cuts the text otherwise here.").format(word=described)
        return _("{word}. In the gold: {gold}").format(word=described, gold=_reading(self.gold, word))

    def table(self) -> Table:
        columns = [
            number_column("id", "id", np.arange(1, len(self.tree) + 1)),
            text_column("form", "form", self.tree.words),
        ]
        for prefix, tree in ("", self.tree), ("gold_", self.gold):
            columns += [text_column(prefix + name, prefix + name, tree.cells(name)) for name in FIELDS if tree]
        return Table.of(columns, len(self.tree))

    def is_wrong(self, word: int, name: Field) -> bool:
        """A relation is wrong with its head too, and its subtype does not count, as in the scores."""
        tree, gold = self.tree, self.gold
        if gold is None:
            return False
        if name in ("upos", "xpos"):
            return gold.cells(name)[word] not in ("", tree.cells(name)[word])
        mislabelled = name == "deprel" and universal(tree.deprels[word]) != universal(gold.deprels[word])
        return mislabelled or tree.heads[word] != gold.heads[word]

    @cached_property
    def tag_lines(self) -> list[Field]:
        """Some treebanks repeat the universal tag as their own."""
        lines: list[Field] = ["upos"] * any(self.tree.upos)
        return [*lines, "xpos"] if any(self.tree.xpos) and self.tree.xpos != self.tree.upos else lines

    def gold_tag(self, word: int) -> str:
        return self.gold.upos[word] if self.gold and self.is_wrong(word, "upos") else ""

    def _rows(self, width: float, measure: Measure) -> list[Row]:
        if (key := (width, self.scrolled is None)) not in self._layouts:
            tree, gold, tag_width = self.tree, self.gold or self.tree, cache(lambda tag: measure(tag, TAG_SIZE, True))
            tags = zip(*map(tree.cells, self.tag_lines), map(self.gold_tag, range(len(tree))), strict=True)
            widths = [
                max(
                    measure(clipped(word, LONGEST_WORD), WORD_SIZE, False),
                    *(tag_width(short_tag(tag)) for tag in own),
                )
                for word, own in zip(tree.words, tags, strict=True)
            ]
            differing = [head if self.is_wrong(word, "deprel") else NO_HEAD for word, head in enumerate(gold.heads)]

            def height(words: range) -> float:
                return WORD_LINE + TAG_LINE * (len(self.tag_lines) + any(map(self.gold_tag, words))) + 2

            label_width = cache(lambda label: measure(label, LABEL_SIZE, True))
            self._layouts[key] = lay_out(
                widths, _arcing(tree, tree.heads), _arcing(gold, differing), width, label_width, height
            )
        return self._layouts[key]


def _arcing(tree: Tree, heads: Sequence[int]) -> Arcing:
    labels = [clipped(label, LONGEST_LABEL) for label in tree.deprels]
    named = [
        f"{label} ({clipped(tree.words[max(head, 0)], LONGEST_TAG)})" for label, head in zip(labels, heads, strict=True)
    ]
    return Arcing(heads, labels, named)


def _reading(tree: Tree, word: int) -> str:
    head, tags = tree.heads[word], filter(None, [tree.upos[word], tree.xpos[word]])
    relation = tree.deprels[word]
    if head not in (ROOT, NO_HEAD):
        relation = _("{relation} of {head}").format(relation=relation, head=tree.words[head])
    return " · ".join([*dict.fromkeys(tags), relation])
