"""Bytes to text: one detection and a strict decode."""

import io
from typing import TextIO

from kugiri.errors import InputError

MIN_CONFIDENCE = 0.03
_EVIDENCE_BYTES = 1 << 19
_STRIDE = 1 << 16
_MIN_UNMARKED_WIDE_BYTES = 512
"""In fewer bytes than this, noise and NULs pass for UTF-16 without a byte order mark."""


def detect_encoding(data: bytes, name: str) -> str:
    import chardet

    start = _first_telling_byte(data)
    evidence = data[start : start + _EVIDENCE_BYTES + 1]  # the byte too many tells chardet that the file goes on
    found = chardet.detect(
        evidence,
        max_bytes=_EVIDENCE_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["shift_jis_2004"],  # it turns the backslashes of a Windows file into yen signs
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    encoding = found["encoding"]
    # chardet names nothing for ASCII with control characters, and cp1252 for the rest of ASCII.
    if encoding is None or (encoding == "cp1252" and evidence.isascii()):
        return "utf-8"
    if encoding.endswith(("-le", "-be")) and len(data) < _MIN_UNMARKED_WIDE_BYTES:
        raise InputError(
            "The encoding of {file} is unclear. If it is text, set the encoding: it may be {encoding} or utf-8.",
            file=name,
            encoding=encoding,
        )
    if found["confidence"] < MIN_CONFIDENCE:
        raise InputError(
            "The encoding of {file} is unclear. Set the encoding, such as utf-8, cp932, gb18030 or cp1252.", file=name
        )
    return encoding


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
    if stream.read(1) != "\ufeff":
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
