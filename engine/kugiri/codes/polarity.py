"""Which of a term's hits are negated."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Mask
from kugiri.codes.findings import CannotRun
from kugiri.corpus.hits import Hits
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.searching.settings import ALL


class Polarity(NamedTuple):
    usual: str = ALL
    """The hits that count where a rule does not say."""
    find: Callable[[Hits, Monitor], Mask] | None = None
    """Which hits are negated. It is None until negation has been learned."""

    def negated(self, hits: Hits, words: Sequence[Hits], monitor: Monitor) -> Mask:
        """A cue may stand between `words` that are near each other, so their run is negated if either end is."""
        if not self.find:
            raise CannotRun(_("Negation has not been learned yet. Learn it under Marks, or with “kugiri negation”."))
        if not words:
            return self.find(hits, monitor)
        negated = [each.where(self.find(each, monitor)) for each in words]
        starts, ends = (
            np.concatenate([each.starts for each in negated]),
            np.concatenate([each.ends for each in negated]),
        )
        return np.isin(hits.starts, starts, kind="sort") | np.isin(hits.ends, ends, kind="sort")
