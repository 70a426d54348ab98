"""Scales, their ticks, and the frame and legend around a plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.figures.canvas import TEXT_SIZE, Box, Canvas, elided

SMALL = TEXT_SIZE - 1
LINE = 18
"""The height of a line of text."""

_WIDEST_NAME = 130


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    """The ends; on a logarithmic axis, their logarithms."""
    logarithmic: bool = False

    @classmethod
    def spanning(cls, title: str, values: Array, *, logarithmic: bool = False, from_zero: bool = False) -> Self:
        """Return an axis with a little room beyond the finite values."""
        places = np.log10(values[values > 0]) if logarithmic else values[np.isfinite(values)]
        low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
        low, high = (min(low, 0), max(high, 0)) if from_zero else (low, high)
        room = 0.05 * (high - low) or 0.5
        return cls(title, low if from_zero and not low else low - room, high + room, logarithmic)

    def fractions(self, values: Array) -> Floats:
        places = np.log10(np.maximum(values, 1e-300, dtype=float)) if self.logarithmic else values
        return (places - self.low) / (self.high - self.low)

    def cut(self, start: float, end: float) -> Self:
        """Return the axis between two fractions of this one."""
        return replace(
            self, low=self.low + start * (self.high - self.low), high=self.low + end * (self.high - self.low)
        )

    def ticks(self, most: int) -> Floats:
        """Return round values along the axis."""
        if self.logarithmic and self.high - self.low > 0.7:
            powers = np.arange(math.floor(self.low), math.ceil(self.high) + 1)
            factors = (1, 2, 5) if 3 * (self.high - self.low) <= most else (1,)
            values = np.outer(10.0 ** powers[:: math.ceil((self.high - self.low) / most)], factors).ravel()
        else:
            low, high = (10**self.low, 10**self.high) if self.logarithmic else (self.low, self.high)
            power = 10.0 ** math.floor(math.log10((high - low) / most))
            step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * most >= high - low)
            values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        return values[np.abs(self.fractions(values) - 0.5) <= 0.5 + 1e-9]


@dataclass(frozen=True)
class Frame:
    """The room inside a plot's axes."""

    box: Box
    upright: Axis

    @classmethod
    def fitted(cls, canvas: Canvas, upright: Axis, top: float, below: float) -> Self:
        """Return the frame that leaves `top` pixels above it, `below` under it, and room for the ticks."""
        frame = cls(Box(0, top + 8, canvas.width - 12, max(canvas.height - below, top + 20)), upright)
        widest = max((canvas.text_width(_written(tick), SMALL) for tick in frame._ticks), default=0)
        return cls(frame.box._replace(left=widest + 12 + LINE * bool(upright.title)), upright)

    def heights(self, values: Array) -> Floats:
        return self.box.bottom - self.upright.fractions(values) * self.box.height

    def draw(self, canvas: Canvas) -> None:
        """Draw the upright axis and its rules."""
        box, inks = self.box, canvas.inks
        for tick, y in zip(self._ticks.tolist(), self.heights(self._ticks).tolist(), strict=True):
            canvas.path(np.array([[box.left, y], [box.right, y]]), inks.line, opacity=1 if tick == 0 else 0.45)
            canvas.text(box.left - 6, y, _written(tick), inks.faint, SMALL, anchor="end")
        title = elided(canvas, self.upright.title, canvas.height - 8, SMALL)
        middle = np.clip(box.centre[1], *(0.5 * canvas.height + (np.array([-0.5, 0.5]) * _slack(canvas, title))))
        canvas.text(LINE / 2 + 2, middle, title, inks.faint, SMALL, anchor="middle", upwards=True)

    def draw_level(self, canvas: Canvas, level: Axis) -> None:
        """Draw a numeric axis along the bottom, for which `below` was two lines."""
        box, inks = self.box, canvas.inks
        ticks = level.ticks(max(int(box.width / 60), 3))
        for tick, x in zip(ticks.tolist(), (box.left + level.fractions(ticks) * box.width).tolist(), strict=True):
            canvas.path(np.array([[x, box.top], [x, box.bottom]]), inks.line, opacity=1 if tick == 0 else 0.45)
            middle = min(x, canvas.width - canvas.text_width(_written(tick), SMALL) / 2 - 1)
            canvas.text(middle, box.bottom + LINE / 2 + 2, _written(tick), inks.faint, SMALL, anchor="middle")
        title = elided(canvas, level.title, box.width, SMALL)
        canvas.text(box.centre[0], box.bottom + 1.5 * LINE, title, inks.faint, SMALL, anchor="middle")

    @property
    def _ticks(self) -> Floats:
        return self.upright.ticks(max(int(self.box.height / 30), 3))


def legend_places(canvas: Canvas, names: Sequence[str]) -> list[tuple[float, float, str]]:
    """Return where each name's swatch goes, in lines along the top. Those past a quarter of the height are left out."""
    places, x, y = [], 12.0, LINE / 2 + 4
    for name in names:
        shown = elided(canvas, name, _WIDEST_NAME, SMALL)
        width = canvas.text_width(shown, SMALL) + 26
        if x > 12 and x + width > canvas.width:
            x, y = 12, y + LINE
        if y > max(canvas.height / 4, LINE):
            break
        places.append((x, y, shown))
        x += width
    return places


def legend_height(canvas: Canvas, names: Sequence[str]) -> float:
    return legend_places(canvas, names)[-1][1] + LINE / 2 if names else 0


def draw_legend(canvas: Canvas, names: Sequence[str]) -> None:
    """Name the hues, in their order."""
    for number, (x, y, name) in enumerate(legend_places(canvas, names)):
        canvas.dots(np.array([[x + 4, y]]), 4.5, canvas.inks.hue(number))
        canvas.text(x + 12, y, name, canvas.inks.text, SMALL)


def _slack(canvas: Canvas, upright_text: str) -> float:
    return max(canvas.height - 8 - canvas.text_width(upright_text, SMALL), 0)


def _written(tick: float) -> str:
    return (f"{tick:,.0f}" if abs(tick) >= 1000 else f"{tick + 0:.6g}").replace("-", "−")
