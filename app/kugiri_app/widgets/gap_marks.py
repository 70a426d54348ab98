"""How a gap between two graphemes is drawn. Shape tells each kind from the others; colour only adds to it."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from kugiri.messages import N_, _
from kugiri_app import theme

ROOM_ABOVE = 14
"""The height that the marks over a gap take."""
DOUBTFUL = 0.2
"""The least doubt that is marked."""


class Gap(NamedTuple):
    cut: bool
    decided: bool = False
    """Whether a person said so. Otherwise the model suggests it."""
    unknown: bool = False
    doubt: float = 0.0
    """The model's, from 0 to 1."""
    disputed: bool = False

    @property
    def description(self) -> str:
        if self.unknown:
            return _("Unknown")
        if self.decided:
            return _("Cut") if self.cut else _("Joined")
        return _("Suggested cut") if self.cut else _("Suggested join")


def paint_gap(painter: QPainter, gap: Gap, x: float, top: float, bottom: float) -> None:
    """Draw a gap in a line of text that reaches from `top` to `bottom`."""
    colours, rounded = theme.colours(), Qt.PenCapStyle.RoundCap
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if gap.unknown:
        painter.setPen(QPen(QColor(colours.text), 2, Qt.PenStyle.DotLine, rounded))
        painter.drawLine(QLineF(x, top + 4, x, bottom))
        painter.drawText(QRectF(x - 10, top - ROOM_ABOVE - 4, 20, ROOM_ABOVE + 8), Qt.AlignmentFlag.AlignCenter, "?")
    elif gap.decided:
        painter.setPen(QPen(QColor(colours.accent), 3 if gap.cut else 2, c=rounded))
        if gap.cut:
            painter.drawLine(QLineF(x, top + 1, x, bottom - 1))
        else:
            painter.drawArc(QRectF(x - 6, bottom - 7, 12, 9), 190 * 16, 160 * 16)
    elif gap.cut:
        painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(x, top + 1, x, bottom - 1))
    if not gap.unknown and (gap.disputed or (not gap.decided and gap.doubt >= DOUBTFUL)):
        size = 6 if gap.disputed else 3.5 + 3.5 * gap.doubt
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.extra))
        corners = (-size, -1.5 * size), (size, -1.5 * size), (0, 0)
        painter.drawPolygon([QPointF(x + dx, top - 3 + dy) for dx, dy in corners])


class Legend(QWidget):
    """One line that says what the marks mean."""

    _ENTRIES = (
        (Gap(cut=True, decided=True), N_("cut")),
        (Gap(cut=False, decided=True), N_("joined")),
        (Gap(cut=False, unknown=True), N_("unknown")),
        (Gap(cut=True), N_("suggested cut")),
        (Gap(cut=False, doubt=0.8), N_("doubt")),
    )

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(28)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, x = QFontMetricsF(self.font()), 10.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for gap, title in self._ENTRIES:
                top, bottom = (14, 28) if gap.unknown else (22, 22) if gap.doubt else (6, 22 if gap.cut else 17)
                paint_gap(painter, gap, x, top, bottom)
                painter.setPen(QColor(theme.colours().faint))
                painter.drawText(QRectF(x + 12, 0, 400, self.height()), Qt.AlignmentFlag.AlignVCenter, _(title))
                x += metrics.horizontalAdvance(_(title)) + 38
