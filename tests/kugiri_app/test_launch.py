import subprocess
import sys

import pytest

from kugiri.errors import InputError
from kugiri.formats.settings import ReadSettings
from kugiri_app.launch import launch

# Runs `kugiri open`, raises in a slot once the documents are shown, and reports what the window did.
PROGRAM = """
import pathlib, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from kugiri_app import kernels, launch, preferences
from kugiri_app.cli.main import main

class Watched(launch.Window):
    def show(self):
        super().show()
        print(sorted({"numba", "pyqtgraph"} & set(sys.modules)))
        self.panels[0].table.filled.connect(self.fail)

    def fail(self):
        print(self.panels[0].table.table["text"])
        QTimer.singleShot(0, self.report)
        raise ZeroDivisionError

    def report(self):
        box = self.findChild(QMessageBox)
        print("ZeroDivisionError" in box.detailedText())
        box.close()
        self.close()

launch.Window, launch.Preferences = Watched, lambda: preferences.Preferences(pathlib.Path(sys.argv[1] + ".ini"))
kernels.Kernels.start = lambda self: None
sys.exit(main(["open", sys.argv[1], "--where", "group=b"]))
"""


def test_the_command_opens_a_light_window_that_reports_faults(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("group,text\na,the sea is blue\nb,the sky is blue\n")
    result = subprocess.run([sys.executable, "-c", PROGRAM, table], capture_output=True, text=True, timeout=180)
    assert (result.returncode, result.stdout) == (0, "[]\n['the sky is blue']\nTrue\n"), result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux may lack a screen.")
def test_no_screen_is_one_sentence(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match="no screen"):
        launch([], ReadSettings(), {})
