"""The table of a corpus's repeated phrases, and its filters."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.corpus.columns import shortened
from kugiri.corpus.corpus import matching
from kugiri.corpus.hits import Hits
from kugiri.corpus.index import Index
from kugiri.corpus.scripts import letter_scripts, script_pattern
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.bit_vector import any_between, bits_at, bits_where
from kugiri.substrings.maximal import MaximalSubstrings, maximal_substrings
from kugiri.substrings.ranking import reading_scores
from kugiri.substrings.settings import PhraseFilter, SubstringSettings
from kugiri.substrings.spellings import usual_spellings
from kugiri.table import Column, Table, number_column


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
        found = self.found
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
            *count_columns(found.counts, found.documents, found.repeating, found.lengths, self.settings.repeats),
            replace(score, keys=[self._merit]),
        ]
        if where and where != PhraseFilter():
            return Table(columns, np.flatnonzero(passing(self.index, found, where)).astype(np.int32))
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
        return _scripts(self.index)

    def _merit(self, rows: Ints) -> Floats:
        """Rank by score, and the millions with none by count: one key spares sorting through their ties."""
        scores = self.scores.take(rows)
        return np.where(scores > 0, scores, np.float32(-1) / self.found.counts.take(rows).astype(np.float32))

    def _spans(self, rows: Ints) -> tuple[Ints, Ints]:
        starts = self.found.positions[rows]
        return starts, starts + self.found.lengths[rows]

    def _spellings(self, rows: Ints) -> tuple[Array, Array]:
        found = self.found
        return usual_spellings(self.index, self.suffixes, found.firsts[rows], found.counts[rows], found.lengths[rows])


def find_phrases(index: Index, selected: Mask, settings: SubstringSettings, monitor: Monitor) -> Phrases:
    """Return every maximal substring of the selected documents, as if they were the whole corpus."""
    suffixes = index.within(index.suffixes, selected, monitor.part(0, 0.1))
    found = maximal_substrings(index, suffixes, settings.repeats, monitor.part(0.1, 0.8))
    scores = reading_scores(index.copy, suffixes, found, int(selected.sum()), monitor.part(0.8, 1))
    return Phrases(index, suffixes, found, scores, settings)


def count_columns(counts: Array, documents: Array, repeating: Array, lengths: Array, repeats: int) -> list[Column]:
    def per_document(rows: Ints) -> Floats:
        return counts[rows] / documents[rows]

    return [
        number_column("count", _("Count"), counts, _("Occurrences, overlapping ones included.")),
        number_column("documents", _("Documents"), documents, _("Documents that hold the phrase.")),
        Column(
            "per_document",
            _("Per document"),
            lambda rows: per_document(rows).round(2).tolist(),
            [per_document],
            help=_("The mean count in the documents that hold the phrase."),
        ),
        number_column(
            f"documents_{repeats}_or_more",
            _("{repeats}+ times").format(repeats=repeats),
            repeating,
            _("Documents that hold the phrase {repeats} times or more.").format(repeats=repeats),
        ),
        number_column("length", _("Length"), lengths, _("Characters.")),
    ]


def passing(index: Index, found: MaximalSubstrings, where: PhraseFilter) -> Mask:
    return functools.reduce(np.logical_and, _tests(index, found, where), np.ones(len(found.counts), bool))


def _scripts(index: Index) -> list[str]:
    return sorted(filter(None, letter_scripts(index.copy.alphabet).values))


def _tests(index: Index, found: MaximalSubstrings, where: PhraseFilter) -> Iterator[Mask]:
    """Yield a mask for each condition. None reads a phrase, so long phrases cost no more than short ones."""
    text = index.copy.symbols
    for values, least, most, usual in (
        (found.lengths, where.min_length, where.max_length, 1),
        (found.counts, where.min_count, where.max_count, 2),
    ):
        if least > usual:
            yield values >= least
        if most:
            yield values <= most
    if where.contains:
        yield index.spans_containing(where.contains, found.positions, found.positions + found.lengths)
    for edge, at_end in (where.starts_with, False), (where.ends_with, True):
        if edge:
            positions, length = index.locate(edge)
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
                scripts=", ".join(_scripts(index)),
            )
        letters = matching(index.copy.alphabet, rf"[{pattern}--[\p{{P}}\p{{S}}]]")
        yield ~any_between(bits_where(text, ~letters), found.positions, found.positions + found.lengths)
