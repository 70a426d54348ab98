"""How a word class is drawn: the same in the text, in tables and in the heat map."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from kugiri.arrays import Array
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import tag_column
from kugiri.labels import Labels
from kugiri_app import theme

_HUES = ["#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#0060c0", "#d55e00"]
"""After Okabe and Ito. Few more hues stay apart for colour-blind readers, so later classes add a bar or a frame."""
_TINT_ON_LIGHT, _TINT_ON_DARK = 0.4, 0.36


class TokenClasses(NamedTuple):
    tags: Labels
    ranks: Array
    """Of each tag, commonest first, as a `ClassSummary` numbers them."""

    @classmethod
    def of(cls, layer: Layer) -> Self | None:
        if not (name := tag_column(layer)):
            return None
        tags = layer.columns[name]
        return cls(tags, np.argsort(np.argsort(-np.bincount(tags.codes), kind="stable")))

    def at(self, tokens: Array) -> Sequence[tuple[str, int]]:
        """Return the name and the rank of some tokens' classes."""
        return list(zip(self.tags.strings(tokens), self.ranks[self.tags.codes[tokens]].tolist(), strict=True))


def paint_class(painter: QPainter, box: QRectF, rank: int, colours: theme.Colours) -> None:
    """Paint a tile that text stays readable on."""
    turn, place = divmod(rank, len(_HUES))
    hue, tint = QColor(_HUES[place]), QColor(_HUES[place])
    tint.setAlphaF(_TINT_ON_DARK if colours is theme.DARK else _TINT_ON_LIGHT)
    edge = hue.lighter(125) if colours is theme.DARK else hue.darker(125)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(edge, 1.3) if turn & 2 else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(tint)
    painter.drawRoundedRect(box, 3, 3)
    if turn & 1:
        painter.fillRect(QRectF(box.left() + 1, box.bottom() - 2.5, box.width() - 2, 2.5), edge)
    painter.restore()
