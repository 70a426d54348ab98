"""How hits are spread over the groups of a variable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.hits import Hits
from kugiri.corpus.variables import Variable
from kugiri.errors import InputError
from kugiri.figures.chart import Chart
from kugiri.learning.dispersion import Dispersion, dispersion
from kugiri.learning.tally import Stretches
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column, text_column

_MOST_BARS, _MOST_POINTS = 24, 5000


@dataclass(frozen=True, eq=False)
class Trend:
    """The arrays of counts have a row for each phrase and a column for each group. Table rows number their cells."""

    variable: Variable
    phrases: Sequence[str]
    counts: Array
    documents: Array
    characters: Array
    """Of each group."""
    left_out: Array
    """Each phrase's hits in documents that have no value."""

    @classmethod
    def of(cls, corpus: Corpus, found: Mapping[str, Hits], variable: Variable) -> Self:
        def by_group(values: Array) -> Array:
            return np.bincount(variable.groups + 1, values, len(variable.values) + 1).astype(np.int64)

        shape = len(found), len(variable.values) + 1
        counts = np.reshape([by_group(hits.counts) for hits in found.values()], shape)
        documents = np.reshape([by_group(hits.counts > 0) for hits in found.values()], shape)
        return cls(variable, list(found), counts[:, 1:], documents[:, 1:], by_group(corpus.lengths)[1:], counts[:, 0])

    @property
    def rates(self) -> Floats:
        """Hits per 10,000 characters."""
        return np.where(self.characters > 0, 10_000 * self.counts / np.maximum(self.characters, 1), np.nan)

    def dispersion(self) -> Dispersion:
        """Return each phrase's DP and D over the groups."""
        groups, phrases = self.counts.shape[::-1]
        items = np.repeat(np.tile(np.arange(phrases, dtype=np.int32), groups), self.counts.T.ravel())
        stretches = Stretches.between(np.append(0, np.cumsum(self.counts.sum(axis=0))).astype(np.int32))
        return dispersion(items, stretches, self.counts.sum(axis=1, dtype=np.int32), self.characters, Monitor())

    def notes(self) -> list[str]:
        """Return a line for each phrase, of how evenly it is spread and of the hits that were left out."""
        spread, notes = self.dispersion(), []
        for row, left_out in enumerate(self.left_out.tolist()):
            evenness = _("DP {dp:.4f}, Juilland's D {d:.4f}.").format(dp=spread.dp[row], d=spread.juilland_d[row])
            lacking = ngettext("{count:,} hit has no {name}.", "{count:,} hits have no {name}.", left_out)
            parts = [evenness] * bool(np.isfinite(spread.dp[row]))
            parts += [lacking.format(count=left_out, name=self.variable.name)] * bool(left_out)
            notes.append(" ".join(parts))
        return notes

    def table(self) -> Table:
        """Return `phrase value count per_10000 documents percent all_documents characters`, in the variable's order."""
        phrases, values = len(self.phrases), self.variable.values
        sizes, names = (
            np.tile(self.variable.sizes, phrases),
            text_column("value", self.variable.name, [*values] * phrases),
        )
        columns = [
            text_column("phrase", _("Phrase"), [phrase for phrase in self.phrases for _value in values]),
            Column(names.name, names.title, names.cells, [lambda rows: rows % len(values)], names.contains),
            number_column("count", _("Hits"), self.counts.ravel()),
            number_column("per_10000", _("Per 10,000"), self.rates.ravel(), _("Hits per 10,000 characters."), 2),
            number_column("documents", _("Documents"), self.documents.ravel(), _("Documents with a hit.")),
            number_column("percent", _("%"), 100 * self.documents.ravel() / sizes, _("Of the group's documents."), 1),
            number_column("all_documents", _("Out of"), sizes, _("The group's documents.")),
            number_column("characters", _("Characters"), np.tile(self.characters, phrases)),
        ]
        return Table.of(columns, self.counts.size)

    def chart(self) -> Chart:
        rates, sizes, values = self.rates, self.variable.sizes, self.variable.values
        if len(values) > _MOST_POINTS:
            raise InputError("{name} has too many values to draw. Bin it, or read the table.", name=self.variable.name)

        def details(phrase: int, group: int) -> str:
            return _(
                "{value}: {rate:.2f} per 10,000 characters. Hits: {count:,}, in {documents:,} of {all:,} documents."
            ).format(
                value=f"{self.phrases[phrase]} · {values[group]}" if len(self.phrases) > 1 else values[group],
                rate=rates[phrase, group],
                count=self.counts[phrase, group],
                documents=self.documents[phrase, group],
                all=sizes[group],
            )

        return Chart(
            title=_("{phrases} by {variable}").format(phrases=", ".join(self.phrases), variable=self.variable.name),
            categories=values,
            series=self.phrases,
            values=rates,
            measure=_("Per 10,000 characters"),
            details=details,
            data=self.table,
            lines=len(values) > _MOST_BARS,
        )
