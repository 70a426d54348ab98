"""Choosing a key by pressing it, and the tag set with a key for each tag."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QPushButton, QWidget

from kugiri.messages import _
from kugiri.review.shown import Tag
from kugiri_app.panels.review import keys
from kugiri_app.widgets.plain import STRETCH, button, caption, column, holding, label, row, scroll_area

_KEY = Qt.Key
_ONLY_MODIFY = (_KEY.Key_Shift, _KEY.Key_Control, _KEY.Key_Alt, _KEY.Key_AltGr, _KEY.Key_Meta, _KEY.Key_unknown)


class KeyEdit(QPushButton):
    """Once pressed, it takes the next key, even Tab or Enter. Escape leaves it with none."""

    def __init__(self, key: str, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCheckable(True)
        self.setAutoDefault(False)
        self.setMinimumWidth(120)
        self.toggled.connect(self._show)
        self.set_key(key)

    def set_key(self, key: str) -> None:
        self.key = key
        self.setChecked(False)
        self._show()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self.isChecked():
            if event.key() not in _ONLY_MODIFY:
                self.set_key("" if event.key() == _KEY.Key_Escape else keys.key_of(event))
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _show(self) -> None:
        self.setText(_("Press a key") if self.isChecked() else caption(keys.shown(self.key)) or _("No key"))


class KeysPage(QWidget):
    """Each command with its key."""

    def __init__(self, chosen: Mapping[Any, str]) -> None:
        super().__init__()
        self.edits = {command: KeyEdit(key, _(command.title)) for command, key in chosen.items()}
        halves = QFormLayout(), QFormLayout()
        for number, (command, edit) in enumerate(self.edits.items()):
            halves[2 * number // len(self.edits)].addRow(label(_(command.title)), edit)
        hint = label(_("Click a key, then press the new one."), faint=True)
        both, defaults = row(*halves), button(_("Default keys"), self._reset, look="link")
        both.setSpacing(24)
        self.setLayout(column(holding(both), row(hint, STRETCH, defaults), STRETCH, margin=10))

    def changed(self) -> dict[str, str]:
        return {command.name: edit.key for command, edit in self.edits.items() if edit.key != command.default_key}

    def problem(self, tags: Iterable[Tag], fixed: Iterable[str] = ()) -> str:
        """Say which key has two uses, if any has."""
        key = keys.clash([*fixed, *(edit.key for edit in self.edits.values()), *(tag.key for tag in tags)])
        return key and _("The key {key} has two uses. Change one.").format(key=keys.shown(key))

    def _reset(self) -> None:
        for command, edit in self.edits.items():
            edit.set_key(command.default_key)


class TagRow(NamedTuple):
    name: QLineEdit
    key: KeyEdit
    description: QLineEdit


class TagEditor(QWidget):
    """A row for each tag, and always an empty one for the next."""

    def __init__(self, tags: Iterable[Tag], prompt: str, hint: str) -> None:
        super().__init__()
        self._prompt = prompt
        self.rows: list[TagRow] = []
        self._list, scroll = column(), scroll_area()
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(tag_rows := holding(column(self._list, STRETCH)))
        for part in scroll.viewport(), tag_rows:
            part.setAutoFillBackground(False)
        self.setLayout(column(scroll, label(hint, faint=True, wrap=True), margin=10, grow=scroll))
        for tag in *tags, Tag(""):
            self._add(tag)

    def chosen(self) -> list[Tag]:
        tags = (Tag(each.name.text().strip(), each.key.key, each.description.text().strip()) for each in self.rows)
        return [tag for tag in tags if tag.name]

    def _add(self, tag: Tag) -> None:
        new = TagRow(
            QLineEdit(tag.name, placeholderText=self._prompt),
            KeyEdit(tag.key, _("Key")),
            QLineEdit(tag.description, placeholderText=_("What it means")),
        )
        new.name.setAccessibleName(_("Tag"))
        new.description.setAccessibleName(_("What it means"))
        new.name.setFixedWidth(130)
        new.name.textChanged.connect(lambda: self._follow_name(new))
        self.rows.append(new)
        remove = button(_("Remove"), new.name.clear, look="link")
        self._list.addLayout(row(*new, *self._more(tag), remove, grow=new.description))

    def _more(self, tag: Tag) -> list[QWidget]:
        """Return further editors for a new row."""
        return []

    def _follow_name(self, changed: TagRow) -> None:
        name = changed.name.text()
        if not name:
            changed.key.set_key("")
            changed.description.clear()
        elif not changed.key.key:
            changed.key.set_key(keys.free_key(name, {each.key.key for each in self.rows}))
        if name and changed is self.rows[-1]:
            self._add(Tag(""))
