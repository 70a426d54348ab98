"""A sentence above its translation, with a line for each link."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Floats
from kugiri.figures.canvas import Box, Canvas, Figure, Targets, elided
from kugiri.figures.svg import guessed_width
from kugiri.messages import _
from kugiri.parallel.links import Alignment
from kugiri.table import Table, number_column, text_column

_SIZE, _LINE, _MARGIN, _GAP, _WIDEST = 14, 22, 8, 8, 200
_MOST_WORDS = 160
"""Of a longer sentence only a part is drawn."""


@dataclass(frozen=True, eq=False)
class LinkDiagram(Figure):
    """The items are the source's words, and then the target's."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[tuple[int, int, float]]
    title: str = ""
    marked: frozenset[int] = frozenset()

    @classmethod
    def of(cls, alignment: Alignment, pair: int, marked: tuple[range, range] = (range(0), range(0))) -> Self:
        """`marked` are the tokens of each side that stand out."""
        bitext, links = alignment.bitext, alignment.links
        source, target = (
            _window(range(*side.words.sentences[pair : pair + 2]), own)
            for side, own in zip((bitext.source, bitext.target), marked, strict=True)
        )
        near = slice(*links.source.searchsorted(np.array([source.start, source.stop], np.int32)))
        found = zip(*(each[near].tolist() for each in (links.source, links.target, links.probability)), strict=True)
        items = [*(token in marked[0] for token in source), *(token in marked[1] for token in target)]
        return cls(
            bitext.source.spelt.strings(slice(source.start, source.stop)),
            bitext.target.spelt.strings(slice(target.start, target.stop)),
            [(one - source.start, other - target.start, chance) for one, other, chance in found if other in target],
            _("Pair {number:,}").format(number=bitext.rows[pair] + 1),
            frozenset(np.flatnonzero(items).tolist()),
        )

    @property
    def least_size(self) -> tuple[int, int]:
        widths = (sum(min(guessed_width(word, _SIZE, True), _WIDEST) + _GAP for word in row) for row in self._rows)
        return int(max(widths)) + 2 * _MARGIN, 92

    @property
    def page_size(self) -> tuple[int, int]:
        return max(self.least_size[0] * 5 // 4, 360), 130

    def draw(self, canvas: Canvas) -> Targets:
        inks, words, offset = canvas.inks, [*self.source, *self.target], len(self.source)
        shown = [elided(canvas, word, _WIDEST, _SIZE) for word in words]
        widths = np.array([canvas.text_width(word, _SIZE, bold=True) + _GAP for word in shown])
        span = min(canvas.width - 2 * _MARGIN, 1.6 * max(widths[:offset].sum(), widths[offset:].sum()))
        xs = np.concatenate(
            [_placed(own, span, row) for own, row in zip(np.split(widths, [offset]), self._rows, strict=True)]
        )
        xs += (canvas.width - span) / 2
        height = min(canvas.height, 150)
        top = (canvas.height - height) / 2 + _MARGIN / 2 + _LINE / 2
        bottom, linked = canvas.height - top, set[int]()
        for one, other, chance in self.links:
            ends = {one, other + offset}
            linked |= ends
            points = np.array([[xs[one], top + _LINE / 2], [xs[other + offset], bottom - _LINE / 2]])
            stands_out = bool(ends & self.marked)
            canvas.path(points, inks.accent if stands_out else inks.faint, 1.2 + stands_out, dashed=chance < 0.7)
        boxes = {}
        for item, word in enumerate(shown):
            x, y, reach = xs[item], top if item < offset else bottom, widths[item] / 2 - 1
            boxes[item] = Box(x - reach, y - _LINE / 2, x + reach, y + _LINE / 2)
            if item in self.marked:
                canvas.box(boxes[item], inks.accent, 0.14)
            ink = inks.accent if item in self.marked else inks.text if item in linked else inks.faint
            canvas.text(x, y, word, ink, _SIZE, anchor="middle", bold=item in self.marked)
        return Targets.of(boxes)

    def describe(self, item: int) -> str:
        side, word = (0, item) if item < len(self.source) else (1, item - len(self.source))
        pairs = [((one, other), chance) for one, other, chance in self.links]
        others = [
            f"{self._rows[1 - side][ends[1 - side]]} ({chance:.2f})" for ends, chance in pairs if ends[side] == word
        ]
        return f"{self._rows[side][word]}: {_(', ').join(others) or _('No link')}"

    def table(self) -> Table:
        columns = [
            text_column("source", _("Text"), [self.source[link[0]] for link in self.links]),
            text_column("target", _("Translation"), [self.target[link[1]] for link in self.links]),
            number_column("probability", _("Probability"), np.array([link[2] for link in self.links], float)),
        ]
        return Table.of(columns, len(self.links))

    @property
    def _rows(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.source, self.target


def _window(tokens: range, marked: range) -> range:
    start = max(min(marked.start - _MOST_WORDS // 2, tokens.stop - _MOST_WORDS), tokens.start)
    return range(start, min(start + _MOST_WORDS, tokens.stop))


def _placed(widths: Floats, span: float, words: Sequence[str]) -> Floats:
    """Return the middle of each word, in a row that fills the span and runs as its script does."""
    cells = widths + (span - widths.sum()) / max(len(widths), 1)
    middles = np.cumsum(cells) - cells / 2
    directions = [unicodedata.bidirectional(word[0]) for word in words if word]
    return span - middles if directions.count("R") + directions.count("AL") > directions.count("L") else middles
