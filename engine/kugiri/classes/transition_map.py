"""How often each class follows each, as a heat map."""

from collections.abc import Callable, Sequence

import numpy as np

from kugiri.arrays import Array
from kugiri.figures.heat_map import HeatMap
from kugiri.messages import _
from kugiri.table import Table

_MOST_CLASSES = 50


def mapped_classes(names: Sequence[str]) -> list[int]:
    """Return the class of each row and column: the commonest, and then the edge of a sentence."""
    return [*range(min(len(names), _MOST_CLASSES)), len(names)]


def transition_map(names: Sequence[str], counts: Array, data: Callable[[], Table]) -> HeatMap:
    """The root of a share sets its shade, so that rare transitions still show."""
    shown, cells = [name or _("(none)") for name in names[:_MOST_CLASSES]], np.ix_(*[mapped_classes(names)] * 2)
    before, after = [*shown, _("(start)")], [*shown, _("(end)")]
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[cells]

    def details(row: int, column: int) -> str:
        return _("{before} → {after}: {count:,} times, {share:.1%} of all after {before}").format(
            before=before[row], after=after[column], count=int(counts[cells][row, column]), share=shares[row, column]
        )

    title = _("Transitions") if len(shown) == len(names) else _("Transitions of the {count} commonest")
    return HeatMap(
        title=title.format(count=len(shown)),
        rows=before,
        columns=after,
        shades=np.sqrt(shares),
        details=details,
        data=data,
        key=[(share**0.5, f"{share:.0%}") for share in (1, 0.5, 0.25, 0.1, 0.01)],
        row_title=_("Class of a word"),
        column_title=_("Class of the next word"),
    )
