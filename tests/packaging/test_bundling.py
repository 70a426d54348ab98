import importlib
import re
from pathlib import Path
from urllib.parse import unquote

import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return importlib.import_module


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("GPL-2+", True),
        ("MIT AND AGPL-3.0-only", True),
        ("(MIT OR Apache-2.0) AND GPL-2.0-only", True),
        ("GNU General Public License v2 or later (GPLv2+)", True),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("MIT AND (GPL-2.0-only OR BSD-3-Clause)", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_the_gpl_is_refused_where_there_is_no_choice(script, licence, refused):
    assert script("licences").is_gpl(licence) == refused


def test_a_gpl_library_inside_a_wheel_stops_the_build(script, tmp_path):
    with pytest.raises(SystemExit, match="libfftw3"):
        script("licences").collect_licences([("wheel.libs/libfftw3-0a.so.3", str(tmp_path), "BINARY")], tmp_path)


@pytest.mark.parametrize(
    ("name", "shipped"),
    [
        ("PySide6/Qt/translations/qtbase_ja.qm", True),
        ("PySide6/Qt/lib/libQt6Widgets.so.6", True),
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", False),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt6Charts.dll", False),
        ("PySide6/Qt/lib/QtCore.framework/Versions/A/QtCore", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
    ],
)
def test_which_parts_of_qt_ship(script, name, shipped):
    assert script("contents").is_shipped(name, f"/wheel/{name}", "BINARY") == shipped


def test_the_tests_own_libraries_are_left_out(script):
    excluded = script("contents").excluded_modules()
    assert {"pytest", "gensim"} <= set(excluded)
    assert not {"kugiri", "numba", "llvmlite", "docx", "scipy"} & set(excluded)


def test_every_link_of_the_manual_leads_to_a_file_that_ships(script, tmp_path):
    script("manual").build_manual(tmp_path)
    pages = list(tmp_path.rglob("*.html"))
    assert tmp_path / "index.html" in pages and "<table>" in (tmp_path / "docs" / "commands.html").read_text("utf-8")
    for page in pages:
        for link in re.findall(r'(?:href|src)="([^":#]+)[#"]', page.read_text("utf-8")):
            assert (page.parent / unquote(link)).is_file(), f"{page.name} links to {link}"
