"""Questions, and the report of a fault in Kugiri itself."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QInputDialog, QLabel, QMessageBox, QWidget

from kugiri.messages import _
from kugiri_app import faults
from kugiri_resources import ICONS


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
    """Log an unexpected error, and show it with details to copy. A fault that repeats, as in painting, shows once."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "fault")):
        return
    text = _("Kugiri met an unexpected error. What was saved is safe. The details will help whoever mends it.")
    box = _box(parent, QMessageBox.Icon.Critical, text)
    box.setObjectName("fault")
    details = faults.account(error)
    faults.log(details)
    box.setInformativeText(_("The details hold none of your text and no file names. They are also in the error log."))
    box.setDetailedText(details)
    box.setEscapeButton(box.addButton(_("Close"), QMessageBox.ButtonRole.AcceptRole))
    copy = box.addButton(_("Copy the details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.disconnect()  # Or it would close the box.
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_about(parent: QWidget) -> None:
    box = _box(parent, QMessageBox.Icon.NoIcon, faults.versions())
    box.setIconPixmap(QIcon(str(ICONS / "kugiri.svg")).pixmap(56))
    box.setInformativeText(
        _(
            "A workbench for text that no dictionary covers. It works offline.\n\n"
            "It uses Qt and PySide under the GNU LGPL, version 3, and other free libraries under their own licences."
        )
        + "\n"
        + _("An installed Kugiri has them all in its folder “licences”.")
    )
    box.setEscapeButton(box.addButton(_("Close"), QMessageBox.ButtonRole.AcceptRole))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Kugiri")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
