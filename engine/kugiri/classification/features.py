"""The features that were fitted to some training documents, and any document's row of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.classification.automaton import Automaton
from kugiri.classification.columns import Columns, columns_used_by, narrowed, rows_of
from kugiri.classification.families import Family, Finder, Grams, Strings
from kugiri.classification.hashing import MOST_COUNT, NONE
from kugiri.classification.scaling import feature_scales, weigh
from kugiri.classification.tally import Tally
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows

_FEW_ENTRIES = 3_000_000
"""With less to learn from, even a feature of one document is worth its place."""
_MOST_WEIGHTS, _LEAST_COLUMNS = 12_500_000, 1 << 16
"""Past so many weights, only the most telling features are kept, but at least so many."""
_COUNTS = np.arange(-MOST_COUNT, MOST_COUNT + 1, dtype=np.float32)
VALUES = {"presence": np.sign(_COUNTS), "logarithm": np.sign(_COUNTS) * np.log2(1 + abs(_COUNTS))}


class Occurrences(NamedTuple):
    columns: Array
    starts: Array
    ends: Array
    signs: Array


@dataclass(frozen=True, eq=False)
class Features:
    families: Sequence[Family]
    columns: Sequence[Columns]
    """Those of each family."""
    scales: Floats
    counts: str
    """A key of `VALUES`."""

    @classmethod
    def fit(
        cls,
        families: Sequence[Grams],
        counted: Tally,
        chosen: Ints,
        labels: Ints,
        domains: Sequence[Array],
        counts: str,
        monitor: Monitor,
    ) -> tuple[Self, SparseRows]:
        """Return the features of the chosen documents, which have these labels, and a row for each family of each.

        `domains` has the places in `chosen` of each domain's documents, if there are any.
        """
        few = sum(int(np.diff(own.starts)[chosen].sum()) for own in counted.counts) < _FEW_ENTRIES
        columns = columns_used_by(counted.counts, chosen, families[0].bits, monitor.part(0, 0.2), singles=few)
        parted = rows_of(counted.counts, columns, chosen, VALUES[counts], monitor.part(0.2, 0.6))
        scales, holders = feature_scales(parted.rows, labels, domains, monitor.part(0.6, 0.8))
        most = max(_MOST_WEIGHTS // ((int(labels.max()) + 1) * (len(domains) + 1)), _LEAST_COLUMNS)
        if len(scales) > most:
            kept = np.zeros(len(scales), bool)
            kept[np.argpartition(holders * np.square(np.square(scales)), -most)[-most:]] = True
            (columns, parted), scales = narrowed(columns, parted, kept, monitor.part(0.8, 0.9)), scales[kept]
        rows = weigh(parted, scales, None, monitor.part(0.9, 1))
        return cls(families, columns, scales, counts), rows._replace(starts=parted.parts)

    @classmethod
    def of_strings(cls, automaton: Automaton) -> Self:
        family, every = Strings(automaton), np.arange(len(automaton.lengths), dtype=np.int32)
        return cls([family], [Columns.at(every, family.bits, 0)], np.ones(len(every), np.float32), "presence")

    @property
    def strings(self) -> Automaton | None:
        """The strings that are the features, unless these are n-grams."""
        return self.families[0].automaton if isinstance(self.families[0], Strings) else None

    def rows(self, counted: Tally, documents: Ints, monitor: Monitor) -> SparseRows:
        parted = rows_of(counted.counts, self.columns, documents, VALUES[self.counts], monitor.part(0, 0.7))
        factors = length_factors(counted.lengths[documents]) if self.strings else None
        return weigh(parted, self.scales, factors, monitor.part(0.7, 1))

    def occurrences(self, finders: Sequence[Finder], first: int, stop: int, wanted: Array) -> Iterator[Occurrences]:
        """Yield, for each family, where the columns that the mask wants occur in a range of documents."""
        for find, own in zip(finders, self.columns, strict=True):
            found = find(first, stop)
            columns = own.of_codes(found.codes)
            places = np.nonzero(wanted.take(columns, mode="clip") & (columns != NONE))
            yield Occurrences(columns[places], *found.spans(*places), 1 - 2 * (found.codes[places] & 1))


def length_factors(lengths: Ints) -> Floats:
    """What the rows of substrings are multiplied by. Their own lengths would depend on which strings are chosen."""
    factors: Floats = (1 / np.sqrt(lengths + 1)).astype(np.float32)
    return factors
