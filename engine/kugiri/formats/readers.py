"""Which reader takes which file. A reader imports its library only when it is called."""

from collections.abc import Callable
from typing import NamedTuple

from kugiri.corpus.documents import Documents
from kugiri.formats.conllu import read_conllu
from kugiri.formats.delimited import read_delimited
from kugiri.formats.json_records import read_json, read_json_lines
from kugiri.formats.open_file import OpenFile
from kugiri.formats.segmented import read_segmented
from kugiri.formats.text import read_text


class Reader(NamedTuple):
    read: Callable[[OpenFile], Documents]
    extensions: tuple[str, ...]


READERS = {
    "text": Reader(read_text, (".txt", ".text", ".md")),
    "csv": Reader(read_delimited, (".csv",)),
    "tsv": Reader(read_delimited, (".tsv", ".tab")),
    "jsonl": Reader(read_json_lines, (".jsonl", ".ndjson")),
    "json": Reader(read_json, (".json",)),
    "segmented": Reader(read_segmented, (".seg",)),
    "conllu": Reader(read_conllu, (".conllu",)),
}

_FORMAT_OF = {extension: name for name, reader in READERS.items() for extension in reader.extensions}
EXTENSIONS = (*_FORMAT_OF, ".gz", ".zip")


def format_of(path: str) -> str:
    """Return the format that a path's extension names, or nothing. A file without an extension is text."""
    name = path.lower().removesuffix(".gz").replace("\\", "/").replace("!", "/").rpartition("/")[2]
    _stem, dot, extension = name.rpartition(".")
    return _FORMAT_OF.get(dot + extension, "") if dot and not extension.isdecimal() else "text"
