"""Bytes to text: one detection and a strict decode."""

import codecs
import io
from typing import TextIO

from kugiri.errors import InputError

MIN_CONFIDENCE = 0.02
_EVIDENCE_BYTES = 1 << 19
_STRIDE = 1 << 16


def detect_encoding(data: bytes, name: str) -> str:
    import chardet

    start = _first_telling_byte(data)
    found = chardet.detect(
        data[start : start + _EVIDENCE_BYTES + 1],  # the byte too many tells chardet that the file goes on
        max_bytes=_EVIDENCE_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    # chardet names no encoding for text that is rich in control characters, such as NUL.
    if found["encoding"] is None or (
        data[start : start + _EVIDENCE_BYTES].isascii()
        and "2022" not in found["encoding"]
        and not found["encoding"].startswith("utf")
    ):
        return "utf-8"
    if found["confidence"] < MIN_CONFIDENCE:
        raise InputError(
            "The encoding of {file} is unclear. Set the encoding, such as utf-8, cp932, gb18030 or cp1252.", file=name
        )
    return found["encoding"]


def _first_telling_byte(data: bytes) -> int:
    """Return where to look for evidence: a long opening in ASCII says nothing of the encoding."""
    return next((start for start in range(0, len(data), _STRIDE) if not data[start : start + _STRIDE].isascii()), 0)


def text_stream(data: bytes, encoding: str, name: str) -> TextIO:
    """Return the text without its byte order mark, with LF for every line end. Reading it decodes strictly."""
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
    except (LookupError, ValueError):
        raise InputError(
            "{file} cannot be read as {encoding}, which is no known encoding. Try utf-8, cp932, gb18030 or cp1252.",
            file=name,
            encoding=encoding,
        ) from None
    if stream.read(1) != codecs.BOM_UTF8.decode():
        stream.seek(0)
    return stream


def decode_error(data: bytes, encoding: str, name: str) -> InputError:
    """Return the error that names the first line which is not in `encoding`."""
    line = 1
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        line += with_line_feeds(data[: error.start].decode(encoding, "replace")).count("\n")
    except UnicodeError:
        pass  # the codec gives no place
    return InputError(
        "{file} is not {encoding} text at line {line}. If it is text, set its encoding, "
        "such as utf-8, cp932, gb18030 or cp1252.",
        file=name,
        encoding=encoding,
        line=line,
    )


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
