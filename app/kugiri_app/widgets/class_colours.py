"""How a word class is drawn: the same in the text, in tables and in the heat map."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from kugiri.arrays import Array
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import frequencies, tag_column
from kugiri.figures.canvas import TINT_OPACITY
from kugiri.labels import Labels
from kugiri_app import theme


class TokenClasses(NamedTuple):
    tags: Labels
    ranks: Array
    """Of each tag, commonest first, as a `ClassSummary` numbers them."""

    @classmethod
    def of(cls, layer: Layer) -> Self | None:
        if not (name := tag_column(layer)):
            return None
        tags = layer.columns[name]
        return cls(tags, np.argsort(np.argsort(-frequencies(tags.codes, len(tags.values)), kind="stable")))

    def at(self, tokens: Array) -> Sequence[tuple[str, int]]:
        """Return the name and the rank of some tokens' classes."""
        return list(zip(self.tags.strings(tokens), self.ranks[self.tags.codes[tokens]].tolist(), strict=True))


def paint_class(painter: QPainter, box: QRectF, rank: int, colours: theme.Colours) -> None:
    """Paint a tile that text stays readable on. Few tints stay apart, so later classes add a bar or a frame."""
    turn, place = divmod(rank, len(colours.inks.tints))
    hue, tint = QColor(colours.inks.tints[place]), QColor(colours.inks.tints[place])
    tint.setAlphaF(TINT_OPACITY)
    edge = hue.lighter(125) if colours is theme.DARK else hue.darker(125)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(edge, 1.3) if turn & 2 else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(tint)
    painter.drawRoundedRect(box, 3, 3)
    if turn & 1:
        painter.fillRect(QRectF(box.left() + 1, box.bottom() - 2.5, box.width() - 2, 2.5), edge)
    painter.restore()
