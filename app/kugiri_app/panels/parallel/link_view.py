"""Draws the links of one pair."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from kugiri_app.state import State
from kugiri_app.widgets.figure_view import FigureView

if TYPE_CHECKING:
    from kugiri.parallel.diagram import LinkDiagram


class LinkView(FigureView):
    """A word that is pointed at stands out, with its links."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "links")
        self.setMinimumHeight(140)
        self.chosen.connect(self._mark)

    def show_links(self, source: Sequence[str], target: Sequence[str], links: Sequence[tuple[int, int, float]]) -> None:
        from kugiri.parallel.diagram import LinkDiagram

        self.show_figure(LinkDiagram(source, target, links))

    def _mark(self, item: int) -> None:
        self.sheet.figure = replace(cast("LinkDiagram", self.figure), marked=frozenset([item]))
