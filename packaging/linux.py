"""Packs the frozen folder as a Debian package and as a portable archive."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from layout import BUILD, DIST, FROZEN, PACKAGING, PROJECT, RESOURCES, VERSION
from licences import debian_package

_FONTS = ["fonts-dejavu-core", "fonts-noto-cjk", "fonts-tlwg-loma-otf | fonts-noto-core"]
_XZ_LEVEL = os.environ.get("XZ_LEVEL", "6")
_CONTROL = """Package: kugiri
Version: {version}
Architecture: {architecture}
Maintainer: The Kugiri project
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: fonts-noto-color-emoji, xdg-utils
Suggests: fonts-noto-core
Section: science
Priority: optional
Description: {description}
 Browse every repeated phrase of a corpus, have its words and word classes
 learned from the text itself, and correct them while it learns from you.
"""


def strip(folder: Path) -> None:
    """Drop the symbols of LLVM and Python. The other wheels' libraries have been patched, and would not survive it."""
    patterns = "libllvmlite.so", "libpython*.so*", "lib-dynload/*.so"
    files = [file for pattern in patterns for file in folder.rglob(pattern) if not file.is_symlink()]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def pack() -> list[Path]:
    os.umask(0o022)
    root = BUILD / "debian"
    shutil.rmtree(root, ignore_errors=True)
    folder = shutil.copytree(FROZEN / "kugiri", root / "opt" / "kugiri", symlinks=True)
    for name in "manual", "licences", "sample":
        (folder / name).symlink_to(f"_internal/kugiri_resources/{name}")
        _place(root, f"usr/share/doc/kugiri/{name}").symlink_to(f"/opt/kugiri/{name}")
    shutil.copy(PACKAGING / "add-to-menu", folder)
    shutil.copy(PACKAGING / "kugiri.desktop", folder / "_internal")
    shutil.copy(PACKAGING / "kugiri.desktop", _place(root, "usr/share/applications/kugiri.desktop"))
    shutil.copy(RESOURCES / "icons" / "kugiri.svg", _place(root, "usr/share/icons/hicolor/scalable/apps/kugiri.svg"))
    shutil.copy(folder / "licences" / "index.txt", root / "usr/share/doc/kugiri/copyright")
    _place(root, "usr/bin/kugiri").symlink_to("/opt/kugiri/kugiri")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)

    archive = DIST / f"kugiri-{VERSION}-linux-{platform.machine()}.tar.xz"
    options = f"--use-compress-program=xz -T0 -{_XZ_LEVEL}", "--owner=0", "--group=0", "--sort=name"
    subprocess.run(["tar", *options, "-cf", archive, "-C", folder.parent, folder.name], check=True)

    (folder / "add-to-menu").unlink()
    files = [file for file in root.rglob("*") if file.is_file() and not file.is_symlink()]
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kibibytes=sum(file.stat().st_size for file in files) // 1024,
        depends=", ".join([*_needed_packages(files), *_FONTS]),
        description=PROJECT["description"],
    )
    _place(root, "DEBIAN/control").write_text(control, "utf-8")
    package = DIST / f"kugiri_{VERSION}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}", "--build", root, package], check=True)
    return [package, archive]


def _place(root: Path, name: str) -> Path:
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    return root / name


def _needed_packages(files: list[Path]) -> list[str]:
    """Return the packages of all the libraries that the bundle links and lacks. PyInstaller would only warn of one."""
    headers = subprocess.check_output(["objdump", "-p", *(file for file in files if ".so" in file.suffixes)], text=True)
    lacking = set(re.findall(r"NEEDED +(\S+)", headers)) - {file.name for file in files}
    installed = dict(re.findall(r"(\S+) \(.*\) => (\S+)", subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)))
    if unknown := lacking - set(installed):
        raise SystemExit(f"The bundle needs libraries that are not installed here: {', '.join(sorted(unknown))}.")
    glibc = max(re.findall(r"GLIBC_2\.(\d+)", headers), key=int)
    return [f"libc6 (>= 2.{glibc})", *sorted({debian_package(installed[name]) for name in lacking} - {"libc6"})]
