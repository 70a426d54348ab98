"""Opens the sample in a window that nobody sees, turns to every panel and tab, and presses each main button."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QPushButton, QTabWidget, QWidget

from kugiri.errors import InputError
from kugiri_app import theme
from kugiri_app.jobs import Status
from kugiri_app.preferences import Preferences
from kugiri_app.window import Window


def visit_panels() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qInstallMessageHandler(lambda kind, context, message: print(message, file=sys.stderr))  # shown on a failure
    application = QApplication.instance() or QApplication(["kugiri"])
    assert isinstance(application, QApplication)
    theme.apply(application, theme.LIGHT)
    window = Window(Preferences(Path("window.ini").absolute()))
    faults: list[BaseException] = []

    def note(error: BaseException) -> None:
        if not isinstance(error, InputError):  # A button may want something chosen first.
            faults.append(error)

    window.state.jobs.failed.connect(note)
    window.state.jobs.ended.connect(lambda job: note(job.error) if job.status is Status.FAILED else None)
    hook, sys.excepthook = sys.excepthook, lambda kind, error, traceback: note(error)
    dismissing = QTimer(window)
    dismissing.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.close())
    dismissing.start(50)
    try:
        window.show()
        window.opening.open_sample()
        _settle(window)
        window.state.learn_words()
        _settle(window)
        if not window.state.layer:
            faults.append(AssertionError("the sample has no words"))
        for panel in window.panels:
            window.show_panel(panel)
            _visit(panel, window, set())
    finally:
        dismissing.stop()
        window.state.close()
        window.hide()
        sys.excepthook = hook
    if faults:
        raise BaseExceptionGroup("faults in the window", faults)


def _visit(panel: QWidget, window: Window, seen: set[QWidget]) -> None:
    _settle(window)
    for button in panel.findChildren(QPushButton):
        if button not in seen and button.isVisible() and button.property("primary"):
            seen.add(button)
            button.click()
            _settle(window)
    window.grab()
    for tabs in panel.findChildren(QTabWidget):
        if tabs not in seen and tabs.isVisible():
            seen.add(tabs)
            for number in range(tabs.count()):
                tabs.setCurrentIndex(number)
                _visit(panel, window, seen)


def _settle(window: Window) -> None:
    QApplication.processEvents()
    while window.state.jobs.running:
        time.sleep(0.005)
        QApplication.processEvents()
