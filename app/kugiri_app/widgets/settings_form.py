"""Forms generated from a settings class."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from kugiri.messages import _
from kugiri.settings import Option, Settings
from kugiri_app.widgets.plain import label, menu_box, tool_tip

_Settings = TypeVar("_Settings", bound=Settings)
_LARGEST = 2**31 - 1


class SettingsForm(QObject, Generic[_Settings]):
    """An editor for each setting, which its owner lays out as it likes."""

    changed = Signal()

    def __init__(self, parent: QWidget, settings: _Settings, menus: Iterable[str] = ()) -> None:
        """`menus` names the text settings whose choices depend on the data, and come later through `offer`."""
        super().__init__(parent)
        self._defaults = settings
        self.options = {option.name: option for option in settings.options()}
        self.editors = {name: self._editor(option, name in menus) for name, option in self.options.items()}
        self.reset()

    def settings(self) -> _Settings:
        return dataclasses.replace(self._defaults, **{name: _value(editor) for name, editor in self.editors.items()})

    def reset(self) -> None:
        self.set_values(dataclasses.asdict(self._defaults))

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Fill in the form without a signal."""
        for name in values.keys() & self.editors.keys():
            with QSignalBlocker(self.editors[name]):
                _set_value(self.editors[name], values[name])

    def offer(self, name: str, choices: Mapping[str, str]) -> None:
        """Give a menu its values with their labels. The present value stays chosen."""
        menu = self.editors[name]
        assert isinstance(menu, QComboBox)
        present = _value(menu)
        with QSignalBlocker(menu):
            menu.clear()
            for value, text in choices.items():
                menu.addItem(text, value)
            _set_value(menu, present)

    def call_zero_automatic(self, *names: str) -> None:
        for name in names:
            self.editors[name].setProperty("specialValueText", _("Automatic"))

    def title(self, name: str) -> QWidget:
        title = label(_(self.options[name].label))
        title.setBuddy(self.editors[name])
        title.setToolTip(self.editors[name].toolTip())
        return title

    def rows(self, names: Iterable[str], *, stacked: bool = False) -> QFormLayout:
        layout = QFormLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        if stacked:
            layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        for name in names:
            layout.addRow(self.title(name), self.editors[name])
        return layout

    def names(self, *, advanced: bool) -> list[str]:
        return [name for name, option in self.options.items() if option.advanced == advanced]

    def _editor(self, option: Option, is_menu: bool) -> QWidget:
        editor: QWidget
        if option.choices or is_menu:
            editor = menu = menu_box(_(option.label))
            for value, text in (option.choices or {}).items():
                menu.addItem(_(text), value)
            signal = menu.currentIndexChanged
        elif option.type is bool:
            editor = box = QCheckBox()
            signal = box.toggled
        elif option.type is str:
            editor = line = QLineEdit()
            signal = line.textChanged
        else:
            editor = number = _number_box(option)
            signal = number.valueChanged
        signal.connect(lambda: self.changed.emit())
        editor.setAccessibleName(_(option.label))
        editor.setToolTip(tool_tip(_(option.help)))
        return editor


def _number_box(option: Option) -> QSpinBox | QDoubleSpinBox:
    least = -_LARGEST if option.minimum is None else option.minimum
    most = _LARGEST if option.maximum is None else min(option.maximum, _LARGEST)
    if option.type is int:
        return QSpinBox(minimum=int(least), maximum=int(most))
    return QDoubleSpinBox(minimum=least, maximum=most, singleStep=0.1, decimals=3)


def _value(editor: QWidget) -> Any:
    if isinstance(editor, QComboBox):
        return editor.currentData() or ""
    return editor.property(str(editor.metaObject().userProperty().name()))


def _set_value(editor: QWidget, value: Any) -> None:
    if isinstance(editor, QComboBox):
        if editor.findData(value) < 0:
            editor.addItem(value, value)
        editor.setCurrentIndex(editor.findData(value))
    else:
        editor.setProperty(str(editor.metaObject().userProperty().name()), value)
