"""Where a build reads and writes."""

import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
RESOURCES = ROOT / "resources" / "kugiri_resources"
BUILD, DIST = ROOT / "build", ROOT / "dist"
SHIPPED = BUILD / "shipped"
"""What is made for the bundle before it is frozen, laid out as it is there."""
FROZEN = BUILD / "frozen"
ICON = BUILD / "kugiri.png"

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = PROJECT["version"]
