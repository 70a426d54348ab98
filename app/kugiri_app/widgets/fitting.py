"""Layouts for small screens and large text: what does not fit scrolls, and dividers stay where they were dragged."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QSplitter, QStackedWidget, QWidget

from kugiri.project.shapes import fits
from kugiri_app.preferences import Preferences


class Scrolling(QScrollArea):
    """Shows one of some pages at its own size, and scrolls only if the room is less than that page's least."""

    def __init__(self, *pages: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pages = _Pages()
        for page in pages:
            self.pages.addWidget(page)
        self.pages.currentChanged.connect(self.pages.updateGeometry)
        self.setWidget(self.pages)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)


class _Pages(QStackedWidget):
    def minimumSizeHint(self) -> QSize:
        return page.minimumSizeHint() if (page := self.currentWidget()) else QSize()

    def heightForWidth(self, width: int) -> int:
        """Ask for no more than the least. With a wrapping label on it, a page would ask for all that it likes."""
        return self.minimumSizeHint().height()


def remember_dividers(panel: QWidget, preferences: Preferences) -> None:
    """Put a new panel's dividers where the user last left them, and note each move."""
    for number, splitter in enumerate(panel.findChildren(QSplitter)):
        key = f"dividers/{type(panel).__name__}{number}"
        sizes = preferences.recall(key)
        if isinstance(sizes, list) and fits(sizes, (int,) * splitter.count()) and all(0 < s < 1e5 for s in sizes):
            splitter.setSizes([100 * size for size in sizes])  # Too much for any room, so shared in proportion.
        splitter.splitterMoved.connect(partial(_note, preferences, key, splitter))


def _note(preferences: Preferences, key: str, splitter: QSplitter, *_moved: int) -> None:
    preferences.remember(key, [size or max(splitter.sizes()) // 2 for size in splitter.sizes()])  # 0 is hidden.
