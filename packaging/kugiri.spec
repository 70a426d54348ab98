# The one PyInstaller recipe for Linux, Windows and macOS. build.py prepares what it needs, and runs it.

import sys

sys.path.insert(0, SPECPATH)

from contents import excluded_modules, is_shipped
from layout import ICON, RESOURCES, ROOT, SHIPPED, VERSION
from licences import collect_licences
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

# Some modules are only ever imported by name, so all are listed.
own_modules = [
    ".".join(source.relative_to(ROOT / folder).with_suffix("").parts).removesuffix(".__init__")
    for folder in ("engine", "app")
    for source in sorted((ROOT / folder).rglob("*.py"))
    if source.stem != "__main__"
]
found = Analysis(
    [ROOT / "app" / "kugiri_app" / "__main__.py"],
    pathex=[str(ROOT / folder) for folder in ("engine", "app", "resources")],
    hiddenimports=own_modules + collect_submodules("openTSNE"),  # Its compiled modules import one another.
    excludes=excluded_modules(),
    datas=copy_metadata("kugiri"),
    # A kernel is found by a hash of its sources, and the self-test reads them for their imports.
    # python-docx reaches its templates through its folder of parts, which must therefore exist.
    module_collection_mode=dict.fromkeys(["kugiri", "kugiri_app", "docx.parts"], "pyz+py"),
)
# The record of an editable installation names the folder that it was built in.
own_records = ("direct_url.json", "RECORD")
files = [entry for entry in found.binaries + found.datas if is_shipped(*entry) and not entry[0].endswith(own_records)]
collect_licences(files + found.pure + found.scripts, SHIPPED / "kugiri_resources" / "licences")
files += Tree(str(RESOURCES), "kugiri_resources", excludes=["__pycache__", "*.py", "*.po"]) + Tree(str(SHIPPED))

modules = PYZ(found.pure)


def program(name, console):
    options = [("X utf8", None, "OPTION")]  # File names stay readable under a locale that is not UTF-8.
    icon = None if sys.platform == "linux" else str(ICON)
    return EXE(modules, found.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon)


# Windows and macOS tell a command from a windowed program.
windowed = [] if sys.platform == "linux" else [program("kugiri-window", console=False)]
folder = COLLECT(*windowed, program("kugiri", console=True), files, name="kugiri")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Kugiri.app",
        icon=str(ICON),
        version=VERSION,
        bundle_identifier="app.kugiri.Kugiri",
        info_plist={"CFBundleExecutable": "kugiri-window", "LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
