"""Codes by the values of a variable, with a test of each code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.codes.coding import Coding, count_column, status_column
from kugiri.corpus.hits import Hits
from kugiri.corpus.variables import MISSING, Variable
from kugiri.errors import InputError
from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.learning.association import SMALL_EXPECTED, chi_squared
from kugiri.messages import N_, _, ngettext
from kugiri.table import Column, Table, number_column, p_column, text_column

MOST_VALUES = 2_000
MIXED = -2


@dataclass(frozen=True, eq=False)
class CrossTable:
    coding: Coding
    variable: str
    values: list[str]
    """Those that some unit has, in the variable's order."""
    groups: Ints
    """For each unit, its place among the values. It is `MISSING` or `MIXED` for one that is left out."""
    sizes: Array
    counts: Floats
    """By code and value. A code that cannot run has NaN."""

    @classmethod
    def of(cls, coding: Coding, variable: Variable) -> Self:
        groups = _groups_of_units(coding, variable)
        sizes = np.bincount(groups - MIXED, minlength=len(variable.values) - MIXED)[-MIXED:]
        used = np.flatnonzero(sizes)
        if len(used) > MOST_VALUES:
            raise InputError(
                "{name} has {count} values, and a cross-table takes at most {limit}. Merge or bin them first.",
                name=variable.name,
                count=len(used),
                limit=MOST_VALUES,
            )
        groups = np.append(np.cumsum(sizes > 0) - 1, [MIXED, MISSING]).astype(np.int32)[groups]
        counts = np.full((len(coding.codes), len(used)), np.nan)
        for row, code in enumerate(coding.codes):
            if code.units is not None:
                counts[row] = np.bincount(groups[code.units] - MIXED, minlength=len(used) - MIXED)[-MIXED:]
        return cls(
            coding, variable.name, [variable.values[each] for each in used.tolist()], groups, sizes[used], counts
        )

    @property
    def percents(self) -> Floats:
        return 100 * self.counts / self.sizes

    @property
    def expected(self) -> Floats:
        return np.outer(self.counts.sum(axis=1), self.sizes) / max(self.sizes.sum(), 1)

    @cached_property
    def residuals(self) -> Floats:
        """Pearson's: the count less the expected one, over the root of that."""
        with np.errstate(invalid="ignore"):
            return (self.counts - self.expected) / np.sqrt(self.expected)

    @cached_property
    def tests(self) -> Floats:
        """By code: χ², df, p and the small cells. As in KH Coder, two groups get Yates's correction."""
        return self._tests(yates=True)

    @cached_property
    def summary(self) -> str:
        """The units used and left out, and a warning of small cells."""
        coding, mixed = self.coding, int(np.count_nonzero(self.groups == MIXED))
        left_out = {
            _("{count:,} with no value"): coding.unit_count - self.sizes.sum() - mixed,
            _("{count:,} with several values"): mixed,
            _("{count:,} by the filter"): len(self.groups) - coding.unit_count,
        }
        text = _("{units} by {name}.").format(units=coding.counted(int(self.sizes.sum())), name=self.variable)
        if causes := [cause.format(count=count) for cause, count in left_out.items() if count]:
            text += " " + _("Left out: {causes}.").format(causes=_(", ").join(causes))
        if small := int(np.count_nonzero((self.tests[:, 3] > 0) & np.isfinite(self.tests[:, 2]))):
            warning = ngettext(
                "{count} code has expected counts under {limit}, so its p is unreliable.",
                "{count} codes have expected counts under {limit}, so their p is unreliable.",
                small,
            )
            text += " " + warning.format(count=small, limit=SMALL_EXPECTED)
        return text

    def hits(self, code: str, value: str | None = None) -> Hits:
        """Return the lines of a code in the units with one value, or with any."""
        if value is None:
            return self.coding.hits(code, self.groups >= 0)
        return self.coding.hits(code, self.groups == (self.values.index(value) if value in self.values else MIXED - 1))

    def value_in(self, column: str) -> str | None:
        """Return the value that a column of the table counts, if it has one."""
        names = column, column.removesuffix(" %")
        return next((value for name in names for value in self.values if name == f"{self.variable}={value}"), None)

    def table(self) -> Table:
        """Return a row for each code, and a last one for all the units. Rows are the codes' numbers."""
        codes, counts = self.coding.codes, np.vstack([self.counts, self.sizes])
        totals, statuses = counts.sum(axis=1), status_column([*(code.status.title for code in codes), ""])
        columns = [
            with_fixed_terms(text_column("code", _("Code"), [*self.coding.names, FixedTerm(N_("(all units)"))])),
            count_column("total", _("Total"), totals, _("The units that have the code and a value.")),
            number_column("percent", _("%"), 100 * totals / (totals[-1] or np.nan), digits=2),
        ]
        for place, value in enumerate(self.values):
            name, help = f"{self.variable}={value}", _("The share of the units with {value}.").format(value=value)
            columns.append(count_column(name, value, counts[:, place]))
            columns.append(number_column(f"{name} %", _("%"), 100 * counts[:, place] / counts[-1, place], help, 2))
        return Table.of([*columns, *self._test_columns(), statuses], len(counts))

    def cells(self) -> Table:
        """Return `code value units of percent expected residual`: a row for each cell, code by code."""
        rows, places = np.indices(self.counts.shape).reshape(2, -1)
        columns = [
            text_column("code", _("Code"), [self.coding.codes[row].name for row in rows.tolist()]),
            text_column("value", self.variable, [self.values[place] for place in places.tolist()]),
            count_column("units", _("Units"), self.counts.ravel()),
            number_column("of", _("Of"), self.sizes[places]),
            number_column("percent", _("%"), self.percents.ravel(), digits=2),
            number_column("expected", _("Expected"), self.expected.ravel()),
            number_column("residual", _("Residual"), self.residuals.ravel()),
        ]
        return Table.of(columns, len(rows))

    def _tests(self, *, yates: bool) -> Floats:
        tests = np.full((len(self.counts), 4), np.nan)
        for row, counts in enumerate(self.counts):
            if len(counts) and not np.isnan(counts[0]):
                tests[row] = chi_squared(np.stack([counts, self.sizes - counts]), yates=yates)
        return tests

    def _test_columns(self) -> list[Column]:
        statistic, freedom, p, small = np.vstack([self.tests, np.full(4, np.nan)]).T
        two, undefined = len(self.values) == 2, _("It is undefined where no unit has the code, or all do.")
        small_help = _("How many of the expected counts are small. Any makes p unreliable.")
        small_title = _("Under {limit}, of {cells}").format(limit=SMALL_EXPECTED, cells=2 * len(self.values))
        columns = [
            number_column("chi2", _("χ² (Yates)") if two else _("χ²"), statistic, undefined),
            count_column("df", _("df"), freedom, _("Degrees of freedom.")),
            p_column("p", _("p"), p, undefined),
            p_column("p_holm", _("p (Holm)"), holm(p), _("Corrected for the number of codes tested.")),
            count_column("small_cells", small_title, small, small_help),
        ]
        if two:
            plain, help = np.vstack([self._tests(yates=False), np.full(4, np.nan)]), _("Without Yates's correction.")
            columns.insert(1, number_column("chi2_uncorrected", _("χ² (plain)"), plain[:, 0], help))
            columns.insert(4, p_column("p_uncorrected", _("p (plain)"), plain[:, 2], help))
        return columns


def holm(p: Floats) -> Floats:
    """Correct probabilities for the number that are defined (Holm 1979)."""
    order = np.argsort(p)[: np.count_nonzero(np.isfinite(p))]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def _groups_of_units(coding: Coding, variable: Variable) -> Ints:
    """A run of documents has the value that all its selected documents with a value share."""
    units, groups = coding.counter.units, np.where(coding.counter.documents, variable.groups, np.int32(MISSING))
    if not (units.document_stops > units.documents + 1).any():
        return groups[units.documents]
    highest = np.maximum.reduceat(groups, units.documents)
    lowest = np.minimum.reduceat(np.where(groups == MISSING, len(variable.values), groups), units.documents)
    return np.where(lowest < highest, np.int32(MIXED), highest)
