"""Tells the corpora of negation by how they begin, since they come as `.txt` and `.xml`."""

import gzip
import zlib
from pathlib import Path

from kugiri.formats import bioscope, starsem

_BYTES = 4096


def negation_format(path: Path) -> str:
    """Return `starsem`, `bioscope` or nothing. Whatever is wrong with the file, reading it will say."""
    if not path.is_file():
        return ""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as stream:
            opening = stream.read(_BYTES)
    except (OSError, EOFError, zlib.error):
        return ""
    text = (
        opening.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("ascii", "replace")
    )  # any encoding will do
    return "starsem" if starsem.OPENING.match(text) else "bioscope" if bioscope.OPENING.match(text) else ""
