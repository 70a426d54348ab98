"""A virtual screen, with a hand to work it."""

import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtGui import QImage

from kugiri_app.theme import LIGHT

_Found = TypeVar("_Found")
_WIDTH, _HEIGHT = 1366, 768
_PATIENCE_SECONDS = 180


def wait_for(what: str, find: Callable[[], _Found]) -> _Found:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited in vain for {what}.")
        time.sleep(0.03)
    return found


class Screen:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        options = "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{_WIDTH}x{_HEIGHT}x24"
        self._server = subprocess.Popen(["Xvfb", *options, "-fbdir", folder], stdout=subprocess.PIPE, text=True)
        self.display = f":{self._server.stdout.readline().strip()}"

    def close(self) -> None:
        self._server.terminate()
        self._server.wait()

    def focus(self, title: str) -> None:
        """Wait for a window whose title matches, and give it the keys, as a window manager would."""
        found = wait_for(f"a window named {title}", lambda: self._do("search", "--onlyvisible", "--name", title))
        self._do("windowfocus", found.split()[-1])

    def press(self, *keys: str) -> None:
        self._do("key", "--delay", "150", *keys)

    def type(self, text: str) -> None:
        self._do("type", "--delay", "30", text)

    def click(self, x: int, y: int) -> None:
        self._do("mousemove", str(x), str(y), "click", "1")

    def main_button(self) -> tuple[int, int] | None:
        """Return a point on the button that is filled with the accent colour."""
        filled = np.isin(self._pixels()[:, ::8], [int(code[1:], 16) for code in (LIGHT.accent, LIGHT.strong_accent)])
        places = np.argwhere(np.lib.stride_tricks.sliding_window_view(filled, (4, 9)).all(axis=(2, 3)))
        return (8 * int(places[0][1]) + 30, int(places[0][0]) + 10) if len(places) else None

    def settle(self) -> None:
        """Wait until nothing moves but a cursor."""
        wait_for("a still screen", self._is_still)

    def photograph(self, name: str) -> None:
        pixels = self._pixels() | 0xFF000000
        QImage(pixels.data, _WIDTH, _HEIGHT, QImage.Format.Format_RGB32).save(str(self._folder / f"{name}.png"))

    def _is_still(self) -> bool:
        before = self._pixels()
        time.sleep(2)
        return bool((before != self._pixels()).sum() < 50)

    def _pixels(self) -> np.ndarray:
        dump = (self._folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", dump)  # XWD: its own length is first, and the number of colours is 20th
        pixels = np.frombuffer(dump, "<u4", _WIDTH * _HEIGHT, header[0] + 12 * header[19])
        return pixels.reshape(_HEIGHT, _WIDTH) & 0xFFFFFF

    def _do(self, *arguments: str) -> str:
        environment = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout
