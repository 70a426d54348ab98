"""Files that ship with Kugiri."""

from pathlib import Path

_FOLDER = Path(__file__).parent

ICONS = _FOLDER / "icons"
SAMPLE = _FOLDER / "sample" / "survey.csv"
TRANSLATIONS = _FOLDER / "translations"
