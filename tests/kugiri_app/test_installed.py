import os

import pytest

from kugiri.corpus.corpus import Corpus
from kugiri.errors import InputError
from kugiri.workspace.workspace import Workspace
from kugiri_app import manual, missing_fonts


def test_a_script_with_no_font_is_named(user, monkeypatch):
    class Metrics(missing_fonts.QFontMetrics):
        def inFontUcs4(self, letter):
            return not 0x0F00 <= letter < 0x1000 and super().inFontUcs4(letter)

    monkeypatch.setattr(missing_fonts, "QFontMetrics", Metrics)
    banner = user.window.banner
    missing_fonts.warn_of_missing_fonts(user.state, banner)
    user.state.open(Workspace(Corpus.from_texts(["海が青い", "ทะเล sea"])))
    user.wait()
    assert not banner.isVisible()
    user.state.open(Workspace(Corpus.from_texts(["海が青い", "བོད་སྐད"])))
    user.wait()
    assert banner.isVisible() and "no font for Tibetan," in banner.message.text()


def test_the_browser_is_given_the_manual_and_none_of_the_bundles_libraries(monkeypatch, tmp_path):
    page, opened = tmp_path / "説明 書.html", []
    monkeypatch.setattr(manual, "MANUAL", page)
    with pytest.raises(InputError, match="docs"):
        manual.open_manual()

    class Desktop:
        def openUrl(url):
            opened.append((url.toLocalFile(), os.environ["LD_LIBRARY_PATH"]))
            return True

    page.touch()
    monkeypatch.setattr(manual, "QDesktopServices", Desktop)
    monkeypatch.setenv("LD_LIBRARY_PATH", "bundle")
    manual.open_manual()
    assert (opened, os.environ["LD_LIBRARY_PATH"]) == ([(page.as_posix(), "")], "bundle")
