"""Which reader takes which file. A reader imports its library only when it is called."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import NamedTuple

from kugiri.corpus.documents import Documents
from kugiri.formats.bioscope import read_bioscope
from kugiri.formats.conll import read_conll
from kugiri.formats.conllu import read_conllu
from kugiri.formats.delimited import read_delimited
from kugiri.formats.docx import read_docx
from kugiri.formats.eaf import read_eaf
from kugiri.formats.html import read_html
from kugiri.formats.json_records import read_json, read_json_lines
from kugiri.formats.kytea import read_kytea, read_kytea_partial
from kugiri.formats.open_file import OpenFile
from kugiri.formats.pdf import read_pdf
from kugiri.formats.segmented import read_segmented
from kugiri.formats.spreadsheet import read_spreadsheet
from kugiri.formats.starsem import read_starsem
from kugiri.formats.subtitles import read_srt, read_vtt
from kugiri.formats.tagged import read_tagged
from kugiri.formats.text import read_text
from kugiri.formats.tmx import read_tmx
from kugiri.formats.xml import read_xml


class Reader(NamedTuple):
    read: Callable[[OpenFile], Documents]
    extensions: tuple[str, ...]


READERS = {
    "text": Reader(read_text, (".txt", ".text", ".md")),
    "csv": Reader(read_delimited, (".csv",)),
    "tsv": Reader(read_delimited, (".tsv", ".tab")),
    "jsonl": Reader(read_json_lines, (".jsonl", ".ndjson")),
    "json": Reader(read_json, (".json",)),
    "xlsx": Reader(read_spreadsheet, (".xlsx", ".xlsm", ".xlsb")),
    "xls": Reader(read_spreadsheet, (".xls",)),
    "ods": Reader(read_spreadsheet, (".ods",)),
    "docx": Reader(read_docx, (".docx",)),
    "pdf": Reader(read_pdf, (".pdf",)),
    "html": Reader(read_html, (".html", ".htm", ".xhtml")),
    "xml": Reader(read_xml, (".xml", ".rss", ".atom", ".tei")),
    "srt": Reader(read_srt, (".srt",)),
    "vtt": Reader(read_vtt, (".vtt",)),
    "eaf": Reader(read_eaf, (".eaf",)),
    "tmx": Reader(read_tmx, (".tmx",)),
    "segmented": Reader(read_segmented, (".seg",)),
    "tagged": Reader(read_tagged, (".tagged", ".pos")),
    "kytea": Reader(read_kytea, (".full", ".kytea")),
    "kytea-partial": Reader(read_kytea_partial, (".part",)),
    "conllu": Reader(read_conllu, (".conllu",)),
    "conll": Reader(read_conll, (".conll", ".iob", ".iob2", ".bio")),
    "starsem": Reader(read_starsem, (".starsem",)),
    "bioscope": Reader(read_bioscope, (".bioscope",)),
}
WORD_FORMATS = ("segmented", "tagged", "conllu", "conll", "kytea", "kytea-partial", "eaf", "starsem", "bioscope")
"""The formats that mark words."""

_FORMAT_OF = {extension: name for name, reader in READERS.items() for extension in reader.extensions}
EXTENSIONS = (*_FORMAT_OF, ".gz", ".zip")
_FOREIGN = (".doc", ".rtf", ".odt", ".ppt", ".pptx", ".epub", ".pages", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz")


def format_of(path: str) -> str:
    """Return the format that a path's extension names, or nothing. A file without an extension is text."""
    extension = _extension(path)
    return _FORMAT_OF.get(extension, "") if extension.strip(".0123456789") else "text"


def is_foreign(path: str) -> bool:
    """Tell whether the extension names a format that holds text but has no reader."""
    return _extension(path) in _FOREIGN


def _extension(path: str) -> str:
    return PureWindowsPath(path.lower().removesuffix(".gz").replace(".zip!", "/")).suffix  # either slash parts it
