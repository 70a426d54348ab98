"""The window's language: the system's or the user's choice, for Kugiri's messages and for Qt's own."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTimer, QTranslator, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu

from kugiri.messages import LANGUAGES, _, language, use_language
from kugiri_app import theme
from kugiri_app.preferences import Preferences

if TYPE_CHECKING:
    from kugiri_app.window import Window

_RETRY_MS = 100


def speak(preferences: Preferences) -> None:
    """Use the chosen language, or else the system's, in every widget that is made from now on."""
    use_language([str(preferences.recall("language")), *QLocale.system().uiLanguages()])
    application = QCoreApplication.instance()
    assert application
    translator = application.findChild(QTranslator, "qt") or QTranslator(application)
    translator.setObjectName("qt")
    application.removeTranslator(translator)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)


def follow_switches(window: "Window", take: Callable[["Window"], object]) -> None:
    """Give `take` each window that replaces this one, or a later one, in another language."""
    for menu in window.findChildren(LanguageMenu):
        menu.replaced.connect(take)
        menu.replaced.connect(partial(follow_switches, take=take))


class LanguageMenu(QMenu):
    """Widgets keep the words that they were made with, so a switch makes a new window on the same workspace."""

    replaced = Signal(object)

    def __init__(self, window: "Window") -> None:
        super().__init__(_("Language (言語)"), window, toolTipsVisible=True)
        self._window, self._preferences = window, window.state.preferences
        self._waiting = QTimer(self, interval=_RETRY_MS)
        self._waiting.timeout.connect(self._switch_if_idle)
        choices, chosen = QActionGroup(self), str(self._preferences.recall("language"))
        for code, name in {"": _("The system's"), **LANGUAGES}.items():
            action = choices.addAction(name)
            action.setCheckable(True)
            action.setChecked(code in ("", chosen))  # A later match takes the tick.
            action.triggered.connect(partial(self._choose, code))
            if code not in ("", "en"):
                action.setToolTip(_("This translation is model-written."))
        self.addActions(choices.actions())

    def _choose(self, code: str) -> None:
        self._preferences.remember("language", code)
        self._waiting.start()
        if self._window.state.jobs.running:
            self._window.state.announced.emit(_("The language will change when the running jobs have finished."))

    def _switch_if_idle(self) -> None:
        """Wait until nothing would be lost: no job, no dialog, and no typing that a timer is about to save."""
        old = self._window
        typing = any(timer.isSingleShot() and timer.isActive() for timer in old.findChildren(QTimer))
        if old.state.jobs.running or typing or QApplication.activeModalWidget():
            return
        self._waiting.stop()
        before = language()
        speak(self._preferences)
        if language() != before:
            self.replaced.emit(_successor(old))
            old.hide()  # Closing would ask about unsaved work, which lives on.
            old.deleteLater()


def _successor(old: "Window") -> "Window":
    preferences, workspace = old.state.preferences, old.state.workspace
    preferences.set_layout("geometry", old.saveGeometry())
    old.state.close()
    with theme.unstyled():
        new = type(old)(preferences)
    new.show()
    if workspace:
        new.opening.name = old.opening.name
        new.state.open(workspace)
    return new
