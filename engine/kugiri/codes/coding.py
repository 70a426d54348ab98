"""The codes of a corpus: their tables, and the lines behind them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.codes.coder import Code
from kugiri.codes.findings import Status, some
from kugiri.codes.rule_file import Problem
from kugiri.codes.syntax import Term, Value, terms_of
from kugiri.codes.terms import Counted, TermCounter
from kugiri.codes.values import Target
from kugiri.corpus.hits import Hits
from kugiri.errors import InputError
from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.messages import N_, _, ngettext
from kugiri.searching.settings import ALL, left_out_note
from kugiri.table import Cell, Column, Table, number_column, text_column

_OPENING = 12
"""The characters that stand for a unit in the concordance, where no word of the rule does."""


@dataclass(frozen=True, eq=False)
class Coding:
    codes: Sequence[Code]
    counter: TermCounter
    unit: str
    """`sentence`, `paragraph`, `document` or a column."""

    def __getitem__(self, name: str) -> Code:
        for code in self.codes:
            if code.name == name:
                return code
        raise InputError("There is no code {name}. There are: {names}.", name=name, names=some(self.names, 12))

    @property
    def names(self) -> list[str]:
        return [code.name for code in self.codes]

    @property
    def running(self) -> list[str]:
        """The names of the codes that can run."""
        return [code.name for code in self.codes if code.units is not None]

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, codes=[self[name] for name in dict.fromkeys(names)])

    @cached_property
    def unit_count(self) -> int:
        """The units that pass the filter."""
        return int(np.count_nonzero(self.counter.selected))

    @cached_property
    def terms(self) -> list[tuple[Code, Term, Counted]]:
        return [(code, term, counted) for code in self.codes for term, counted in code.terms.items()]

    @cached_property
    def lacking(self) -> dict[Target, Target | None]:
        """The variables and values that the rules ask for in vain, each with its likely match in this corpus."""
        wanted = [term for _code, term, counted in self.terms if counted.lacking and isinstance(term, Value)]
        return {Target(term.variable, term.value): self.counter.values.suggest(term) for term in wanted}

    @property
    def mapped(self) -> dict[Target, Target | None]:
        """Those that a mapping has supplied, each with what it became."""
        values = ((term, counted) for _code, term, counted in self.terms if isinstance(term, Value))
        return {Target(term.variable, term.value): counted.mapped for term, counted in values if counted.mapped}

    def counted(self, count: int) -> str:
        """Return a number of units in words, such as "5 sentences"."""
        templates = {
            "sentence": ngettext("{count:,} sentence", "{count:,} sentences", count),
            "paragraph": ngettext("{count:,} paragraph", "{count:,} paragraphs", count),
            "document": ngettext("{count:,} document", "{count:,} documents", count),
        }
        other = ngettext("{count:,} section by {name}", "{count:,} sections by {name}", count)
        return templates.get(self.unit, other).format(count=count, name=self.unit)

    @cached_property
    def summary(self) -> str:
        """How many units there are, and what became of them."""
        coded = np.zeros(len(self.counter.units), bool)
        for code in self.codes:
            coded[code.units if code.units is not None else []] = True
        text = _("{units}, {count:,} with a code.").format(units=self.counted(self.unit_count), count=coded.sum())
        hidden = len(coded) - self.unit_count
        text += (" " + _("The filter leaves out {count:,}.").format(count=hidden)) * bool(hidden)
        return f"{text} {self.left_out}".strip()

    @property
    def left_out(self) -> str:
        """How many hits the choice of affirmed or negated ones leaves out, over the terms that follow that choice."""
        if (usual := self.counter.polarity.usual) == ALL:
            return ""
        counts = {
            term: code.terms[term].left_out or 0
            for code in self.codes
            if not isinstance(code.rule.condition, Problem)
            for term, _against in terms_of(code.rule.condition)
            if term.polarity in ("", usual)
        }
        return left_out_note(usual, sum(counts.values()))

    def table(self) -> Table:
        """Return `code status units percent reason`. Rows are the codes' numbers."""
        counts = np.array([np.nan if code.units is None else len(code.units) for code in self.codes])
        columns = [
            text_column("code", _("Code"), self.names),
            status_column([code.status.title for code in self.codes]),
            count_column("units", _("Units"), counts, _("The units that have the code.")),
            number_column("percent", _("%"), 100 * counts / (self.unit_count or np.nan), digits=2),
            text_column("reason", _("Why"), [code.reason for code in self.codes]),
        ]
        return Table.of(columns, len(self.codes))

    def term_table(self, code: str | None = None) -> Table:
        """Return `code term status hits units reason`, for one code or all. Rows are places in `terms`.

        If some term counts only affirmed or only negated hits, `left_out` has the others.
        """
        found = [counted for _code, _term, counted in self.terms]
        hits = np.array([np.nan if each.hits is None else len(each.hits) for each in found])
        units = np.array([np.nan if each.status is Status.CANNOT_RUN else each.unit_count for each in found])
        columns = [
            text_column("code", _("Code"), [each.name for each, _term, _counted in self.terms]),
            text_column("term", _("Term"), [term.title for _code, term, _counted in self.terms]),
            status_column([FixedTerm(N_("absent")) if each.is_absent else each.status.title for each in found]),
            count_column("hits", _("Hits"), hits, _("Its occurrences in the text.")),
            count_column("units", _("Units"), units, _("The units in which it is not zero.")),
            text_column("reason", _("Why"), [each.reason for each in found]),
        ]
        if any(each.every is not None for each in found):
            left_out = np.array([each.left_out for each in found], float)
            columns.insert(4, count_column("left_out", _("Left out"), left_out, _("Hits that negation leaves out.")))
        table = Table.of(columns, len(found))
        return table if code is None else table.where(np.array([each[0].name == code for each in self.terms], bool))

    def hits(self, name: str, among: Mask | None = None) -> Hits:
        """Return what earns the units a code: its words there, or else each unit's opening. `among` chooses units."""
        code, units = self[name], self.counter.units
        if code.units is None:
            raise InputError("The code {name} cannot run. {reason}", name=name, reason=code.reason)
        wanted = np.zeros(len(units), bool)
        wanted[code.units] = True if among is None else among[code.units]
        parts, unexplained = [], wanted.copy()
        for hits in (counted.hits for counted in code.evidence if counted.hits is not None):
            holding = units.holding(hits.starts)
            parts.append(hits.where(wanted[holding]))
            unexplained[holding] = False
        words, openings = Hits.joined(units.index, parts), self._openings(np.flatnonzero(unexplained))
        places = words.starts.searchsorted(openings.starts)
        starts, ends = np.insert(words.starts, places, openings.starts), np.insert(words.ends, places, openings.ends)
        return Hits(units.index, starts, ends)

    def term_hits(self, counted: Counted) -> Hits:
        if counted.status is Status.CANNOT_RUN:
            raise InputError("This term cannot run. {reason}", reason=counted.reason)
        return self._openings(counted.units) if counted.hits is None else counted.hits

    def _openings(self, chosen: Array) -> Hits:
        units = self.counter.units
        bounds, passing = units.index.copy.starts, np.flatnonzero(self.counter.documents)
        documents = passing[passing.searchsorted(units.documents[chosen])]
        starts = np.maximum(units.starts[chosen], bounds[documents])
        ends = np.minimum(np.minimum(units.ends[chosen], bounds[documents + 1] - 1), starts + _OPENING)
        return Hits(units.index, starts, ends)


def status_column(statuses: Sequence[str]) -> Column:
    return with_fixed_terms(text_column("status", _("Status"), statuses))


def count_column(name: str, title: str, counts: Array, help: str = "") -> Column:
    """Return a column of whole numbers, in which NaN means undefined."""

    def cells(rows: Ints) -> list[Cell]:
        return [None if count != count else int(count) for count in counts[rows].tolist()]

    return Column(name, title, cells, [counts.take], help=help)
