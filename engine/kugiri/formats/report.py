"""The table that accounts for every file and row of an import."""

from collections.abc import Callable, Sequence

import numpy as np

from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.formats.outcome import Outcome
from kugiri.messages import N_, _
from kugiri.table import Column, Table, number_column, text_column


def report_table(outcomes: Sequence[Outcome]) -> Table:
    def words(name: str, title: str, cell: Callable[[Outcome], str]) -> Column:
        return text_column(name, title, list(map(cell, outcomes)))

    def counts(name: str, title: str, cell: Callable[[Outcome], int], help: str = "") -> Column:
        return number_column(name, title, np.array([cell(each) if each.source else 0 for each in outcomes], int), help)

    columns = [
        words("file", _("File"), lambda each: each.name),
        with_fixed_terms(words("status", _("Status"), _status)),
        counts("documents", _("Documents"), lambda each: len(each.source.documents.texts) if each.source else 0),
        words("format", _("Format"), lambda each: each.found.format),
        words("encoding", _("Encoding"), lambda each: each.found.encoding),
        words("sheet", _("Sheet"), lambda each: each.found.sheet),
        words("text_column", _("Text column"), lambda each: each.found.text_column),
        counts("rows", _("Rows"), lambda each: each.found.rows, _("All the rows of a table.")),
        counts(
            "header_rows", _("Header rows"), lambda each: each.found.heading_rows, _("The header, titles and totals.")
        ),
        counts("empty_rows", _("Empty rows"), lambda each: each.found.empty_rows, _("Rows with nothing in any cell.")),
        words("message", _("Message"), _message),
    ]
    return Table.of(columns, len(outcomes))


def _status(outcome: Outcome) -> str:
    return FixedTerm(N_("read") if outcome.source else N_("failed") if outcome.error else N_("skipped"))


def _message(outcome: Outcome) -> str:
    if outcome.source:
        return " ".join(outcome.found.notes)
    return str(outcome.error or _("Its extension names no format that Kugiri reads."))
