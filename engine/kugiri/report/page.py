"""Exhibits as one HTML page that needs no other file, runs no script and fetches nothing."""

from collections.abc import Iterator, Sequence
from html import escape

from lxml import etree

from kugiri.messages import _, ngettext
from kugiri.report.exhibit import Exhibit
from kugiri.table import Cell, written_cells

_OPEN_ROWS = 30
_SVG = "{http://www.w3.org/2000/svg}"
_ELEMENTS = {_SVG + name for name in ("svg", "title", "g", "rect", "circle", "polyline", "text")}
_ATTRIBUTES = {
    *("x", "y", "cx", "cy", "r", "width", "height", "viewBox", "points", "transform", "role", "text-anchor"),
    *("font-family", "font-size", "font-weight", "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity"),
    *("stroke-dasharray", "stroke-linejoin", "stroke-linecap"),
}
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2229; background: #fff; max-width: 78em; margin: 2em auto;
  padding: 0 1.5em }
h1 { font-size: 1.8em; margin-bottom: .2em }
h2 { font-size: 1.2em; margin: 2.2em 0 .5em; padding-top: 1em; border-top: 1px solid #d3d7de; break-after: avoid }
a, summary { color: #2b5fa8; text-decoration: none; cursor: pointer }
svg { display: block; max-width: 100%; height: auto; break-inside: avoid }
table { border-collapse: collapse; font-size: .9em; margin: .5em 0 }
th { color: #646c78; font-weight: 500; border-bottom: 1px solid #646c78; white-space: nowrap }
th, td { padding: .2em .7em; text-align: left; vertical-align: top }
td, dd, p { white-space: pre-wrap; unicode-bidi: plaintext }
td { white-space: pre }
td.long { white-space: pre-wrap; min-width: 16em; max-width: 32em }
tbody tr:nth-child(even) { background: #f5f6f8 }
.number { text-align: right; font-variant-numeric: tabular-nums }
.rows { overflow-x: auto }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1em; font-size: .82em; color: #646c78 }
dt { font-weight: 600 }
dd { margin: 0; overflow-wrap: anywhere }
.faint { color: #646c78 }
"""


def html_page(title: str, made_with: str, exhibits: Sequence[Exhibit]) -> str:
    contents = [f'<li><a href="#e{number}">{escape(each.title)}</a>' for number, each in enumerate(exhibits, 1)]
    lines = [
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
        f'<h1>{escape(title)}</h1><p class="faint">{escape(made_with)}</p>',
        *["<ol>", *contents, "</ol>"] * (len(exhibits) > 1),
        *(line for number, exhibit in enumerate(exhibits, 1) for line in _section(number, exhibit)),
        "</body></html>\n",
    ]
    return "\n".join(lines)


def _section(number: int, exhibit: Exhibit) -> Iterator[str]:
    yield f'<section id="e{number}"><h2>{number}. {escape(exhibit.title)}</h2>'
    if exhibit.note:
        yield f"<p>{escape(exhibit.note)}</p>"
    rows, shown = exhibit.rows, 0 if exhibit.drawing else _OPEN_ROWS
    yield _inert(exhibit.drawing) if exhibit.drawing else _table(exhibit.header, rows[:shown])
    if more := len(rows[shown:]):
        summary = ngettext("{count:,} more row", "{count:,} more rows", more) if shown else _("The numbers behind it")
        yield f"<details><summary>{escape(summary.format(count=more))}</summary>"
        yield f"{_table(exhibit.header, rows[shown:])}</details>"
    kept = _("the first {kept:,} of {count:,}").format(kept=len(rows), count=exhibit.row_count)
    basis = {
        **exhibit.basis,
        **({_("Rows kept"): kept} if exhibit.row_count > len(rows) else {}),
        _("Made"): exhibit.made,
    }
    yield (
        "<dl>" + "".join(f"<dt>{escape(name)}<dd>{escape(value)}" for name, value in basis.items()) + "</dl></section>"
    )


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    columns = list(zip(*rows, strict=False))
    kinds = [_kind(column) for column in columns] + [""] * len(header)
    heads = "".join(f"<th{kind}>{escape(title)}" for kind, title in zip(kinds, header, strict=False))
    body = "\n".join(
        "<tr>" + "".join(f"<td{kind}>{escape(cell)}" for kind, cell in zip(kinds, row, strict=False))
        for row in zip(*map(written_cells, columns), strict=True)
    )
    return f'<div class="rows"><table><thead><tr>{heads}</thead><tbody>\n{body}</tbody></table></div>'


def _kind(column: Sequence[Cell]) -> str:
    longest = max((len(cell) for cell in column if isinstance(cell, str)), default=None)
    return ' class="number"' if longest is None else ' class="long"' * (longest > 30)


def _inert(drawing: str) -> str:
    """Keep only what Kugiri's figures are made of: a saved drawing may come with somebody else's project."""
    parser = etree.XMLParser(resolve_entities=False, recover=True, strip_cdata=True, huge_tree=True)
    root = etree.fromstring(drawing.encode(errors="replace"), parser)
    if root is None or root.tag != _SVG + "svg":
        return ""
    for element in list(root.iter()):
        if element.tag not in _ELEMENTS:
            element.getparent().remove(element)
        else:
            for name in set(element.attrib) - _ATTRIBUTES:
                del element.attrib[name]
    return etree.tostring(root, encoding="unicode")
