"""A figure as SVG."""

import html
import unicodedata
from collections.abc import Callable

import regex

from kugiri.arrays import Floats
from kugiri.figures.canvas import ON_WHITE, TEXT_SIZE, Anchor, Box, Figure

Measure = Callable[[str, float, bool], float]
"""The width of a text at a size, bold or not."""

_NOT_XML = regex.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def as_svg(figure: Figure, measure: Measure | None = None) -> str:
    """Return a figure on white, at its page size. With no font to `measure` by, widths are generous guesses."""
    canvas = _SvgCanvas(*figure.page_size, measure or guessed_width)
    canvas.box(Box(0, 0, canvas.width, canvas.height), canvas.inks.paper)
    figure.draw(canvas)
    width, height = figure.page_size
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            'role="img" font-family="sans-serif" stroke-linejoin="round" stroke-linecap="round">',
            f"<title>{_escaped(figure.title)}</title>",
            *canvas.elements,
            "</svg>\n",
        ]
    )


class _SvgCanvas:
    inks = ON_WHITE

    def __init__(self, width: float, height: float, measure: Measure) -> None:
        self.width, self.height, self._measure = width, height, measure
        self.elements: list[str] = []

    def text_width(self, text: str, size: float = TEXT_SIZE, *, bold: bool = False) -> float:
        return self._measure(text, size, bold)

    def box(self, box: Box, ink: str, opacity: float = 1) -> None:
        self.elements.append(
            f'<rect x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" '
            f'fill="{ink}" fill-opacity="{opacity:.3g}"/>'
        )

    def path(self, points: Floats, ink: str, width: float = 1, opacity: float = 1, *, dashed: bool = False) -> None:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())
        dashes = ' stroke-dasharray="4 4"' * dashed
        self.elements.append(
            f'<polyline points="{corners}" fill="none" stroke="{ink}" stroke-width="{width:.3g}" '
            f'stroke-opacity="{opacity:.3g}"{dashes}/>'
        )

    def dots(self, points: Floats, radius: float, ink: str, opacity: float = 1) -> None:
        circles = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.3g}"/>' for x, y in points.tolist())
        self.elements.append(f'<g fill="{ink}" fill-opacity="{opacity:.3g}">{circles}</g>')

    def text(
        self,
        x: float,
        y: float,
        text: str,
        ink: str,
        size: float = TEXT_SIZE,
        *,
        anchor: Anchor = "start",
        bold: bool = False,
        upwards: bool = False,
    ) -> None:
        style = ' font-weight="bold"' * bold + f' transform="rotate(-90 {x:.1f} {y:.1f})"' * upwards
        self.elements.append(
            f'<text x="{x:.1f}" y="{y + 0.36 * size:.1f}" font-size="{size:.3g}" fill="{ink}" '
            f'text-anchor="{anchor}"{style}>{_escaped(text)}</text>'
        )


def _escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub(" ", text))


def guessed_width(text: str, size: float, bold: bool) -> float:
    def ems(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            return 0
        return 1 if unicodedata.east_asian_width(character) in "WF" else 0.72 if character.isupper() else 0.6

    return sum(map(ems, text)) * size * (1.08 if bold else 1)
