"""Documents that are nearly the same."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, distinct
from kugiri.corpus.columns import by_document
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.similarity.similar import columns_at, similarity_column
from kugiri.similarity.vectors import DocumentVectors
from kugiri.structures.sparse_join import close_groups, close_pairs
from kugiri.table import Table, number_column


@dataclass(frozen=True, eq=False)
class Duplicates:
    """Pairs of document numbers, by original and then the most similar first. The table's rows are places here."""

    originals: Ints
    copies: Ints
    similarities: Floats
    compared: int
    without_terms: int

    @classmethod
    def among(cls, vectors: DocumentVectors, selected: Mask, threshold: float, pairs: bool, monitor: Monitor) -> Self:
        """Unless all `pairs` are wanted, a copy is listed once, and is the original of no other."""
        compared = selected & vectors.has_terms
        found = (close_pairs if pairs else close_groups)(vectors.matrix.rows, compared, threshold, monitor)
        similarities = found.products.clip(max=1).round(5)
        order = np.lexsort([found.later, -similarities, found.earlier])
        counts = int(compared.sum()), int(selected.sum() - compared.sum())
        return cls(found.earlier[order], found.later[order], similarities[order], *counts)

    def __len__(self) -> int:
        return len(self.copies)

    @cached_property
    def bounds(self) -> Array:
        """The first pair of each original, then the number of pairs."""
        return np.flatnonzero(np.diff(self.originals, prepend=-1, append=-2)[: len(self) + 1])

    def table(self, documents: Table) -> Table:
        """Return `original document similarity`, and the copy's other columns in a table of documents."""
        document, *others = columns_at(documents, self.copies, {"original", "similarity"})
        original = replace(by_document(documents.columns[0], self.originals), name="original", title=_("Original"))
        columns = [original, document, similarity_column(self.similarities), *others]
        return Table.of(columns, len(self))

    def groups(self, documents: Table) -> Table:
        """Return `document copies lowest` and the other columns of each original, the most copied first."""
        firsts, lasts = self.bounds[:-1], self.bounds[1:] - 1
        document, *others = columns_at(documents, self.originals[firsts], {"copies", "lowest"})
        columns = [
            document,
            number_column("copies", _("Copies"), np.diff(self.bounds), _("Later documents that are nearly the same.")),
            number_column(
                "lowest", _("Lowest"), self.similarities[lasts], _("The least similar copy's similarity."), 3
            ),
            *others,
        ]
        return Table.of(columns, len(firsts)).sorted_by("copies", descending=True)

    def summary(self) -> str:
        found = ngettext(
            "{copies:,} of {count:,} document is nearly the same as an earlier one.",
            "{copies:,} of {count:,} documents are nearly the same as an earlier one.",
            self.compared,
        ).format(copies=len(distinct(self.copies)), count=self.compared)
        left_out = ngettext(
            "{count:,} more has no letters or words.", "{count:,} more have no letters or words.", self.without_terms
        )
        return f"{found} {left_out.format(count=self.without_terms)}" if self.without_terms else found
