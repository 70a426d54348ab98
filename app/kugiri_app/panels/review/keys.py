"""The annotator's keys. The defaults leave every letter and digit free for tags."""

import unicodedata
from collections.abc import Container, Iterable, Mapping
from enum import Enum
from typing import TypeVar

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from kugiri.messages import N_

_MODIFIER = Qt.KeyboardModifier
_COMMANDING = _MODIFIER.ControlModifier | _MODIFIER.AltModifier | _MODIFIER.MetaModifier
_MOVING = ("Left", "Right", "Home", "End", "Ctrl+Left", "Ctrl+Right")


class KeyCommand(Enum):
    """What a key can do: its title, and the key that it has by default."""

    def __init__(self, title: str, default_key: str) -> None:
        self.title, self.default_key = title, default_key


class Command(KeyCommand):
    CUT = N_("Cut"), "Space"
    JOIN = N_("Join"), "Backspace"
    UNKNOWN = N_("Unknown"), "?"
    ACCEPT = N_("Accept"), "Return"
    DOUBT = N_("Next doubt"), "Tab"
    FLAG = N_("Flag"), "!"
    EVERYWHERE = N_("Fix everywhere"), "="
    UNTAG = N_("No tag"), "Del"
    UNDO = N_("Undo"), "Ctrl+Z"
    REDO = N_("Redo"), "Ctrl+Shift+Z"
    PREVIOUS = N_("Previous"), "Up"
    NEXT = N_("Next"), "Down"
    TAKE_A = N_("Take A"), "["
    TAKE_B = N_("Take B"), "]"


Keys = Mapping[Command, str]
_Command = TypeVar("_Command", bound=KeyCommand)


def keys_from(stored: object, commands: Iterable[_Command]) -> dict[_Command, str]:
    """Return each command's key, given those that were changed, by the commands' names."""
    changed = stored if isinstance(stored, dict) else {}
    return {command: str(changed.get(command.name, command.default_key)) for command in commands}


def key_of(event: QKeyEvent) -> str:
    """Name a key press. Shift is part of a sign such as `?`, and both Enter keys are one."""
    key, modifiers = Qt.Key(event.key()), event.modifiers() & (_COMMANDING | _MODIFIER.ShiftModifier)
    typed = unicodedata.normalize("NFKC", event.text())
    if len(typed) == 1 and typed.isprintable() and not modifiers & _COMMANDING:
        shifted = typed.upper() != typed.lower() and modifiers & _MODIFIER.ShiftModifier
        return "Shift+" * bool(shifted) + keys_typed(typed)[0]
    return QKeySequence(QKeyCombination(modifiers, Qt.Key.Key_Return if key == Qt.Key.Key_Enter else key)).toString()


def keys_typed(text: str) -> list[str]:
    """Name the keys behind what an input method commits, which may be full-width."""
    return ["Space" if letter == " " else letter.upper() for letter in unicodedata.normalize("NFKC", text)]


def shown(key: str) -> str:
    names = {"Return": "Enter", "Up": "↑", "Down": "↓"}
    return names.get(key) or QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) or key


def free_key(name: str, taken: Container[str]) -> str:
    """Return a name's first letter that is no other's key, or else a digit."""
    letters = [key for key in keys_typed(name) if len(key) == 1 and key.isascii() and key.isalnum()]
    return next((key for key in [*letters, *"1234567890"] if key not in taken), "")


def clash(keys: list[str]) -> str:
    """Return a key that has two uses, counting those that move the cursor, or else nothing."""
    used = [*_MOVING, *filter(None, keys)]
    return next((key for key in used if used.count(key) > 1), "")
