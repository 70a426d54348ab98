"""Finding documents by their permanent ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kugiri.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
class Layout:
    """Where documents lie in a corpus: its `ids` and `starts`."""

    ids: Ints
    starts: Ints

    def numbers(self, ids: Ints) -> Array:
        """Return the number of the document with each id, or -1 if it is not in the corpus."""
        if not len(self.ids):
            return np.full(len(ids), -1)
        if np.array_equal(ids, self.ids[: len(ids)]):
            return np.arange(len(ids))
        numbers = self._by_id.take(np.searchsorted(self.ids, ids, sorter=self._by_id), mode="clip")
        return np.where(self.ids[numbers] == ids, numbers, -1)

    @cached_property
    def _by_id(self) -> Array:
        return np.argsort(self.ids, kind="stable")
