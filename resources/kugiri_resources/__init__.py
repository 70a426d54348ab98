"""Files that ship with Kugiri."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ICONS = _FOLDER / "icons"
SAMPLE = _FOLDER / "sample" / "survey.csv"
TRANSLATIONS = _FOLDER / "translations"
SELF_TEST = _FOLDER / "self_test"
MANUAL = _FOLDER / "manual" / "index.html"
"""Only an installer has it."""
