"""The size of all text in the window, as a multiple of the system's."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

SCALES = 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0

_scale = 1.0


def text_scale() -> float:
    return _scale


def next_scale(steps: int) -> float:
    return SCALES[min(max(SCALES.index(_scale) + steps, 0), len(SCALES) - 1)]


def set_text_scale(scale: object) -> None:
    """Take one of `SCALES`. Anything else means the system's size."""
    global _scale
    before, _scale = _scale, next((each for each in SCALES if each == scale), 1.0)
    application = QApplication.instance()
    if _scale == before or not isinstance(application, QApplication):
        return
    has_own_font = Qt.WidgetAttribute.WA_SetFont
    own = [(widget, widget.font()) for widget in application.allWidgets() if widget.testAttribute(has_own_font)]
    application.setFont(_resized(application.font(), _scale / before))
    application.setStyleSheet(application.styleSheet())  # Styled widgets keep their fonts until they are styled anew.
    for widget, font in own:
        widget.setFont(_resized(font, _scale / before))


def _resized(font: QFont, ratio: float) -> QFont:
    font.setPointSizeF(round(font.pointSizeF() * ratio, 4))
    return font
