"""The text that a browser shows of a page."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING

from kugiri.corpus.documents import Documents
from kugiri.formats.open_file import OpenFile
from kugiri.formats.outline import Paragraph, outlined
from kugiri.formats.spacing import collapsed
from kugiri.monitor import Monitor

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_UNSEEN = re.compile("head|title|script|style|template|noscript|noframes|iframe|svg|rt|rp|select")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|center|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form|"
    "h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary|table|td|textarea|th|tr|ul"
)
_HEADING = re.compile("h[1-6]")


@dataclass(frozen=True, eq=False)
class _Block:
    level: int = 0
    preformatted: bool = False


def read_html(file: OpenFile) -> Documents:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(file.text())
    title = page.css_first("head > title")
    metadata = {"title": collapsed(title.text())} if title else {}
    return outlined(list(_paragraphs(page.body, file.monitor)), file, metadata)


def html_text(markup: str, monitor: Monitor) -> str:
    """Return the text of a piece of HTML, with a line for each paragraph."""
    from selectolax.lexbor import LexborHTMLParser

    return "\n".join(paragraph.text for paragraph in _paragraphs(LexborHTMLParser(markup).body, monitor))


def _paragraphs(body: "LexborNode | None", monitor: Monitor) -> Iterator[Paragraph]:
    for block, pieces in itertools.groupby(_pieces(body), key=itemgetter(0)):
        monitor.check()
        text = "".join(piece for _block, piece in pieces)
        if text.strip():
            yield Paragraph(text.strip("\n") if block.preformatted else collapsed(text), block.level)


def _pieces(body: "LexborNode | None") -> Iterator[tuple[_Block, str]]:
    """Yield each piece of text with its block. A stack serves, as unclosed tags nest deeper than calls may."""
    stack = [(body, _Block())] if body else []
    while stack:
        node, block = stack.pop()
        tag = node.tag or ""
        if node.is_text_node:
            yield block, node.text_content or ""
        elif tag == "br" and (block.level or block.preformatted):
            yield block, "\n"
        elif not _is_unseen(node):
            if _BLOCK.fullmatch(tag):
                level = int(tag[1]) if _HEADING.fullmatch(tag) else block.level
                block = _Block(level, block.preformatted or tag == "pre")
                yield block, ""  # even an empty block parts its neighbours
            stack += [(child, block) for child in node.iter(include_text=True)][::-1]


def _is_unseen(node: "LexborNode") -> bool:
    if not node.is_element_node or _UNSEEN.fullmatch(node.tag or ""):
        return True
    hidden = "hidden" in node.attributes or _HIDING_STYLE.search(node.attributes.get("style") or "")
    return bool(hidden) and node.tag != "body"  # scripts unhide a page once it has loaded
