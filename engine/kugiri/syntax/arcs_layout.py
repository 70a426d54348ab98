"""Where a sentence's words and arcs go. A long sentence wraps, and an arc between two rows runs to their edges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri.syntax.trees import NO_HEAD, ROOT

MARGIN, LEVEL = 14, 19
"""The room round the picture, and the height that an arc adds to those that it spans."""

_GAP, _BESIDE_LABEL, _BETWEEN_ROWS = 12, 26, 22
_SHORTEST_ROW = 0.75
"""A row may end this early, as a share of its words, to be crossed by fewer arcs."""


class Arc(NamedTuple):
    """Its ends are places in a row: its words count from 1, and 0 and the place past the last are its edges."""

    word: int
    """The dependent, or `NO_HEAD` for the line by which a head's arcs leave the row."""
    source: int
    target: int
    label: str
    level: int = 0


@dataclass(frozen=True)
class Arcing:
    """The heads and labels of the arcs on one side of the words. A word with `NO_HEAD` has none there."""

    heads: Sequence[int]
    labels: Sequence[str]
    far_labels: Sequence[str]
    """For an arc whose head is in another row."""

    @cached_property
    def dependents(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for word, head in enumerate(self.heads):
            found.setdefault(head, []).append(word)
        return found


@dataclass(frozen=True)
class Row:
    words: range
    places: Sequence[float]
    """The x of each place."""
    above: Sequence[Arc]
    below: Sequence[Arc]
    top: float
    words_top: float
    words_bottom: float
    bottom: float


def lay_out(
    widths: Sequence[float],
    above: Arcing,
    below: Arcing,
    width: float,
    label_width: Callable[[str], float],
    words_height: Callable[[range], float],
) -> list[Row]:
    def arranged(words: range) -> tuple[list[float], list[Arc], list[Arc]]:
        upper, lower = _arcs(above, words), _arcs(below, words)
        return _places(widths[words.start : words.stop], [*upper, *lower], label_width), upper, lower

    rows: list[Row] = []
    crossings, room = _crossings(above.heads), width - 2 * MARGIN
    reach = np.cumsum([0, *widths]) + _GAP * np.arange(len(widths) + 1)
    while (first := rows[-1].words.stop if rows else 0) < len(widths):
        stop = max(int(reach.searchsorted(reach[first] + room, "right")) - 1, first + 1)
        while (needed := arranged(range(first, stop))[0][-1]) > room and stop > first + 1:
            stop -= max(int((stop - first) * (1 - room / needed) / 2), 1)
        if stop < len(widths):
            earlier = range(stop, first + int((stop - first) * _SHORTEST_ROW), -1)
            fitting = (
                end for end in sorted(earlier, key=crossings.__getitem__) if arranged(range(first, end))[0][-1] <= room
            )
            stop = next(fitting, stop)
        words = range(first, stop)
        places, upper, lower = arranged(words)
        stretch = room / places[-1] if stop < len(widths) else 1
        top = rows[-1].bottom + _BETWEEN_ROWS if rows else MARGIN
        words_top = top + _height(upper)
        words_bottom = words_top + words_height(words)
        places = [MARGIN + stretch * place for place in places]
        rows.append(Row(words, places, upper, lower, top, words_top, words_bottom, words_bottom + _height(lower)))
    return rows


def _height(arcs: Sequence[Arc]) -> float:
    return LEVEL * (max(arc.level for arc in arcs) + 0.4) if arcs else 0


def _crossings(heads: Sequence[int]) -> list[int]:
    """Return how many arcs pass over the gap before each word."""
    changes = np.zeros(len(heads) + 1, int)
    for word, head in enumerate(heads):
        if head >= 0:
            changes[min(word, head) + 1] += 1
            changes[max(word, head) + 1] -= 1
    return changes.cumsum().tolist()


def _arcs(arcing: Arcing, words: range) -> list[Arc]:
    """Return a row's arcs, shortest first, each a level above those that it spans. The root's begins where it ends."""

    def place(word: int) -> int:
        return min(max(word - words.start + 1, 0), len(words) + 1)

    arcs, roots = set[Arc](), list[int]()
    for word in words:
        far = (dependent for dependent in arcing.dependents.get(word, ()) if dependent not in words)
        arcs.update(Arc(NO_HEAD, place(word), edge, "") for edge in set(map(place, far)))
        if (head := arcing.heads[word]) == ROOT:
            roots.append(word)
        elif head not in (NO_HEAD, word):
            arcs.add(Arc(word, place(head), place(word), (arcing.labels if head in words else arcing.far_labels)[word]))
    levels, raised = [0] * (len(words) + 1), []
    for arc in sorted(arcs, key=lambda arc: (abs(arc.source - arc.target), arc)):
        low, high = sorted((arc.source, arc.target))
        levels[low:high] = [max(levels[low:high]) + 1] * (high - low)
        raised.append(arc._replace(level=levels[low]))
    for word in roots:
        here = place(word)
        raised.append(Arc(word, here, here, arcing.labels[word], max(levels[here - 1 : here + 1]) + 1))
    return raised


def _places(widths: Sequence[float], arcs: Sequence[Arc], label_width: Callable[[str], float]) -> list[float]:
    """Part the words as far as their own widths ask, and then as far as the labels between them do."""
    gaps = [(left + right) / 2 + _GAP for left, right in zip([0, *widths], [*widths, 0], strict=True)]
    for arc in arcs:
        low, high = sorted((arc.source, arc.target))
        if high > low and (lack := label_width(arc.label) + _BESIDE_LABEL - sum(gaps[low:high])) > 0:
            gaps[low:high] = [gap + lack / (high - low) for gap in gaps[low:high]]
    return np.cumsum([0, *gaps]).tolist()
