"""The choices that training is given. A project remembers them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from kugiri.messages import _
from kugiri.project.shapes import fits
from kugiri.settings import Settings
from kugiri_app.dialogs import files
from kugiri_app.state import State
from kugiri_app.widgets.plain import ElidedLabel, button, row, tool_tip
from kugiri_app.widgets.remembered_form import RememberedForm

_Settings = TypeVar("_Settings", bound=Settings)


class LateForm(RememberedForm[_Settings]):
    """One that is made after the corpus was opened."""

    def __init__(self, parent: QWidget, state: State, key: str, defaults: _Settings) -> None:
        super().__init__(parent, state, key, defaults)
        self.recall()


class FileChoice(QWidget):
    changed = Signal()

    def __init__(self, state: State, key: str, title: str, extensions: Sequence[str], otherwise: str) -> None:
        """`otherwise` says what happens with no file."""
        super().__init__()
        self._state, self._key, self._extensions, self._otherwise = state, key, extensions, otherwise
        self.title, self.names = title, ElidedLabel(faint=True)
        self.choose_button, self.clear_button = (
            button(_("Choose…"), self.choose),
            button(_("Clear"), self._clear, look="link"),
        )
        self.choose_button.setAccessibleName(f"{title}: {_('Choose…')}")
        self.clear_button.setAccessibleName(f"{title}: {_('Clear')}")
        self.setLayout(row(self.choose_button, self.clear_button, self.names, grow=self.names))
        state.opened.connect(self._show)
        self._show()

    @property
    def paths(self) -> list[Path]:
        paths = self._state.recall(self._key)
        return list(map(Path, paths)) if isinstance(paths, list) and fits(paths, [str]) else []

    def choose(self) -> bool:
        if paths := files.choose_files(self, self.title, self._extensions):
            self._take(paths)
        return bool(paths)

    def _clear(self) -> None:
        self._take([])
        self.choose_button.setFocus()

    def _take(self, paths: Sequence[Path]) -> None:
        self._state.remember(self._key, [str(path.absolute()) for path in paths])
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self.names.setText(_(", ").join(path.name for path in self.paths) or self._otherwise)
        self.names.setToolTip(tool_tip("\n".join(map(str, self.paths))))
        self.clear_button.setVisible(bool(self.paths))
