"""Labelled stretches of a corpus as arrays: names, chunks, negation cues and their scopes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.labels import Labels


@dataclass(frozen=True, eq=False)
class Spans:
    """Half-open spans of corpus positions, ascending by start. They may nest and overlap, and none is empty."""

    starts: Ints
    ends: Ints
    labels: Labels
    groups: Ints
    """Spans with one number belong together: the pieces of a discontinuous mark, or a cue and its scope."""
    confidence: Floats
    """float32. It is 1 for what a file or a person gave."""

    @classmethod
    def of(
        cls, starts: Array, ends: Array, labels: Labels, groups: Array | None = None, confidence: Array | None = None
    ) -> Self:
        """Return these spans in order, the outer before the inner. Without `groups`, each stands alone."""
        order = np.lexsort((-ends.astype(np.int64), starts))
        return cls(
            starts[order].astype(np.int32),
            ends[order].astype(np.int32),
            labels.take(order),
            (np.arange(len(order)) if groups is None else groups[order]).astype(np.int32),
            np.ones(len(order), np.float32) if confidence is None else confidence[order].astype(np.float32),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Array | slice) -> "Spans":
        """Return some of the spans. Rows are a mask, a slice or ascending numbers."""
        return Spans(
            self.starts[rows], self.ends[rows], self.labels.take(rows), self.groups[rows], self.confidence[rows]
        )
