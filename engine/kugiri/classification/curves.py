"""Lines on two numeric axes: learners' curves, and reliability."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Floats
from kugiri.figures.axes import LINE, SMALL, Axis, Frame
from kugiri.figures.canvas import Canvas, Figure, Targets, elided
from kugiri.table import Table

_WIDEST_NAME = 190
_NAME_HEIGHT = SMALL + 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Figure):
    """Items number the points, one line after another."""

    title: str
    lines: Sequence[Floats]
    """Each has a row of x and y for every point."""
    level: Axis
    upright: Axis
    details: Callable[[int], str]
    data: Callable[[], Table]
    names: Sequence[str] = ()
    """Written at the right, in the order of the lines' ends, so that no hue has to be told from another."""
    strong: int | None = None
    """A line to bring out."""
    sizes: Floats | None = None
    """Up to 1, for each point. Without them only the lines' ends are marked."""
    ideal: Floats | None = None
    """A dashed line to compare with."""

    def describe(self, item: int) -> str:
        return self.details(item)

    def table(self) -> Table:
        return self.data()

    def line_of(self, item: int) -> int:
        return int(np.cumsum([len(line) for line in self.lines]).searchsorted(item, "right"))

    def draw(self, canvas: Canvas) -> Targets:
        names = [elided(canvas, name, min(_WIDEST_NAME, canvas.width / 3), SMALL) for name in self.names]
        room = max((canvas.text_width(name, SMALL, bold=True) + 16 for name in names), default=0)
        frame = Frame.fitted(canvas, self.upright, 0, 2 * LINE + 4)
        frame = Frame(frame.box._replace(right=frame.box.right - room), self.upright)
        frame.draw(canvas)
        frame.draw_level(canvas, self.level)

        def placed(points: Floats) -> Floats:
            across = frame.box.left + self.level.fractions(points[:, 0]) * frame.box.width
            return np.column_stack([across, np.clip(frame.heights(points[:, 1]), frame.box.top, frame.box.bottom)])

        if self.ideal is not None:
            canvas.path(placed(self.ideal), canvas.inks.faint, dashed=True)
        spots = [placed(line) for line in self.lines]
        for line in sorted(range(len(spots)), key=lambda line: line == self.strong):
            ink, opacity = self._ink(canvas, line), 1 if self.strong in (None, line) else 0.55
            if len(spots[line]) > 1:
                canvas.path(spots[line], ink, 2.6 if line == self.strong else 1.5, opacity)
            canvas.dots(spots[line][-1:], 2.5, ink, opacity)
        if names:
            self._draw_names(canvas, names, np.array([line[-1] for line in spots]), frame.box.right + 14)
        every = np.vstack(spots)
        for item, size in enumerate([] if self.sizes is None else self.sizes.tolist()):
            canvas.dots(every[item : item + 1], 2.5 + 5 * size, canvas.inks.hue(self.line_of(item)))
        return Targets.around(np.arange(len(every)), every, 7)

    def _ink(self, canvas: Canvas, line: int) -> str:
        return canvas.inks.text if line == self.strong else canvas.inks.hue(line)

    def _draw_names(self, canvas: Canvas, names: Sequence[str], ends: Floats, left: float) -> None:
        order = np.argsort(ends[:, 1], kind="stable")
        steps = np.arange(len(order)) * min(_NAME_HEIGHT, (canvas.height - LINE) / len(order))
        heights = np.minimum(np.maximum.accumulate(ends[order, 1] - steps), canvas.height - 8 - steps[-1]) + steps
        for line, y in zip(order.tolist(), heights.tolist(), strict=True):
            ink, strong = self._ink(canvas, line), line == self.strong
            leader = np.array([ends[line], [left - 16, ends[line, 1]], [left - 3, y]])
            canvas.path(leader, ink, opacity=0.8 if strong else 0.3, dashed=True)
            canvas.dots(np.array([[left, y]]), 3, ink)
            canvas.text(left + 7, y, names[line], canvas.inks.text, SMALL, bold=strong)
