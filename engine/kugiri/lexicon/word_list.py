"""Words or n-grams with their counts, rates and dispersion, under a filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.corpus.sample_settings import Share, counted_note
from kugiri.corpus.variables import MISSING, Variable
from kugiri.figures.axes import Axis
from kugiri.figures.scatter import FAINT, Scatter
from kugiri.learning.dispersion import Dispersion, dispersion
from kugiri.learning.tally import Stretches, tally
from kugiri.lexicon.list_settings import ListSettings, WordFilter
from kugiri.lexicon.runs import Runs
from kugiri.lexicon.word_filter import Hidden, by_kind, by_size
from kugiri.messages import _, ngettext
from kugiri.monitor import Monitor
from kugiri.table import Table, number_column

_HIDING_AT_THE_ENDS = "stop_list", "function_words"
"""Inside a run such words are its glue: "king of France" stays where "of the" goes."""
_MOST_RANKS = 2000


@dataclass(frozen=True, eq=False)
class WordList:
    """The rows of its table are the numbers of its runs, which for single words are those of the vocabulary."""

    runs: Runs
    settings: ListSettings
    size: int
    """Of the selected documents, in words or characters."""
    spread: Dispersion
    unplaced: int
    """The selected documents that are in no group of the variable, and are left out of the dispersion."""
    hidden: Hidden
    share: Share | None = None
    """If only a sample was counted."""

    @classmethod
    def of(cls, runs: Runs, settings: ListSettings, over: Variable | None, monitor: Monitor) -> Self:
        """Return the whole list. Its parts are the groups of a variable, or else the documents."""
        vocabulary = runs.vocabulary
        sizes: Array = np.diff(vocabulary.document_bounds)
        if settings.size_in == "characters":
            sizes = vocabulary.tokens.index.corpus.lengths * (sizes > 0)
        size, parts, totals, unplaced = int(sizes.sum()), Stretches.between(runs.document_bounds), runs.counts, 0
        if over:
            placed = np.argsort(over.groups, kind="stable")[np.count_nonzero(over.groups == MISSING) :]
            parts = parts._replace(parts=over.groups).take(placed)
            sizes = np.bincount(parts.parts, sizes[placed], len(over.values))
            if unplaced := int(np.count_nonzero(vocabulary.selected & (over.groups == MISSING))):
                totals = tally(runs.items, parts, len(runs), monitor.part(0, 0.3)).counts
        spread = dispersion(runs.items, parts, totals, sizes, monitor.part(0.3, 1))
        return cls(runs, settings, size, spread, unplaced, Hidden({}, np.ones(len(runs), bool)))

    def filtered(self, where: WordFilter, stop_words: Sequence[str] = ()) -> Self:
        runs = self.runs
        reasons: dict[str, Mask] = dict(by_size(runs.characters, runs.counts, where))
        for reason, words in by_kind(runs.vocabulary, where, stop_words):
            members = [runs.members[0], runs.members[-1]] if reason in _HIDING_AT_THE_ENDS else runs.members
            reasons[reason] = np.any([words[member] for member in members], axis=0)
        return replace(self, hidden=replace(self.hidden, reasons=reasons))

    def table(self) -> Table:
        """Return the columns of the runs and `rate dp dp_norm juilland_d`, commonest first."""
        spread, in_words = self.spread, self.settings.size_in == "words"
        rate_help = _("Occurrences in a million words.") if in_words else _("Occurrences in a million characters.")
        dp_help = _("Gries' deviation of proportions: 0 is spread evenly over the parts, and near 1 is in one place.")
        undefined = " " + _("Undefined with one part, or if the word is in none.")
        columns = [
            *self.runs.columns(),
            number_column("rate", _("Per million"), self.runs.counts * (1e6 / max(self.size, 1)), rate_help, digits=2),
            number_column("dp", _("DP"), spread.dp, dp_help + undefined),
            number_column("dp_norm", _("DP norm"), spread.normalised_dp, _("DP scaled to reach 1.") + undefined),
            number_column("juilland_d", _("D"), spread.juilland_d, _("Juilland's D: 1 is even.") + undefined),
        ]
        return Table(columns, self.runs.ranked[self.hidden.shown[self.runs.ranked]])

    def summary(self) -> str:
        """Return what was counted, and what was left out."""
        settings, parts = self.settings, self.spread.part_count
        size = _("{size:,} words.") if settings.size_in == "words" else _("{size:,} characters.")
        if settings.dispersion_over:
            over = ngettext(
                "Dispersion over {count:,} group of {name}.", "Dispersion over {count:,} groups of {name}.", parts
            )
        else:
            over = ngettext("Dispersion over {count:,} document.", "Dispersion over {count:,} documents.", parts)
        unplaced = ngettext("{count:,} document is in no group.", "{count:,} documents are in no group.", self.unplaced)
        sentences = (
            counted_note(self.share),
            size.format(size=self.size),
            over.format(count=parts, name=settings.dispersion_over),
            unplaced.format(count=self.unplaced) if self.unplaced else "",
            self.hidden.summary(),
        )
        return " ".join(filter(None, sentences))

    @cached_property
    def plotted(self) -> Array:
        """The run behind each point of the figure. The long tail is thinned to what a logarithmic axis can show."""
        return self.runs.ranked[self._plotted_ranks - 1]

    def figure(self) -> Scatter:
        """Return count against rank on logarithmic axes. Hidden rows keep their ranks, and are drawn faint."""
        runs, ranks, rows, shown = self.runs, self._plotted_ranks, self.plotted, self.hidden.shown
        counts = runs.counts[rows]

        def label(point: int) -> str:
            return " ".join(runs.words(rows[point]))

        def details(point: int) -> str:
            template = _("{word}: rank {rank:,}, count {count:,}")
            return template.format(word=label(point), rank=ranks[point], count=counts[point])

        def data() -> Table:
            word, count, *_rest = runs.columns()
            rank = number_column("rank", _("Rank"), np.argsort(runs.ranked) + 1)
            return Table([rank, word, count, number_column("hidden", _("Hidden"), (~shown).astype(int))], runs.ranked)

        return Scatter(
            title=_("Count by rank"),
            points=np.column_stack([ranks, counts]).astype(float),
            level=Axis.spanning(_("Rank"), ranks, logarithmic=True).cut(0, 1.15),  # with room for the last labels
            upright=Axis.spanning(_("Count"), counts, logarithmic=True),
            label=label,
            details=details,
            data=data,
            hues=np.where(shown[rows], 0, FAINT),
            most_labels=12,
        )

    @cached_property
    def _plotted_ranks(self) -> Array:
        """Ranks from 1. The first points get the labels: they are spaced along the axis, each the last of its count."""
        last, falling = len(self.runs), -self.runs.counts[self.runs.ranked]
        if not last:
            return np.empty(0, int)
        few, more, many = (np.geomspace(1, last, count).round().astype(int) for count in (10, 100, _MOST_RANKS))
        labelled = np.searchsorted(falling, falling[np.append(few, more) - 1], "right")
        ranks = np.concatenate([labelled, many, np.arange(min(last, _MOST_RANKS)) + 1])
        return ranks[np.sort(np.unique(ranks, return_index=True)[1])]
