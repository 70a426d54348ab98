"""Builds this system's installers into dist/. Usage: build.py [STEP...], where the default is every step."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import linux
from layout import BUILD, DIST, FROZEN, ICON, PACKAGING, RESOURCES, SHIPPED, VERSION
from manual import build_manual
from seed import build_seed

_MOST_BYTES = 170_000_000
_APP = FROZEN / "Kugiri.app"


def prepare() -> None:
    shutil.rmtree(SHIPPED, ignore_errors=True)
    build_manual(SHIPPED / "kugiri_resources" / "manual")
    _draw_icon()
    build_seed(SHIPPED / "kugiri" / "seed")


def freeze() -> None:
    places = "--workpath", BUILD / "pyinstaller", "--distpath", FROZEN
    _run_module("PyInstaller", "--noconfirm", "--log-level=WARN", *places, PACKAGING / "kugiri.spec")
    if sys.platform == "linux":
        linux.strip(FROZEN / "kugiri")


def check() -> None:
    """Run the bundle's self-test, with no kernels but its own."""
    program = _APP / "Contents" / "MacOS" / "kugiri" if sys.platform == "darwin" else FROZEN / "kugiri" / "kugiri"
    with tempfile.TemporaryDirectory() as cache:
        subprocess.run([program, "self-test"], env=os.environ | {"KUGIRI_CACHE": cache}, check=True)


def pack() -> None:
    DIST.mkdir(exist_ok=True)
    for file in {"linux": linux.pack, "win32": _pack_for_windows, "darwin": _pack_for_macos}[sys.platform]():
        print(f"{file}: {file.stat().st_size / 1e6:.1f} MB")
        if file.stat().st_size > _MOST_BYTES:
            sys.exit(f"A download is to be at most {_MOST_BYTES // 10**6} MB.")


def _pack_for_windows() -> list[Path]:
    from PIL import Image

    icon, target = ICON.with_suffix(".ico"), DIST / f"kugiri-{VERSION}-setup.exe"
    Image.open(ICON).save(icon)
    names = {"VERSION": VERSION, "FOLDER": FROZEN / "kugiri", "ICON": icon, "TARGET": target}
    defined = [f"-D{name}={value}" for name, value in names.items()]
    subprocess.run(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defined, PACKAGING / "kugiri.nsi"], check=True)
    return [target]


def _pack_for_macos() -> list[Path]:
    target = DIST / f"kugiri-{VERSION}-{os.uname().machine}.dmg"
    with tempfile.TemporaryDirectory() as disk:
        subprocess.run(["ditto", _APP, f"{disk}/{_APP.name}"], check=True)  # It keeps links and signatures.
        Path(disk, "Applications").symlink_to("/Applications")
        options = "-ov", "-volname", "Kugiri", "-fs", "HFS+", "-format", "ULMO"
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", disk, target], check=True)
    return [target]


def _draw_icon() -> None:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(RESOURCES / "icons" / "kugiri.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(ICON)):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def _run_module(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (prepare, freeze, check, pack)}
    for name in sys.argv[1:] or steps:
        print(f"== {name}", flush=True)
        steps[name]()
