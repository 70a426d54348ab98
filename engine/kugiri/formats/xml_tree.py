"""Parses XML without fetching anything that it refers to."""

from typing import Any

from kugiri.errors import InputError
from kugiri.formats import limits
from kugiri.formats.open_file import OpenFile

Element = Any
"""An element of lxml, which has no type annotations."""

_CHARACTERS_AT_ONCE = 1 << 16


def parse_xml(file: OpenFile) -> Element:
    """Return the root, with no namespace in any element's tag."""
    from lxml import etree

    parser = etree.XMLPullParser(
        ["start", "end"],
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    text, depth = file.text().lstrip(), 0
    try:
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            file.monitor.check()
            try:
                parser.feed(text[start : start + _CHARACTERS_AT_ONCE].encode())
            finally:  # libxml2 has a limit of its own, whose message would say less
                depth = _visit(parser.read_events(), depth, file)
        return parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            "{file} is not well-formed XML at line {line} ({reason}). Mend it, or read it as HTML or text.",
            file=file.name,
            line=error.lineno,
            reason=error.msg.partition(", line ")[0].strip(),
        ) from None


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def _visit(events: Any, depth: int, file: OpenFile) -> int:
    for event, element in events:
        depth += 1 if event == "start" else -1
        if depth > limits.MAX_NESTING:
            raise limits.too_deep(file.name)
        if event == "end":
            element.tag = local_name(element.tag).rpartition(":")[2]
    return depth
