"""What the concordance has found, and how it words and lists that."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from kugiri.arrays import Mask
from kugiri.corpus.layer import Layer
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.searching.settings import AFFIRMED, ALL, MODES, POLARITIES
from kugiri.table import Table
from kugiri.workspace.workspace import Workspace
from kugiri_app.docks.line_options import Arrangement
from kugiri_app.lookup import Lookup

if TYPE_CHECKING:
    from kugiri.corpus.hits import Hits

_CONTEXT = 80


class Found(NamedTuple):
    lookup: Lookup
    every: "Hits"
    excluded: tuple[str, ...]
    polarity: str
    hits: "Hits"
    """Those that lie inside no excluded string, and have the polarity."""
    left_out: int
    """How many have the other polarity."""

    @classmethod
    def of(
        cls,
        workspace: Workspace,
        lookup: Lookup,
        every: "Hits",
        excluded: tuple[str, ...],
        polarity: str,
        monitor: Monitor,
    ) -> "Found":
        from kugiri.workspace.phrases import of_polarity

        hits = of_polarity(workspace, remaining := every.excluding(excluded), polarity, monitor)
        return cls(lookup, every, excluded, polarity, hits, len(remaining) - len(hits))

    @property
    def title(self) -> str:
        return self.lookup.text or self.lookup.scope

    @property
    def basis(self) -> dict[str, object]:
        basis = {
            _("Search"): self.lookup.text,
            _("Search for"): _(MODES[self.lookup.mode]),
            _("Scope"): self.lookup.scope,
            _("Excluded"): ", ".join(self.excluded),
            _("Negation"): _(POLARITIES[self.polarity]) * (self.polarity != ALL),
        }
        return {title: value for title, value in basis.items() if value}

    def summary(self, shown: int, *, matches_case: bool) -> str:
        """Return the counts, with whatever a folded option has done to them."""
        hits, documents = len(self.hits), self.hits.document_count()
        in_documents = ngettext("{count:,} document", "{count:,} documents", documents).format(count=documents)
        summary = ngettext("{count:,} hit in {documents}", "{count:,} hits in {documents}", hits)
        left_out = _("{count:,} negated left out") if self.polarity == AFFIRMED else _("{count:,} affirmed left out")
        parts = [
            (True, summary.format(count=hits, documents=in_documents)),
            (self.excluded, _("{count:,} excluded").format(count=len(self.every) - hits - self.left_out)),
            (self.polarity != ALL, left_out.format(count=self.left_out)),
            (shown < hits, _("{count:,} shown").format(count=shown)),
            (matches_case, _("case matched")),
        ]
        return " · ".join(part for applies, part in parts if applies)

    def why_none(self, *, filtered: bool, matches_case: bool) -> str:
        if self.left_out and not len(self.hits):
            return _("Every hit is negated.") if self.polarity == AFFIRMED else _("No hit is negated.")
        if len(self.every):
            return _("No hit is in this group.") if len(self.hits) else _("Every hit is excluded.")
        if filtered:
            return _("It occurs in none of the documents that pass the filter.")
        if self.lookup.mode in ("word", "wildcard"):
            return _("No whole words match. It may still lie inside a word: search for it as a string.")
        return _("It does not occur in this letter case.") if matches_case else _("It does not occur.")

    def lines(
        self, workspace: Workspace, how: Arrangement, documents: Mask | None, layer: Layer | None, monitor: Monitor
    ) -> Table:
        from kugiri.corpus.hits import sampled
        from kugiri.workspace.concordance import sort_column, unsorted_lines

        hits = self.hits
        hits.prepare()
        lines = unsorted_lines(workspace, hits, how.columns, _CONTEXT)
        if documents is not None:
            lines = lines.where(documents[hits.documents])
        if how.sample:
            lines = replace(lines, rows=lines.rows[sampled(len(lines), how.sample, how.seed)])
        if how.keys:
            sorting = sort_column(workspace, hits, how.keys, layer, monitor, commonest_first=how.commonest_first)
            lines = replace(lines, columns=[*lines.columns, sorting])
        return lines
