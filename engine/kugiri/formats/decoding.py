"""Bytes to text: one detection and a strict decode."""

import io
from typing import TextIO

from kugiri.errors import InputError

MIN_CONFIDENCE = 0.03
_EVIDENCE_BYTES = 1 << 19
_OPENING_BYTES = 1 << 12
_STRIDE = 1 << 12
_ESCAPE = b"\x1b"
"""ISO-2022-JP is ASCII with escapes."""
_MIN_UNMARKED_WIDE_BYTES = 512
"""In fewer bytes than this, noise and NULs pass for UTF-16 without a byte order mark."""


def detect_encoding(data: bytes, name: str) -> str:
    import chardet

    evidence = _evidence(data)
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


def _evidence(data: bytes) -> bytes:
    """Return the bytes to judge by: the opening, where a declaration stands, then what follows any long run of ASCII.

    chardet holds the GIL, so it is not given all of a large file. The byte too many tells it that the file goes on.
    """
    start = _OPENING_BYTES
    for offset in range(0, len(data), _STRIDE):
        if not (block := data[offset : offset + _STRIDE]).isascii() or _ESCAPE in block:
            start = max(start, offset - _STRIDE)
            break
    return (data[:_OPENING_BYTES] + data[start : start + _EVIDENCE_BYTES])[: _EVIDENCE_BYTES + 1]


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
