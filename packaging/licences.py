"""Collects the licence of everything in the bundle, by tracing each file to its owner, and refuses the GPL."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from contents import is_from_system

_COMMON = Path(os.environ.get("COMMON_LICENCES", "/usr/share/common-licenses"))
"""The texts that some owners only name. Qt's wheels, for one, lack the LGPL."""
_NOTICE = re.compile(r"(?i)licen[cs]e|copying|notice|authors|\.spdx$")
_GPL = re.compile(r"(?i)\bA?GPL|GNU (Affero )?General Public")
_GPL_LIBRARY = re.compile(r"(lib)?(readline|history|gdbm|fftw|gsl|glpk|cholmod|umfpack|spqr|poppler|mupdf)[-_.\d]")
"""Those that wheels are known to carry or link under a licence of their own."""


class Component(NamedTuple):
    name: str
    licence: str
    notices: list[Path]


def is_gpl(licence: str) -> bool:
    """Tell whether an expression leaves no choice but the GPL or AGPL. An exception for linking is such a choice."""
    while inner := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(inner[0], " GPL " if is_gpl(inner[1]) else " ")
    return all(
        any(_GPL.search(part) and "exception" not in part.lower() for part in re.split(" AND | and ", choice))
        for choice in re.split(r" (?:OR|or) (?!\s*later)", licence)
    )


def collect_licences(entries: Iterable[tuple[str, str, str]], target: Path) -> None:
    """Write the notices of PyInstaller's entries into a folder, with an index."""
    entries = list(entries)
    components = sorted(_components(entries), key=lambda component: component.name.lower())
    refused = [f"{each.name} ({each.licence})" for each in components if is_gpl(each.licence)]
    refused += [name for name, _source, kind in entries if kind == "BINARY" and _GPL_LIBRARY.match(Path(name).name)]
    if refused:
        sys.exit(f"Kugiri ships nothing under the GPL, but the bundle holds {', '.join(refused)}.")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(_COMMON, target / "common")
    for name, licence, notices in components:
        if not notices and "LGPL" not in licence:
            sys.exit(f"No licence was found for {name}.")
        for notice in notices:
            copy = target / name.replace(" ", "-") / notice.relative_to(os.path.commonpath([n.parent for n in notices]))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(notice, copy)
    heading = "Kugiri ships with these. Their notices are in the folders here, and texts only named are in common.\n\n"
    (target / "index.txt").write_text(heading + "".join(f"{c.name}: {c.licence}\n" for c in components), "utf-8")


def debian_package(file: str) -> str:
    """Return the package that installed a library. dpkg may know it under /lib or under /usr/lib."""
    pattern = "*/" + "/".join(Path(file).resolve().parts[-2:])
    return subprocess.check_output(["dpkg-query", "--search", pattern], text=True).partition(":")[0]


def _components(entries: list[tuple[str, str, str]]) -> Iterable[Component]:
    sources = {os.path.normpath(source) for _name, source, kind in entries if source and kind != "SYMLINK"}
    for distribution in metadata.distributions():
        files = [Path(os.path.normpath(file.locate())) for file in distribution.files or []]
        if distribution.name != "kugiri" and not sources.isdisjoint(map(str, files)):
            notices = [file for file in files if _is_notice(file)]
            yield Component(f"{distribution.name} {distribution.version}", _declared(distribution), notices)
    for package in {debian_package(source) for _name, source, kind in entries if is_from_system(source, kind)}:
        notice = Path("/usr/share/doc", package, "copyright")
        declared = re.search(r"^Files: +\*\n(?:.+\n)*?License: (.+)", notice.read_text("utf-8"), re.MULTILINE)
        yield Component(package, declared[1] if declared else "see its notice", [notice])
    places = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
    yield Component(f"Python {sys.version.split()[0]}", "PSF-2.0", [place for place in places if place.is_file()][:1])


def _is_notice(file: Path) -> bool:
    within = file.as_posix().rpartition("site-packages/")[2]
    return bool(_NOTICE.search(within)) and file.suffix not in (".py", ".pyc", ".pyi") and file.is_file()


def _declared(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classes = [line.rpartition(" :: ")[2] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    named = " OR ".join(name for name in classes if name != "OSI Approved")
    stated = fields.get("License", "").partition("\n")[0]
    if "exception" in stated:  # PyInstaller's, which its classifier leaves out
        return "GPL with an exception for the programs that it freezes"
    return fields.get("License-Expression") or named or stated or "see its notice"
