"""A document's text, tinted by what each character adds to a class's score."""

from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from kugiri.arrays import Array, Floats
from kugiri_app import theme
from kugiri_app.widgets.document_text import DocumentText, Paragraph

_OPACITIES = 0, 0.14, 0.28, 0.42, 0.56
_FULL_AT = 0.98
"""The quantile of a document's weights that gets the deepest tint, so that one outlier does not fade the rest."""


class Tints(NamedTuple):
    origin: int
    """The position of the document in the corpus."""
    levels: Array
    """For each code point, from -4, against the class, to 4."""

    @classmethod
    def of(cls, origin: int, weights: Floats) -> Self:
        sizes = np.abs(weights[weights != 0])
        full = np.quantile(sizes[:: len(sizes) // 10_000 + 1], _FULL_AT) if len(sizes) else 1
        deepest = len(_OPACITIES) - 1
        return cls(origin, np.clip(weights * (deepest + 0.5) / full, -deepest, deepest).astype(np.int8))


class WeightedText(DocumentText):
    """Blue speaks for the class. Orange speaks against it, and is underlined too."""

    def __init__(self) -> None:
        super().__init__()
        self._tints: Tints | None = None
        self._boxes: dict[int, list[tuple[QRectF, int]]] = {}

    def tint(self, tints: Tints | None) -> None:
        self._tints, self._boxes = tints, {}
        self.viewport().update()

    def lay_out(self, passage: int, width: int) -> Paragraph:
        self._boxes.pop(passage, None)
        return super().lay_out(passage, width)

    def boxes(self, passage: int) -> list[tuple[QRectF, int]]:
        """Return each tinted stretch of a line with its level. Qt's own marks would each draw the passage again."""
        laid = self.laid(passage)
        if self._tints and self.passages and passage not in self._boxes:
            start, end = (position - self._tints.origin for position in self.passages.span(passage))
            self._boxes[passage] = _boxes(laid, self._tints.levels[start:end])
        return self._boxes.get(passage, [])

    def paint_passage(self, painter: QPainter, passage: int, laid: Paragraph) -> None:
        colours = theme.colours()
        for box, level in self.boxes(passage):
            ink = QColor(colours.accent if level > 0 else colours.extra)
            if level < 0:
                painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), ink)
            ink.setAlphaF(_OPACITIES[abs(level)])
            painter.fillRect(box, ink)
        super().paint_passage(painter, passage, laid)


def _boxes(laid: Paragraph, levels: Array) -> list[tuple[QRectF, int]]:
    boxes = []
    for line in map(laid.layout.lineAt, range(laid.layout.lineCount())):
        first, last = (laid.offsets.code_points(line.textStart() + units) for units in (0, line.textLength()))
        cuts = [first, *(first + 1 + np.flatnonzero(np.diff(levels[first:last]))).tolist(), last]
        edges = [round(line.cursorToX(laid.offsets.units(cut))[0]) for cut in cuts]  # type: ignore[index]
        for cut, one, other in zip(cuts, edges, edges[1:], strict=False):
            if cut < last and levels[cut]:
                box = QRectF(min(one, other), round(line.y()), abs(other - one), round(line.height()))
                boxes.append((box, int(levels[cut])))
    return boxes
