"""What the colours of a map mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.embeddings.maps import Map
from kugiri.figures.canvas import ON_WHITE, Inks
from kugiri.fixed_terms import FixedTerm
from kugiri.messages import N_, _

NONE = -1

_MOST = 9
"""More hues than this cannot be told apart."""
_RAMP_ON_WHITE = ("#8fc1d4", "#4f9fc4", "#3b6fb6", "#6a3fa0", "#b02a7c", "#d9480f")
_RAMP_ON_BLACK = ("#3d5a99", "#3f8fc0", "#3fc4b0", "#a5dc6b", "#f7e05a", "#ff9254")


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    names: Sequence[str]
    codes: Ints
    """Each item's place among the names, or `NONE`."""
    rest: str = ""
    """What `NONE` means."""
    ordered: bool = False

    @classmethod
    def of(cls, title: str, names: Sequence[str], codes: Array, rest: str) -> Self:
        """Colour the largest groups, in their order. Smaller ones are grey, like the items with `NONE`."""
        sizes = np.bincount(codes[codes != NONE], minlength=len(names))
        used = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST)])
        places = np.full(len(names) + 1, NONE, np.int32)
        places[used] = np.arange(len(used))
        rest = _("Other") if np.count_nonzero(sizes) > _MOST else rest
        return cls(title, [names[code] for code in used.tolist()], places[codes], rest * (NONE in places[codes]))

    @classmethod
    def by_cluster(cls, map: Map) -> Self:
        title = _("Branch") if map.vectors.kind == "pairs" else _("Cluster")
        return cls.of(title, map.cluster_names, map.clusters, _("Other"))

    @classmethod
    def by_frequency(cls, map: Map) -> Self:
        """Colour by bands of the count, which are even in its logarithm as far as the hundredth commonest item."""
        counts, kind = map.vectors.counts, map.vectors.kind
        if not counts.any():
            return cls(_("Count"), [], np.full(len(map), NONE, np.int32), _("Unknown"))
        least = max(int(counts.min()), 1)
        bounds = np.geomspace(least, max(np.quantile(counts, 0.99), least), len(_RAMP_ON_WHITE)).tolist()
        firsts = sorted({least} | {max(int(float(f"{bound:.1g}")), least) for bound in bounds[1:]})
        titles = {"words": _("Count"), "documents": _("Words"), "pairs": _("Items at and below")}
        names: list[str] = [FixedTerm(N_("{count:,} or more"), count=first) for first in firsts]
        return cls(titles[kind], names, np.maximum(np.searchsorted(firsts, counts, "right") - 1, 0), ordered=True)

    def palette(self, inks: Inks) -> list[str]:
        """Return an ink for each name, and last the one for `NONE`."""
        hues = inks.hues
        if self.ordered:
            ramp = _RAMP_ON_WHITE if inks == ON_WHITE else _RAMP_ON_BLACK
            hues = tuple(ramp[place] for place in np.linspace(0, len(ramp) - 1, len(self.names)).round().astype(int))
        return [*(hues[code % len(hues)] for code in range(len(self.names))), inks.faint]

    def name_of(self, item: int) -> str:
        return "" if self.codes[item] == NONE else self.names[self.codes[item]]
