"""Which of the things that PyInstaller finds are shipped."""

import re
import sys
from importlib import metadata
from pathlib import Path, PurePath

from layout import PROJECT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_QT_MODULES = "Core DBus Gui OpenGL OpenGLWidgets Svg Test WaylandClient Widgets WlShellIntegration XcbQpa".split()  # noqa: SIM905
"""All are under the LGPL. Some of the others are under the GPL alone."""
_QT_MODULE = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(?:\.|$)")
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.|iconengines/|imageformats/(lib)?qsvg"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdg|wayland-(shell-integration/libxdg|decoration)"
)
_CARRIED = re.compile(r"lib(bz2|crypto|ffi|lzma|sqlite3|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so")
"""Linux libraries that a desktop may lack. It brings the rest, which must match its fonts, drivers and settings."""
_UNUSED = [
    "curses",
    "dbm",
    "readline",
    "ssl",
    "tkinter",
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "PySide6.QtNetwork",
    "PySide6.QtUiTools",
    "pyqtgraph.examples",
    "pyqtgraph.opengl",
]


def excluded_modules() -> list[str]:
    """Return what is unused, and all that is installed beside Kugiri's requirements, such as the tests' peers."""
    required = _required(PROJECT["dependencies"], {"kugiri"})
    owners = metadata.packages_distributions()
    others = [name for name, among in owners.items() if required.isdisjoint(map(canonicalize_name, among))]
    return _UNUSED + [name for name in others if name.isidentifier() and name not in sys.stdlib_module_names]


def is_shipped(name: str, source: str, kind: str) -> bool:
    """Judge an entry of PyInstaller's lists of binaries and data. A link's source is its target in the bundle."""
    path = PurePath(source if kind == "SYMLINK" and "/" not in name else name).as_posix()
    if path.startswith("PySide6/"):
        if "/plugins/" in path:
            return bool(_QT_PLUGINS.search(path))
        if "/translations/" in path:
            return "/qtbase_" in path
        module = _QT_MODULE.search(path)
        return module[1] in _QT_MODULES if module else "opengl32sw" not in path
    return not is_from_system(source, kind) or bool(_CARRIED.match(path))


def is_from_system(source: str, kind: str) -> bool:
    in_system = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib")) and kind == "BINARY"
    return in_system and "python" not in Path(source).name


def _required(requirements: list[str], found: set[str]) -> set[str]:
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        if name not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found.add(name)
            _required(metadata.requires(name) or [], found)
    return found
