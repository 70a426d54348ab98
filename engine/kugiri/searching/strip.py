"""A strip of where hits fall, with the documents laid end to end, group by group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.corpus.columns import document_column, label_column
from kugiri.corpus.hits import Hits
from kugiri.corpus.variables import MISSING, Variable
from kugiri.figures.axes import LINE, SMALL
from kugiri.figures.canvas import Box, Canvas, Figure, Targets, elided
from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.labels import Labels
from kugiri.messages import N_, _
from kugiri.table import Table, number_column

_MARGIN, _LEAST_LANE, _TALLEST_BAR, _MOST_LANES = 10, 32, 34, 12
_MARK = 2
"""A mark's width. The hits under one darken it."""
_QUOTED = 12


@dataclass(frozen=True, eq=False)
class Strip(Figure):
    """An item is a hit's number. A place counts characters along the strip."""

    title: str
    hits: Hits
    names: Sequence[str]
    """Of the strip's parts."""
    bounds: Array
    """The place where each part begins, then the strip's length."""
    parts: Array
    """Of each document."""
    order: Array
    """The hits along the strip."""
    places: Array
    """Theirs, ascending."""

    @classmethod
    def of(cls, title: str, hits: Hits, selected: Mask, variable: Variable | None) -> Self:
        """`variable` is already within the selected documents. Those that have no value come last."""
        names, parts = [""], np.zeros(len(selected), np.int32)
        if variable:
            parts = np.where(variable.groups == MISSING, len(variable.values), variable.groups)
            names = [
                *variable.values,
                *[FixedTerm(N_("(missing)"))] * bool((variable.groups[selected] == MISSING).any()),
            ]
        starts = hits.index.copy.starts
        lengths, laid = np.diff(starts) * selected, np.argsort(parts, kind="stable")
        origins = np.empty(len(selected), np.int64)
        origins[laid] = np.cumsum(lengths[laid]) - lengths[laid]
        bounds = np.append(0, np.cumsum(np.bincount(parts, lengths, len(names))[: len(names)]))
        places = (origins - starts[:-1])[hits.documents] + hits.starts
        order = np.argsort(places, kind="stable")
        return cls(title, hits, names, bounds, parts, order, places[order])

    def describe(self, item: int) -> str:
        (document, start, end), corpus = self.hits.place(item), self.hits.index.corpus
        origin, last = corpus.starts[document], corpus.starts[document + 1] - 1
        passage = corpus.extract(origin + max(start - _QUOTED, 0), min(origin + min(end, start + 80) + _QUOTED, last))
        cited = [self.names[self.parts[document]], _("Document {id}").format(id=corpus.ids[document])]
        return " · ".join(filter(None, cited)) + "\n" + " ".join(passage.split())

    def table(self) -> Table:
        """Return `part document offset place` for each hit."""
        hits, corpus = self.hits, self.hits.index.corpus
        offsets = hits.index.copy.stored(hits.starts) - corpus.starts[hits.documents]
        places = np.empty(len(hits))
        places[self.order] = self.places / max(self.bounds[-1], 1)
        columns = [
            with_fixed_terms(label_column("part", _("Part"), Labels(self.names, self.parts[hits.documents]))),
            document_column(corpus, hits.documents.take),
            number_column("offset", _("Offset"), offsets, _("Characters before the hit in its document.")),
            number_column("place", _("Place"), places, _("From 0 at the strip's start to 1 at its end."), 6),
        ]
        return Table(columns, self.order.astype(np.int32))

    @property
    def page_size(self) -> tuple[int, int]:
        lanes = len(self.names) if len(self.names) <= _MOST_LANES else min(math.ceil(len(self.names) / 16), _MOST_LANES)
        return 960, max(lanes, 1) * (LINE + _TALLEST_BAR + 4) + _MARGIN

    @property
    def least_size(self) -> tuple[int, int]:
        return 160, _LEAST_LANE + _MARGIN

    def draw(self, canvas: Canvas) -> Targets:
        if not self.bounds[-1]:
            return Targets.of({})
        cuts, height = self._lanes(canvas), canvas.height - _MARGIN
        pitch = min(height / (len(cuts) - 1), LINE + _TALLEST_BAR + 4)
        scale = max(canvas.width - 2 * _MARGIN, 1) / np.diff(cuts).max()
        bars, targets = [], []
        for lane, (start, end) in enumerate(pairwise(cuts.tolist())):
            top = 2 + pitch * lane
            bar = Box(_MARGIN, top + LINE - 1, _MARGIN + max((end - start) * scale, 1), top + pitch)
            self._draw_parts(canvas, bar, start, end, scale)
            steps = np.minimum(start + np.arange(math.ceil(bar.width / _MARK) + 1) * _MARK / scale, end)
            bars.append((bar, np.searchsorted(self.places, np.ceil(steps).astype(np.int64))))
        fullest = max(int(np.diff(firsts).max()) for _bar, firsts in bars)
        for bar, firsts in bars:
            targets.append(self._draw_marks(canvas, bar, firsts, fullest))
        return Targets.joined(*targets)

    def _lanes(self, canvas: Canvas) -> Array:
        """Return where the strip is cut into lanes: at each part if all fit, or else evenly, as text is wrapped."""
        room = int(np.clip((canvas.height - _MARGIN) // _LEAST_LANE, 1, _MOST_LANES))
        if 1 < len(self.names) <= room:
            return self.bounds
        return np.linspace(0, self.bounds[-1], min(room, math.ceil(len(self.names) / 12)) + 1)

    def _draw_parts(self, canvas: Canvas, bar: Box, start: float, end: float, scale: float) -> None:
        """Shade every other part, and name as many as there is room for."""
        canvas.box(bar, canvas.inks.line, 0.3)
        first, stop = np.searchsorted(self.bounds, start, "right") - 1, np.searchsorted(self.bounds, end)
        edges = bar.left + (np.clip(self.bounds[first : stop + 1], start, end) - start) * scale
        free = 0.0
        for part in (first + np.flatnonzero(np.diff(np.floor(edges / 3)) > 0 if stop > first + 1 else [True])).tolist():
            left, right = edges[part - first : part - first + 2].tolist()
            if part % 2 and stop > first + 1:
                canvas.box(bar._replace(left=left, right=right), canvas.inks.line, 0.45)
            if left >= free and self.names[part]:
                name = elided(canvas, self.names[part], max(right - left - 6, 130), SMALL)
                free = left + 3 + canvas.text_width(name, SMALL) + 8
                if free - 8 <= canvas.width:
                    canvas.path(np.array([[left, bar.top - LINE + 6], [left, bar.top]]), canvas.inks.line)
                    canvas.text(left + 3, bar.top - LINE / 2 + 2, name, canvas.inks.faint, SMALL)

    def _draw_marks(self, canvas: Canvas, bar: Box, firsts: Array, fullest: int) -> Targets:
        counts = np.diff(firsts)
        marks = np.flatnonzero(counts)
        lefts, faintest = bar.left + _MARK * marks, 0.5 if fullest < 20 else 0.2
        for left, count in zip(lefts.tolist(), counts[marks].tolist(), strict=True):
            share = (count - 1) / (fullest - 1) if fullest > 1 else 1
            ink = faintest + (1 - faintest) * math.sqrt(share)
            canvas.box(bar._replace(left=left, right=left + _MARK), canvas.inks.accent, ink)
        boxes = np.column_stack(np.broadcast_arrays(lefts - 2, bar.top, lefts + _MARK + 2, bar.bottom))
        return Targets(self.order[firsts[marks]], boxes)
