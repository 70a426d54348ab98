"""XML: a table where it lists records, as feeds and database exports do, and running text otherwise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kugiri.corpus.documents import Documents
from kugiri.formats.header import folded
from kugiri.formats.html import html_text
from kugiri.formats.open_file import OpenFile
from kugiri.formats.outline import Paragraph, outlined
from kugiri.formats.spacing import collapsed
from kugiri.formats.tabular import read_mappings
from kugiri.formats.xml_tree import Element, local_name, parse_xml
from kugiri.messages import _

_FEEDS = {"rss": "item", "RDF": "item", "feed": "entry"}
_FEED_BODIES = ("encoded", "content", "description", "summary")
_PROSE_ROOTS = ("TEI", "TEI.2", "teiCorpus", "html")
_UNREAD = ("teiHeader", "rt", "rp", "script", "style")
_PARAGRAPHS = ("p", "l", "s", "u", "head", "para", "sentence")
_BREAKS = ("lb", "br")
_HEADINGS = {"head": 1, "h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_RECORD_SHARE = 0.8


def read_xml(file: OpenFile) -> Documents:
    root = parse_xml(file)
    if root.tag in _FEEDS and (items := list(root.iter(_FEEDS[root.tag]))):
        return read_mappings([_article(_fields(item), file) for item in items], file)
    if records := _records(root, file):
        file.note(_("Each <{name}> element of {file} was read as a row."), name=records[0].tag)
        return read_mappings(list(map(_fields, records)), file)
    return outlined(list(_paragraphs(root)), file)


def _records(root: Element, file: OpenFile) -> Sequence[Element]:
    """Return the outermost elements that repeat, if they hold most of the text and each has several fields."""
    if root.tag in _PROSE_ROOTS:
        return []
    level, needed = [root], _RECORD_SHARE * _length(root)
    while level:
        file.monitor.check()
        by_tag = defaultdict(list)
        for child in (child for parent in level if not _has_text(parent) for child in parent):
            by_tag[child.tag].append(child)
        level = next((same for same in by_tag.values() if sum(map(_length, same)) >= needed), [])
        if len(level) > 1:
            names = {folded(name) for record in level[:100] for name in _fields(record)}
            return level if len(names) > 1 or folded(file.settings.text) in names else []
    return []


def _fields(record: Element) -> dict[str, str]:
    """Return a record's attributes and the text of its children. Children of one name share a cell, a line each."""
    fields = defaultdict(list, {local_name(name): [value] for name, value in record.attrib.items()})
    for child in [record] if _has_text(record) else record:
        lines = [paragraph.text for paragraph in _paragraphs(child)] if len(child) else [(child.text or "").strip()]
        fields[child.get("name", "field") if child.tag == "field" else child.tag] += lines
    return {name: "\n".join(lines) for name, lines in fields.items()}


def _article(fields: dict[str, str], file: OpenFile) -> dict[str, str]:
    """Add the text of a feed's item: its title, and its fullest body without the HTML."""
    bodies = [body for name in _FEED_BODIES if (body := fields.pop(name, ""))]
    body = html_text(bodies[0], file.monitor) if bodies else ""
    return fields | {"text": f"{fields.get('title', '')}\n{body}".strip("\n")}


def _paragraphs(element: Element, sections: int = 0) -> Iterator[Paragraph]:
    """Yield a paragraph for each outermost element that has text of its own."""
    if element.tag in _UNREAD:
        return
    if _has_text(element) or (element.tag in _PARAGRAPHS and element.find("title") is None):
        level = max(1, sections) if element.tag == "head" else _HEADINGS.get(element.tag, 0)
        if text := collapsed("".join(_text(element))):
            yield Paragraph(text, level)
    else:
        for child in element:
            yield from _paragraphs(child, sections + element.tag.startswith("div"))


def _text(element: Element) -> Iterator[str]:
    yield "\n" if element.tag in _BREAKS else element.text or ""
    for child in element:
        if child.tag not in _UNREAD:
            yield from _text(child)
        yield child.tail or ""


def _has_text(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(child.tail for child in element)))


def _length(element: Element) -> int:
    """Return how many characters an element's text and attributes have."""
    attributes = sum(len(value) for inner in element.iter() for value in inner.values())
    return attributes + sum(len(text.strip()) for text in element.itertext())
