"""The table of a corpus's repeated phrases, and its filters."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, Symbols
from kugiri.corpus.columns import LONGEST_SHOWN, shortened
from kugiri.corpus.corpus import matching
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.scripts import letter_scripts, script_pattern
from kugiri.errors import InputError
from kugiri.jit import kernel
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import any_between, bits_at, bits_where
from kugiri.substrings.maximal import MaximalSubstrings, maximal_substrings
from kugiri.substrings.ranking import reading_scores
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.table import Column, Table, number_column

_SPELLINGS_POLLED = 7


@dataclass(frozen=True, eq=False)
class Phrases:
    """The maximal substrings of the selected documents. The rows of their table are their numbers."""

    index: Index
    suffixes: Ints
    """Those of the selected documents."""
    found: MaximalSubstrings
    scores: Floats
    settings: SubstringSettings

    def __len__(self) -> int:
        return len(self.scores)

    def table(self, where: PhraseFilter | None = None) -> Table:
        """Return the phrases that pass the filter, unsorted. Sort by `score`, descending, for the default order."""
        found, repeats = self.found, self.settings.repeats
        score_help = _("How much the phrase is worth reading: whole, distinctive and widely used.")
        score = number_column("score", _("Score"), self.scores, score_help, digits=1)
        columns = [
            Column(
                "substring",
                _("Phrase"),
                lambda rows: shortened(self.index.corpus, *self._spellings(rows)),
                [found.firsts.take, found.lengths.take],
                lambda rows, text: self.index.spans_containing(text, *self._spans(rows)),
            ),
            number_column("count", _("Count"), found.counts, _("Occurrences, overlapping ones included.")),
            number_column("documents", _("Documents"), found.documents, _("Documents that hold the phrase.")),
            Column(
                "per_document",
                _("Per document"),
                lambda rows: self._per_document(rows).round(2).tolist(),
                [self._per_document],
                help=_("The mean count in the documents that hold the phrase."),
            ),
            number_column(
                f"documents_{repeats}_or_more",
                _("{repeats}+ times").format(repeats=repeats),
                found.repeating,
                _("Documents that hold the phrase {repeats} times or more.").format(repeats=repeats),
            ),
            number_column("length", _("Length"), found.lengths, _("Characters.")),
            replace(score, keys=[self._merit]),
        ]
        if tests := list(self._tests(where or PhraseFilter())):
            return Table(columns, np.flatnonzero(functools.reduce(np.logical_and, tests)).astype(np.int32))
        return Table.of(columns, len(self))

    def text(self, phrase: int) -> str:
        """Return a phrase whole, as it is usually spelt."""
        starts, ends = self._spellings(np.array([phrase], np.int32))
        return self.index.corpus.extract(starts[0], ends[0])

    def hits(self, phrase: int) -> Hits:
        first = self.found.firsts[phrase]
        starts = np.sort(self.suffixes[first : first + self.found.counts[phrase]])
        return Hits(self.index, starts, starts + self.found.lengths[phrase])

    def scripts(self) -> list[str]:
        """Return the scripts that the filter can ask for in this corpus."""
        return sorted(filter(None, letter_scripts(self.index.copy.alphabet).values))

    def _merit(self, rows: Ints) -> Floats:
        """Rank by score, and the millions with none by count: one key spares sorting through their ties."""
        scores = self.scores.take(rows)
        return np.where(scores > 0, scores, np.float32(-1) / self.found.counts.take(rows).astype(np.float32))

    def _per_document(self, rows: Ints) -> Floats:
        return self.found.counts[rows] / self.found.documents[rows]

    def _spans(self, rows: Ints | slice) -> tuple[Ints, Ints]:
        starts = self.found.positions[rows]
        return starts, starts + self.found.lengths[rows]

    def _spellings(self, rows: Ints) -> tuple[Array, Array]:
        """Return a span of the stored text for each phrase, in the spelling that most of a few occurrences have."""
        copy, found = self.index.copy, self.found
        if copy.symbols is self.index.corpus.symbols:
            return self._spans(rows)
        spread = (np.arange(_SPELLINGS_POLLED) + 0.5) / _SPELLINGS_POLLED
        polled = self.suffixes[found.firsts[rows, None] + (found.counts[rows, None] * spread).astype(np.int32)]
        starts, ends = copy.stored(polled), copy.stored(polled + found.lengths[rows, None])
        _elect_spellings(self.index.corpus.symbols, starts, ends)
        return starts[:, 0], ends[:, 0]

    def _tests(self, where: PhraseFilter) -> Iterator[Mask]:
        """Yield a mask for each condition. None reads a phrase, so long phrases cost no more than short ones."""
        found, text = self.found, self.index.copy.symbols
        for values, least, most, usual in (
            (found.lengths, where.min_length, where.max_length, 1),
            (found.counts, where.min_count, where.max_count, 2),
        ):
            if least > usual:
                yield values >= least
            if most:
                yield values <= most
        if where.contains:
            yield self.index.spans_containing(where.contains, *self._spans(slice(None)))
        for edge, at_end in (where.starts_with, False), (where.ends_with, True):
            if edge:
                positions, length = self.index.locate(edge)
                if at_end:
                    places = found.positions + found.lengths
                    marked = bits_at(positions + length, len(text))
                else:
                    places, marked = found.positions, bits_at(positions, len(text))
                yield any_between(marked, places, places + 1) & (found.lengths >= length)
        if where.script:
            pattern = script_pattern(where.script)
            if not pattern:
                raise InputError(
                    "{name} is not a Unicode script. This text has {scripts}.",
                    name=where.script,
                    scripts=", ".join(self.scripts()),
                )
            letters = matching(self.index.copy.alphabet, rf"[{pattern}--[\p{{P}}\p{{S}}]]")
            yield ~any_between(bits_where(text, ~letters), *self._spans(slice(None)))


def find_phrases(index: Index, selected: Mask, settings: SubstringSettings, monitor: Monitor) -> Phrases:
    """Return every maximal substring of the selected documents, as if they were the whole corpus."""
    suffixes = index.within(index.suffixes, selected, monitor.part(0, 0.1))
    found = maximal_substrings(index, suffixes, settings.repeats, monitor.part(0.1, 0.8))
    scores = reading_scores(index.copy, suffixes, found, int(selected.sum()), monitor.part(0.8, 1))
    return Phrases(index, suffixes, found, scores, settings)


@kernel
def _elect_spellings(stored: Symbols, starts: Ints, ends: Ints) -> None:
    """Move to the front of each row the span whose text wins a majority vote (Boyer and Moore 1991)."""
    for row in range(len(starts)):
        winner = lead = 0
        for voter in range(starts.shape[1]):
            winner = voter if lead == 0 else winner
            one, other = starts[row, winner], starts[row, voter]
            length = min(ends[row, winner] - one, ends[row, voter] - other, LONGEST_SHOWN)
            same = 0
            while same < length and stored[one + same] == stored[other + same]:
                same += 1
            lead += 1 if same == length else -1
        starts[row, 0], ends[row, 0] = starts[row, winner], ends[row, winner]
