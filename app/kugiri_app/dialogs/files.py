"""The system's file dialogs. Kinds of file are given as a label, marked with `N_`, for each extension."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from kugiri.messages import _


def choose_files(parent: QWidget, title: str, extensions: Iterable[str]) -> list[Path]:
    return list(map(Path, QFileDialog.getOpenFileNames(parent, title, "", _readable(extensions))[0]))


def choose_file(parent: QWidget, title: str, extensions: Iterable[str]) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, "", _readable(extensions))[0]
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def choose_target(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """Ask where to save. The dialog adds the extension itself, so that it asks before replacing that very file."""
    extensions = {f"{_(kind)} (*{extension})": extension for extension, kind in kinds.items()}
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(extensions))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(stem)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(extensions[chosen]))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def _readable(extensions: Iterable[str]) -> str:
    patterns = " ".join(f"*{extension}" for extension in extensions)
    return ";;".join([_("Files that Kugiri reads") + f" ({patterns})", _("All files") + " (*)"])
