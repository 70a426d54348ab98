"""A settings form that a project remembers."""

import contextlib
from dataclasses import asdict
from typing import Any, TypeVar

from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.settings import Settings
from kugiri_app.state import State
from kugiri_app.widgets.settings_form import SettingsForm

_Settings = TypeVar("_Settings", bound=Settings)


class RememberedForm(SettingsForm[_Settings]):
    def __init__(self, parent: QWidget, state: State, key: str, defaults: _Settings) -> None:
        super().__init__(parent, defaults)
        self._state, self._key = state, key
        for editor in self.editors.values():
            if isinstance(editor, QAbstractSpinBox):
                editor.setKeyboardTracking(False)
        self.changed.connect(self._remember)
        state.opened.connect(self.recall)

    def change(self, **values: Any) -> None:
        """Fill in some editors as the user would."""
        self.set_values(values)
        self.changed.emit()

    def basis(self, *unused: str) -> dict[str, object]:
        """Return the settings by their titles, for a report."""
        used = [(self.options[name], value) for name, value in asdict(self.settings()).items() if name not in unused]
        return {_(option.label): _(option.choices[value]) if option.choices else value for option, value in used}

    def _remember(self) -> None:
        with contextlib.suppress(InputError):  # The view says what is wrong with them.
            self._state.remember(self._key, asdict(self.settings()))

    def recall(self) -> None:
        self.reset()
        if isinstance(remembered := self._state.recall(self._key), dict):
            with contextlib.suppress(InputError):
                self.set_values(asdict(self._defaults.from_mapping(remembered)))
