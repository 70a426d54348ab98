"""Questions, and the report of a fault in Kugiri itself."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QLabel, QMessageBox, QWidget

from kugiri.messages import _


def ask(parent: QWidget, question: str, *answers: str) -> int | None:
    """Return the number of the answer chosen, or None for Cancel. The first is the default."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((number for number, button in enumerate(buttons) if button is box.clickedButton()), None)


def ask_text(parent: QWidget, question: str, text: str) -> str | None:
    """Return the line that was typed in place of `text`, or None for Cancel."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Kugiri")
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
        label.setBuddy(None)  # type: ignore[arg-type]  # With one, an ampersand would mark a shortcut.
    answer = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def show_fault(parent: QWidget, error: BaseException) -> None:
    """Show an unexpected error with details to copy. A fault that repeats, as in painting, shows once."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "fault")):
        return
    text = _("Kugiri met an unexpected error. What was saved is safe. The details will help whoever mends it.")
    box = _box(parent, QMessageBox.Icon.Critical, text)
    box.setObjectName("fault")
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Kugiri")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
