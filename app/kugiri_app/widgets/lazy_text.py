"""Scrolls through text of any length, laying out only the passages in sight."""

from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider

from kugiri_app.widgets.passages import Passages
from kugiri_app.widgets.plain import paint_placeholder

MARGIN = 12

_STEP = 30
_LAYOUTS_KEPT = 200
_BAR_LENGTH = 1 << 24
_ACTION = QAbstractSlider.SliderAction


class Laid(Protocol):
    @property
    def height(self) -> float: ...


_Laid = TypeVar("_Laid", bound=Laid)


class LazyText(QAbstractScrollArea, Generic[_Laid]):
    """The scroll position is a passage and the pixels of it above the top. The bar shows an estimate of that."""

    scrolled = Signal(int, float)
    """The position at which the top passage begins, and the pixels of it that are hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.passages: Passages | None = None
        self.placeholder = ""
        self._layouts: dict[int, _Laid] = {}
        self._top, self._hidden = 0, 0.0
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().actionTriggered.connect(self._follow_bar)

    def lay_out(self, passage: int, width: int) -> _Laid:
        raise NotImplementedError

    def paint_passage(self, painter: QPainter, passage: int, laid: _Laid) -> None:
        """Paint a passage with its top left corner at the origin."""
        raise NotImplementedError

    def show_passages(self, passages: Passages | None, placeholder: str = "") -> None:
        self.passages, self.placeholder = passages, placeholder
        self._layouts.clear()
        self.scroll_to(0, -MARGIN)

    def lay_out_anew(self) -> None:
        self._layouts.clear()
        self.scroll_by(0)

    def laid(self, passage: int) -> _Laid:
        if passage not in self._layouts:
            if len(self._layouts) > _LAYOUTS_KEPT:
                self._layouts.clear()
            self._layouts[passage] = self.lay_out(passage, max(self.viewport().width() - 2 * MARGIN, 100))
        return self._layouts[passage]

    def in_sight(self) -> Iterator[tuple[int, float]]:
        """Yield each visible passage with the height of its top in the viewport."""
        passage, top = self._top, -self._hidden
        while self.passages and passage < len(self.passages) and top < self.viewport().height():
            yield passage, top
            top += self.laid(passage).height
            passage += 1

    def passage_at(self, y: float) -> tuple[int, float]:
        """Return the visible passage nearest to a height in the viewport, and its top."""
        visible = list(self.in_sight())
        return next((each for each in reversed(visible) if each[1] <= y), visible[0])

    def scroll_to(self, passage: int, hidden: float) -> None:
        bar = self.verticalScrollBar()
        with QSignalBlocker(bar):
            if self.passages:
                last = self._normal(len(self.passages) - 1, self._last_overhang())
                self._top, self._hidden = min(self._normal(passage, hidden), last)
                bar.setRange(0, self._on_bar(*last) + 1 if last > (0, -MARGIN) else 0)
                bar.setPageStep(_BAR_LENGTH - bar.maximum())
                bar.setValue(
                    bar.maximum() if (self._top, self._hidden) == last else self._on_bar(self._top, self._hidden)
                )
            else:
                bar.setRange(0, 0)
        self.viewport().update()
        if self.passages:
            self.scrolled.emit(self.passages.span(self._top)[0], self._hidden)

    def follow(self, position: int, hidden: float) -> None:
        """Scroll to where another view of the same corpus is."""
        if self.passages:
            with QSignalBlocker(self):
                self.scroll_to(self.passages.at(position), hidden)

    def scroll_by(self, pixels: float) -> None:
        self.scroll_to(self._top, self._hidden + pixels)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.passages:
            paint_placeholder(self, self.placeholder)
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for passage, top in self.in_sight():
                painter.resetTransform()
                painter.translate(MARGIN, round(top))
                self.paint_passage(painter, passage, self.laid(passage))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._layouts.clear()
        self.scroll_by(0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._layouts.clear()
        super().changeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.pixelDelta().y() or event.angleDelta().y() / 40 * _STEP))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.passages and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.scroll_to(*((0, -MARGIN) if event.key() == Qt.Key.Key_Home else (len(self.passages) - 1, 1e9)))
        else:
            super().keyPressEvent(event)

    def _follow_bar(self, action: int) -> None:
        if not self.passages:
            return
        page = self.viewport().height() - _STEP
        steps = {
            _ACTION.SliderSingleStepAdd: _STEP,
            _ACTION.SliderSingleStepSub: -_STEP,
            _ACTION.SliderPageStepAdd: page,
            _ACTION.SliderPageStepSub: -page,
        }
        if _ACTION(action) in steps:
            self.scroll_by(steps[_ACTION(action)])
            return
        weights = self.passages.weights
        weight = self.verticalScrollBar().sliderPosition() / _BAR_LENGTH * weights[-1]
        passage = min(int(weights.searchsorted(int(weight), "right")) - 1, len(self.passages) - 1)
        share = (weight - weights[passage]) / (weights[passage + 1] - weights[passage])
        self.scroll_to(passage, share * self.laid(passage).height if weight else -MARGIN)

    def _last_overhang(self) -> float:
        assert self.passages
        return self.laid(len(self.passages) - 1).height + MARGIN - self.viewport().height()

    def _normal(self, passage: int, hidden: float) -> tuple[int, float]:
        """Return the same position, counted from the passage that is at the top there."""
        assert self.passages
        while hidden < 0 and passage > 0:
            passage -= 1
            hidden += self.laid(passage).height
        while passage + 1 < len(self.passages) and hidden >= self.laid(passage).height:
            hidden -= self.laid(passage).height
            passage += 1
        return passage, max(hidden, -MARGIN)

    def _on_bar(self, passage: int, hidden: float) -> int:
        assert self.passages
        before, after = self.passages.weights[passage : passage + 2].tolist()
        weight = before + (after - before) * max(hidden, 0) / self.laid(passage).height
        return int(weight / self.passages.weights[-1] * _BAR_LENGTH)
