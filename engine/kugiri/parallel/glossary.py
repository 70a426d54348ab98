"""A bilingual glossary: the phrases whose words are linked to each other and to nothing else (Och and Ney 2004)."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.capacity import require_memory
from kugiri.learning.ibm_lexicon import numbered_couples
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.parallel.concordance import ParallelLines
from kugiri.parallel.finding import Runs
from kugiri.parallel.links import Alignment
from kugiri.parallel.pairs import Side, is_punctuation
from kugiri.parallel.settings import GlossarySettings
from kugiri.parallel.tables import run_column
from kugiri.table import Table, number_column


class _Phrases(NamedTuple):
    """All of a side's runs of words, by their length less 1 and their first token."""

    numbers: Ints
    """Equal for equal words. It is 0 for a run that has punctuation, leaves its sentence or is filtered out."""
    counts: Array

    @classmethod
    def of(cls, side: Side, selected: Mask, longest: int, monitor: Monitor) -> Self:
        words, bounds = side.forms.codes, side.words.sentences
        usable = np.zeros(len(words) + longest, bool)
        usable[ranges(bounds[:-1][selected], bounds[1:][selected])] = True
        usable[: len(words)] &= ~is_punctuation(side.forms.values)[words]
        firsts = np.flatnonzero(usable)
        usable[bounds] = False  # No run goes on into the next sentence.
        numbers, known, taken = np.zeros((longest, len(words)), np.int32), np.zeros(len(firsts), np.int32), 1
        for length in range(longest):
            monitor.progress(length / longest)
            known, examples = numbered_couples(known, words[firsts + length])
            numbers[length, firsts] = known + taken
            going_on, taken = usable[firsts + length + 1], taken + len(examples)
            firsts, known = firsts[going_on], known[going_on]
        return cls(numbers, np.bincount(numbers.ravel()))

    def of_runs(self, runs: Runs) -> Ints:
        return self.numbers[runs.stops - runs.firsts - 1, runs.firsts]


@dataclass(frozen=True, eq=False)
class Glossary:
    """The rows of the table are entries."""

    occurrences: ParallelLines
    entries: Ints
    """The entry of each occurrence."""
    examples: Ints
    """An occurrence of each entry."""
    totals: tuple[Array, Array]
    """How often each entry's source occurs in all, and its target."""
    least: int

    @classmethod
    def of(cls, alignment: Alignment, selected: Mask, settings: GlossarySettings, monitor: Monitor) -> Self:
        bitext, longest = alignment.bitext, settings.longest
        require_memory((40 + 20 * longest) * (len(bitext.source.words) + len(bitext.target.words)), _("Glossary"))
        source = _Phrases.of(bitext.source, selected, longest, monitor.part(0, 0.3))
        target = _Phrases.of(bitext.target, selected, longest, monitor.part(0.3, 0.6))
        found = _consistent(alignment, source.numbers > 0, settings, monitor.part(0.6, 0.9))
        found = found.where(target.of_runs(found.counterparts) > 0)
        sources, targets = source.of_runs(found.hits), target.of_runs(found.counterparts)
        entries = numbered_couples(sources, targets)[0]
        examples = found.examples(entries)
        totals = source.counts[sources[examples]], target.counts[targets[examples]]
        return cls(found, entries, examples, totals, settings.min_count)

    def table(self) -> Table:
        """Return `source target count forward backward dice`, commonest first."""
        found, counts, (sources, targets) = self.occurrences, np.bincount(self.entries), self.totals
        helps = (
            _("How often the two are linked to each other and to nothing else."),
            _("Of all the occurrences in the text, the share that has this translation."),
            _("Of all the occurrences in the translations, the share that translates this text."),
            _("Dice's coefficient, which is near 1 only if both shares are."),
        )
        columns = [
            run_column("source", _("Text"), found.sides[0], found.hits.take(self.examples).take),
            run_column("target", _("Translation"), found.sides[1], found.counterparts.take(self.examples).take),
            number_column("count", _("Count"), counts, helps[0]),
            number_column("forward", _("Of the text"), counts / sources, helps[1], digits=3),
            number_column("backward", _("Of the translation"), counts / targets, helps[2], digits=3),
            number_column("dice", _("Strength"), 2 * counts / (sources + targets), helps[3], digits=3),
        ]
        table = Table.of(columns, len(counts)).where(counts >= self.least)
        return table.sorted_by("dice", descending=True).sorted_by("count", descending=True)

    def lines(self, entry: int) -> ParallelLines:
        return self.occurrences.where(self.entries == entry)


def _consistent(alignment: Alignment, usable: Mask, settings: GlossarySettings, monitor: Monitor) -> ParallelLines:
    """Return the pairs of runs that begin and end with linked words, and have no link to the outside."""
    links, size, other_size = alignment.links, usable.shape[1], len(alignment.bitext.target.words)
    before, other_before = (
        np.append(0, np.cumsum(np.bincount(tokens, minlength=count)))
        for tokens, count in ((links.source, size), (links.target, other_size))
    )
    linked = np.diff(before) > 0
    # For each length, the range of the tokens that each run is linked to.
    lows, highs = [np.full(size, other_size, np.int32)], [np.zeros(size, np.int32)]
    lows[0][linked], highs[0][linked] = links.target[before[:-1][linked]], links.target[before[1:][linked] - 1] + 1
    found = []
    for length in range(1, settings.longest + 1):
        monitor.progress(length / settings.longest)
        firsts = np.flatnonzero(usable[length - 1] & linked)
        firsts = firsts[linked[firsts + length - 1]]
        low, high = lows[-1][firsts], highs[-1][firsts]
        keep = before[firsts + length] - before[firsts] == other_before[high] - other_before[low]
        keep &= high - low <= settings.longest
        for cut in range(1, 0 if settings.word_for_word else length):
            head, tail = cut - 1, length - cut - 1
            keep &= (highs[head][firsts] > lows[tail][firsts + cut]) & (lows[head][firsts] < highs[tail][firsts + cut])
        found.append(np.stack([firsts, firsts + length, low, high])[:, keep])
        lows.append(np.minimum(lows[-1][:-1], lows[0][length:]))
        highs.append(np.maximum(highs[-1][:-1], highs[0][length:]))
    edges = np.hstack(found).astype(np.int32)
    return ParallelLines(alignment, False, Runs(*edges[:2]), Runs(*edges[2:]))
