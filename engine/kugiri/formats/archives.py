"""Unpacks gzip and zip in memory, within the limits."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from kugiri.errors import InputError
from kugiri.formats import limits
from kugiri.formats.decoding import best_guess
from kugiri.formats.finding import Entry, is_litter, natural_order
from kugiri.formats.open_file import password_protected
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP_MAGIC = b"PK"
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_GZIP_BYTES_AT_ONCE = 1 << 18
_ENCRYPTED, _UTF8_NAME = 1, 1 << 11


def gunzipped(data: bytes, name: str, monitor: Monitor) -> bytes:
    """Return the data, unpacked if it is gzip. The `gzip` module would take the GIL back for every 8 kB."""
    if not data.startswith(_GZIP_MAGIC):
        return data
    limits.check_unpacked_size(name, int.from_bytes(data[-4:], "little"))
    unpacked, stream = io.BytesIO(), zlib.decompressobj(_GZIP_WINDOW)
    try:
        for start in range(0, len(data), _GZIP_BYTES_AT_ONCE):
            monitor.check()
            piece = data[start : start + _GZIP_BYTES_AT_ONCE]
            while piece := piece.lstrip(b"\0") if stream.eof else piece:
                if stream.eof:  # gzip files may be joined end to end
                    stream = zlib.decompressobj(_GZIP_WINDOW)
                unpacked.write(stream.decompress(piece))
                limits.check_unpacked_size(name, unpacked.tell())
                piece = stream.unused_data
    except zlib.error:
        raise _damaged(name) from None
    if not stream.eof:
        raise _damaged(name)
    return unpacked.getvalue()


def open_zip(data: bytes, name: str) -> "ZipFile":
    """Open an archive, or an office document, unless it is past the limits."""
    import zipfile

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _damaged(name) from None
    limits.check_unpacked_size(name, sum(member.file_size for member in archive.infolist()))
    return archive


@dataclass
class _Total:
    """What one archive, and those inside it, have held so far."""

    size: int = 0
    members: int = 0


def unpacked_entries(entry: Entry, depth: int = 0, total: _Total | None = None) -> Iterator[Entry]:
    """Yield the entry itself, or the files in it if it is an archive. A bad archive is an entry that fails to load."""
    if not entry.path.lower().endswith(".zip"):
        yield entry
        return
    total = total or _Total()
    try:
        members = _members(entry, depth, total)
    except InputError as error:
        yield replace(entry, load=partial(_fail, error), chosen=True)
        return
    for member in members:
        yield from unpacked_entries(member, depth + 1, total)


def _members(entry: Entry, depth: int, total: _Total) -> list[Entry]:
    if depth == limits.MAX_ARCHIVE_DEPTH:
        raise InputError(
            "{file} lies inside {limit} other archives, deeper than Kugiri reads. Unpack them first.",
            file=entry.name,
            limit=depth,
        )
    archive = open_zip(entry.load(), entry.name)
    total.size += sum(member.file_size for member in archive.infolist())
    total.members += len(archive.infolist())
    limits.check_unpacked_size(entry.name, total.size)
    if total.members > limits.MAX_MEMBERS:
        raise InputError(
            "{file} holds more than {limit} files, the most that Kugiri reads. Unpack it and open its parts.",
            file=entry.name,
            limit=f"{limits.MAX_MEMBERS:,}",
        )
    members = []
    for path, member in sorted(_named_members(archive), key=lambda named: natural_order(named[0])):
        if not path.endswith("/") and not is_litter(path):
            name, origin = f"{entry.name}!{path}", f"{entry.origin}/{path}".lstrip("/")
            members.append(Entry(f"{entry.path}!{path}", name, origin, partial(_extract, archive, member, name)))
    if not members:
        raise InputError("The archive {file} holds no files. Choose another.", file=entry.name)
    return members


def _named_members(archive: "ZipFile") -> list[tuple[str, "ZipInfo"]]:
    """Windows writes names in its own code page and does not say which; `zipfile` takes them for cp437."""
    unmarked = [member for member in archive.infolist() if not member.flag_bits & _UTF8_NAME]
    raw = "\n".join(member.orig_filename for member in unmarked).encode("cp437")
    names = {}
    if not raw.isascii():
        with suppress(ValueError):  # an odd name is no reason to refuse the text
            names = dict(zip(unmarked, raw.decode(best_guess(raw)[0]).split("\n"), strict=True))
    return [(names.get(member, member.filename).replace("\\", "/"), member) for member in archive.infolist()]


def _extract(archive: "ZipFile", member: "ZipInfo", name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise password_protected(name)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # never more than it declared
    except Exception:  # each compression method has errors of its own
        raise _damaged(name) from None


def _fail(error: InputError) -> NoReturn:
    raise error


def _damaged(name: str) -> InputError:
    return InputError(
        "{file} cannot be unpacked: it is damaged, cut short or protected by a password. Get or save a new copy.",
        file=name,
    )
