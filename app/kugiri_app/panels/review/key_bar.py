"""Keys on show: a button for each, and the same actions for a widget's key presses."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QInputMethodEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from kugiri_app import theme
from kugiri_app.panels.review import keys
from kugiri_app.widgets.plain import clipped, tool_tip

_PADDING, _SPACING = 6, 4


class Binding(NamedTuple):
    title: str
    key: str
    act: Callable[[], object]
    help: str = ""
    colour: Callable[[], QColor] | None = None
    """Of a bar under the title."""


class KeyListener(QObject):
    """Acts on the keys that reach one widget, so none acts while a text box has the focus."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.actions: Mapping[str, Callable[[], object]] = {}
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.InputMethod and isinstance(event, QInputMethodEvent):
            return self._press(keys.keys_typed(event.commitString()))
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._press([keys.key_of(event)])
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(keys.key_of(event) in self.actions)  # The annotator's keys go before the menus'.
        return False

    def _press(self, pressed: list[str]) -> bool:
        known = [self.actions[key] for key in pressed if key in self.actions]
        for act in known:
            act()
        return bool(known)


class KeyBar(QWidget):
    """Buttons in as many rows as they need. A click hands the focus to `target`, so typing can go on."""

    def __init__(self, target: QWidget) -> None:
        super().__init__()
        self._target = target
        self.buttons: dict[str, _KeyButton] = {}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_bindings(self, bindings: Sequence[Binding]) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {binding.title: _KeyButton(binding, self) for binding in bindings}
        for made in self.buttons.values():
            made.pressed.connect(self._target.setFocus)
            made.show()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        x = y = height = 0
        for each in self.buttons.values():
            size = each.sizeHint()
            if x and x + size.width() > self.width():
                x, y = 0, height + _SPACING
            each.setGeometry(QRect(QPoint(x, y), size))
            x, height = x + size.width() + _SPACING, y + size.height()
        self.setFixedHeight(height)


class _KeyButton(QAbstractButton):
    def __init__(self, binding: Binding, parent: QWidget) -> None:
        super().__init__(parent)
        self.title, self.key = clipped(binding.title, 24), keys.shown(binding.key)
        self._colour = binding.colour
        self.setAccessibleName(f"{binding.title} {self.key}")
        self.setToolTip(tool_tip(binding.help))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: binding.act())

    @property
    def _cap_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.key) + 2 * _PADDING if self.key else 0

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(self._cap_width + metrics.horizontalAdvance(self.title) + 2 * _PADDING + 4, metrics.height() + 11)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, cap = theme.colours(), QRectF(2.5, 2.5, self._cap_width, self.height() - 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse() and self.isEnabled():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.selection))
                painter.drawRoundedRect(self.rect(), 5, 5)
            if self.key:
                painter.setPen(QColor(colours.line))
                painter.setBrush(QColor(colours.base))
                painter.drawRoundedRect(cap, 4, 4)
                painter.setPen(QColor(colours.accent if self.isEnabled() else colours.faint))
                painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self.key)
            if self._colour:
                width = self.fontMetrics().horizontalAdvance(self.title)
                painter.fillRect(self._cap_width + 8, self.height() - 5, width, 3, self._colour())
            painter.setPen(QColor(colours.text if self.isEnabled() else colours.faint))
            painter.drawText(
                self.rect().adjusted(self._cap_width + 8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.title
            )
