"""Draws the rows of a figure of arcs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from kugiri.figures.canvas import Box, Canvas, Inks
from kugiri.syntax.arcs_layout import LEVEL, Arc, Row
from kugiri.syntax.trees import NO_HEAD, Field

if TYPE_CHECKING:
    from kugiri.syntax.arcs import Arcs

WORD_SIZE, TAG_SIZE, LABEL_SIZE = 16, 10, 11
WORD_LINE, TAG_LINE = 28, 14
LONGEST_WORD, LONGEST_TAG, LONGEST_LABEL = 24, 10, 16
_CORNER, _STEM = 7, 6
"""The radius of an arc's corners, and how far from a word's middle its own arcs set out."""
_QUARTER = np.linspace(0, np.pi / 2, 6)


class Pen:
    def __init__(self, figure: "Arcs", canvas: Canvas) -> None:
        self.figure, self.canvas, self.inks = figure, canvas, canvas.inks
        self.boxes: dict[int, Box] = {}

    def x(self, x: float) -> float:
        return self.canvas.width - x if self.figure.right_to_left else x

    def y(self, y: float) -> float:
        return y - (self.figure.scrolled or 0)

    def row(self, row: Row) -> None:
        """Labels go over every line, and the chosen word's line over the others."""
        for arc in sorted(row.above, key=self._emphasis):
            self._line(row, arc, -1, self._ink(arc.word, "head", self.inks.faint), self._emphasis(arc))
        for arc in row.below:
            self._line(row, arc, 1, _gold_ink(self.inks), 1)
        for arc in (arc for arc in row.above if arc.label):
            self.boxes[self.figure.item(arc.word, "deprel")] = self._label(row, arc, -1)
        for arc in (arc for arc in row.below if arc.label):
            self._label(row, arc, 1)
        for word, x in zip(row.words, row.places[1:], strict=False):
            self._word(word, self.x(x), self.y(row.words_top))

    def proposal(self, head: tuple[Row, int], dependent: tuple[Row, int]) -> None:
        start, end = (
            np.array([self.x(row.places[word - row.words.start + 1]), self.y(row.words_top)])
            for row, word in (head, dependent)
        )
        lift, along = np.array([0, 36 + abs(end[0] - start[0]) / 12]), np.linspace(0, 1, 40)[:, None]
        points = start + (end - start) * along**2 * (3 - 2 * along) - 3 * along * (1 - along) * lift
        self.canvas.path(points, self.inks.accent, 2, dashed=True)
        self._arrow(end[0], end[1], -1, self.inks.accent)

    def _emphasis(self, arc: Arc) -> float:
        return 2.2 if arc.word == self.figure.chosen else 1.4 if (arc.word, "head") in self.figure.tree.decided else 1

    def _ink(self, word: int, name: Field, usual: str) -> str:
        if word == NO_HEAD:
            return usual
        if self.figure.is_wrong(word, name):
            return self.inks.contrary
        if (word, name) in self.figure.tree.decided:
            return self.inks.accent
        return self.inks.text if word == self.figure.chosen else usual

    def _heights(self, row: Row, arc: Arc, down: int) -> tuple[float, float]:
        foot = self.y(row.words_bottom if down > 0 else row.words_top)
        return foot, foot + down * LEVEL * arc.level

    def _line(self, row: Row, arc: Arc, down: int, ink: str, width: float) -> None:
        foot, crown = self._heights(row, arc, down)
        source, target = self.x(row.places[arc.source]), self.x(row.places[arc.target])
        onwards, edges = np.sign(target - source), (0, len(row.places) - 1)

        def leg(place: int, x: float, inwards: float) -> list[Sequence[float]]:
            if place in edges:
                return [(x, crown)]
            corner = x + inwards * _CORNER * (1 - np.cos(_QUARTER)), crown - down * _CORNER * (1 - np.sin(_QUARTER))
            return [(x, foot + down), *zip(*corner, strict=True)]

        points = leg(arc.target, target, -onwards)
        if onwards:
            points += reversed(leg(arc.source, source + onwards * _STEM, onwards))
        self.canvas.path(np.array(points), ink, width, 0.55 if arc.word == NO_HEAD else 1, dashed=arc.word == NO_HEAD)
        if arc.word != NO_HEAD:
            self._arrow(target, foot, down, ink)

    def _arrow(self, x: float, y: float, down: int, ink: str) -> None:
        outline = np.array([(0, 1), (-2, 5.5), (2, 5.5), (0, 1), (0, 5.5)]) * (1, down) + (x, y)
        self.canvas.path(outline, ink, 1.5)

    def _label(self, row: Row, arc: Arc, down: int) -> Box:
        stem = _STEM * np.sign(arc.target - arc.source)
        x, y = self.x((row.places[arc.source] + stem + row.places[arc.target]) / 2), self._heights(row, arc, down)[1]
        bold = down < 0 and ((arc.word, "deprel") in self.figure.tree.decided or arc.word == self.figure.chosen)
        ink = _gold_ink(self.inks) if down > 0 else self._ink(arc.word, "deprel", self.inks.text)
        box = self._around(x, y, arc.label, LABEL_SIZE, bold, 2, 7)
        self.canvas.box(box, self.inks.paper)
        self.canvas.text(x, y - 1, arc.label, ink, LABEL_SIZE, anchor="middle", bold=bold)
        return box

    def _word(self, word: int, x: float, top: float) -> None:
        figure, text, y = self.figure, clipped(self.figure.tree.words[word], LONGEST_WORD), top + WORD_LINE / 2
        box = self.boxes[figure.item(word, "head")] = self._around(x, y, text, WORD_SIZE, False, 5, WORD_LINE / 2 - 2)
        if word in (figure.chosen, figure.proposed):
            self.canvas.box(box, self.inks.tints[0 if word == figure.chosen else 1], 0.38)
        if figure.gold and not figure.gold.deprels[word]:
            self.canvas.path(
                np.array([(box.left, box.bottom), (box.right, box.bottom)]), self.inks.contrary, dashed=True
            )
        self.canvas.text(x, y, text, self.inks.text, WORD_SIZE, anchor="middle")
        y = top + WORD_LINE + TAG_LINE / 2
        for name in figure.tag_lines:
            tag, bold = short_tag(figure.tree.cells(name)[word]), (word, name) in figure.tree.decided
            self.canvas.text(x, y, tag, self._ink(word, name, self.inks.faint), TAG_SIZE, anchor="middle", bold=bold)
            self.boxes[figure.item(word, name)] = self._around(x, y, tag, TAG_SIZE, bold, 4, TAG_LINE / 2)
            y += TAG_LINE
        if tag := figure.gold_tag(word):
            self.canvas.text(x, y, short_tag(tag), _gold_ink(self.inks), TAG_SIZE, anchor="middle")

    def _around(self, x: float, y: float, text: str, size: float, bold: bool, padding: float, reach: float) -> Box:
        half = self.canvas.text_width(text, size, bold=bold) / 2 + padding
        return Box(x - half, y - reach, x + half, y + reach)


def _gold_ink(inks: Inks) -> str:
    return inks.hue(2)


def clipped(text: str, length: int) -> str:
    return " ".join((text if len(text) <= length else text[: length - 1] + "…").split())


def short_tag(tag: str) -> str:
    """Leave the finer levels off a long tag, such as 名詞-普通名詞-一般, which would part the words twice as far."""
    while len(tag.encode()) > LONGEST_TAG and tag.rfind("-") > 0:
        tag = tag.rpartition("-")[0]
    return clipped(tag, LONGEST_TAG)
