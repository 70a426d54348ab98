"""A parallel concordance: each hit in its sentence, beside its counterpart in the other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.corpus.columns import LONGEST_SHOWN
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.parallel.finding import Runs
from kugiri.parallel.links import Alignment, Links
from kugiri.parallel.pairs import Side
from kugiri.parallel.tables import place_columns, run_column
from kugiri.structures.span_table import number_spans
from kugiri.table import Column, Table, number_column

_CONTEXT = LONGEST_SHOWN // 5
"""Words on either side."""
_WIDEST_GAP = 2
"""A counterpart runs on over so many words that are not linked to the hit."""


@dataclass(frozen=True, eq=False)
class ParallelLines:
    """The rows of `table` are hits, and those of `translations` are the numbers in `kinds`."""

    alignment: Alignment
    in_translation: bool
    """Whether the hits lie in the translations, and their counterparts in the text."""
    hits: Runs
    counterparts: Runs
    """Empty, at the start of its sentence, for a hit with no link."""

    @classmethod
    def found(cls, alignment: Alignment, text: str, selected: Mask, *, in_translation: bool, whole: bool) -> Self:
        bitext = alignment.bitext.swapped() if in_translation else alignment.bitext
        hits = bitext.source.spelling.find(text, whole=whole)
        pairs = bitext.source.pairs_of(hits.firsts)
        hits, pairs = hits.take(selected[pairs]), pairs[selected[pairs]]
        links = alignment.links_back if in_translation else alignment.links
        return cls(alignment, in_translation, hits, _counterparts(links, hits, bitext.target.words.sentences[pairs]))

    def __len__(self) -> int:
        return len(self.hits.firsts)

    @property
    def sides(self) -> tuple[Side, Side]:
        """That of the hits, and that of their counterparts."""
        bitext = self.alignment.bitext
        return (bitext.target, bitext.source) if self.in_translation else (bitext.source, bitext.target)

    @cached_property
    def pairs(self) -> Ints:
        return self.sides[0].pairs_of(self.hits.firsts)

    @cached_property
    def kinds(self) -> Ints:
        """For each hit, a number that it shares with those whose counterpart is the same words."""
        firsts, stops = (edge.astype(np.int32) for edge in self.counterparts)
        return number_spans(self.sides[1].forms.codes, firsts, stops, Monitor())[0]

    def examples(self, kinds: Ints) -> Ints:
        """Return a line of each kind, in the usual spelling: one whose capital does not just begin a sentence."""
        usual = np.ones(len(self))
        for side, runs in zip(self.sides, (self.hits, self.counterparts), strict=True):
            usual *= np.bincount(side.spelt.codes)[side.spelt.codes[runs.firsts]]
        order, examples = np.argsort(-usual, kind="stable")[::-1], np.empty(kinds.max(initial=-1) + 1, np.int32)
        examples[kinds[order]] = order  # The last to be written wins.
        return examples

    def marked(self, hit: int) -> tuple[range, range]:
        """Return the tokens of a line that stand out, in the text and in the translation."""
        own, other = (range(runs.firsts[hit], runs.stops[hit]) for runs in (self.hits, self.counterparts))
        return (other, own) if self.in_translation else (own, other)

    def table(self) -> Table:
        """Return `pair left match right other_left counterpart other_right`."""
        own = self._columns(self.sides[0], self.hits, ("left", "match", "right"), _("Match"))
        names = "other_left", "counterpart", "other_right"
        other = self._columns(self.sides[1], self.counterparts, names, _("Counterpart"))
        return Table.of([*place_columns(self.alignment.bitext, self.pairs), *own, *other], len(self))

    def translations(self) -> Table:
        """Return `counterpart count share`, commonest first. The hits with no link have an empty counterpart."""
        counts, examples = np.bincount(self.kinds), self.counterparts.take(self.examples(self.kinds))
        columns = [
            run_column("counterpart", _("Counterpart"), self.sides[1], examples.take),
            number_column("count", _("Count"), counts),
            number_column("share", _("Share"), counts / max(len(self), 1), _("Of all the hits."), digits=2),
        ]
        return Table.of(columns, len(counts)).sorted_by("count", descending=True)

    def where(self, keep: Mask) -> Self:
        return replace(self, hits=self.hits.take(keep), counterparts=self.counterparts.take(keep))

    def _columns(self, side: Side, runs: Runs, names: tuple[str, str, str], title: str) -> list[Column]:
        def before(rows: Ints) -> Runs:
            firsts = runs.firsts[rows]
            return Runs(np.maximum(side.words.sentences[self.pairs[rows]], firsts - _CONTEXT), firsts)

        def after(rows: Ints) -> Runs:
            stops = runs.stops[rows]
            return Runs(stops, np.minimum(side.words.sentences[self.pairs[rows] + 1], stops + _CONTEXT))

        return [
            run_column(names[0], _("Before"), side, before, backwards=True),
            run_column(names[1], title, side, runs.take),
            run_column(names[2], _("After"), side, after),
        ]


def _counterparts(links: Links, hits: Runs, nowhere: Array) -> Runs:
    """Where the linked words lie far apart, take the cluster with the most probability."""
    firsts, stops = (links.source.searchsorted(edge.astype(np.int32)) for edge in hits)
    chosen = ranges(firsts, stops)
    owners: Array = np.cumsum(stops - firsts).searchsorted(np.arange(len(chosen)), "right")
    chosen = chosen[np.lexsort([links.target[chosen], owners])]
    tokens, found = links.target[chosen], Runs(nowhere.copy(), nowhere.copy())
    if len(chosen):
        starts = np.flatnonzero(np.append(True, (np.diff(owners) > 0) | (np.diff(tokens) > _WIDEST_GAP + 1)))
        lasts = np.append(starts[1:], len(tokens)) - 1
        order = np.argsort(np.add.reduceat(links.probability[chosen], starts), kind="stable")
        starts, lasts = starts[order], lasts[order]
        found.firsts[owners[starts]], found.stops[owners[starts]] = tokens[starts], tokens[lasts] + 1  # The last wins.
    return found
