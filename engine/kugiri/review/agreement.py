"""How far two readings of one text agree."""

import math
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, ranges
from kugiri.corpus.decisions import CUT, JOIN
from kugiri.corpus.scores import Agreement, measure_table
from kugiri.messages import _
from kugiri.review.exchange import decided_in
from kugiri.review.ledger import Ledger
from kugiri.review.marks import gaps_within, is_known
from kugiri.review.readings import Reading, Readings
from kugiri.review.sentences import Sentences
from kugiri.review.worked_on import around, decided_spans
from kugiri.table import Table


@dataclass(frozen=True)
class PairAgreement:
    """Gaps are pooled over the sentences that both have worked on. An undefined measure is NaN."""

    sentences: int
    compared: int
    """The gaps that both decided. Those at a space or at the edge of a sentence are forced, and never count."""
    left_out: int
    """The gaps that either left unknown or undecided."""
    cuts: Agreement
    words: Agreement
    """Of the words that have no such gap in them or at their ends."""
    tags_compared: int
    """The words that both cut alike and tagged."""
    tags_agreed: int
    same_suggestions: bool | None = None
    """Whether both began from the same suggestions, which inflates agreement. None if that is not known."""

    @property
    def observed(self) -> float:
        differing = self.cuts.reference + self.cuts.predicted - 2 * self.cuts.correct
        return 1 - differing / self.compared if self.compared else math.nan

    @property
    def kappa(self) -> float:
        """Cohen's κ, with chance agreement from each person's own rate of cutting."""
        first, second = (cuts / max(self.compared, 1) for cuts in (self.cuts.reference, self.cuts.predicted))
        chance = first * second + (1 - first) * (1 - second)
        return (self.observed - chance) / (1 - chance) if chance < 1 else math.nan

    @property
    def tag_agreement(self) -> float:
        return self.tags_agreed / self.tags_compared if self.tags_compared else math.nan

    @property
    def notes(self) -> list[str]:
        """Why a measure is undefined, and what to bear in mind."""
        notes = []
        if not self.compared:
            notes.append(_("κ is undefined: there is no gap that both have decided."))
        elif math.isnan(self.kappa):
            notes.append(_("κ is undefined: both decided every shared gap the same one way."))
        if not self.tags_compared:
            notes.append(_("Tag agreement is undefined: there is no word that both have cut alike and tagged."))
        if self.same_suggestions:
            notes.append(_("Both began from the same suggestions, which inflates agreement."))
        return notes

    def table(self) -> Table:
        measures = {
            "kappa": self.kappa,
            "observed_agreement": self.observed,
            "boundary_f1": self.cuts.f1,
            "word_f1": self.words.f1,
            "tag_agreement": self.tag_agreement,
            "sentences": self.sentences,
            "gaps_compared": self.compared,
            "gaps_left_out": self.left_out,
            "tags_compared": self.tags_compared,
            "same_suggestions": math.nan if self.same_suggestions is None else int(self.same_suggestions),
        }
        return measure_table(measures)


def pair_agreement(ledger: Ledger, sentences: Sentences, one_person: str, another: str) -> PairAgreement:
    part = around(ledger.corpus, decided_spans(ledger, with_source=False))
    (first, second), sentences = map(Readings(ledger, part=part).of, (one_person, another)), sentences.within(part)
    shown = ledger.shown_to(one_person), ledger.shown_to(another)
    shared = np.flatnonzero(decided_in(sentences, first.marks) & decided_in(sentences, second.marks))
    gaps = gaps_within(sentences.corpus, sentences.starts[shared], sentences.ends[shared])
    both = gaps[is_known(first.marks[gaps]) & is_known(second.marks[gaps])]
    one, other = first.marks[both] == CUT, second.marks[both] == CUT
    tags = [pair for _span, pair in shared_tags(first, second)]
    return PairAgreement(
        sentences=len(shared),
        compared=len(both),
        left_out=len(gaps) - len(both),
        cuts=Agreement(int(one.sum()), int(other.sum()), int((one & other).sum())),
        words=word_agreement(sentences, shared, gaps, first.marks, second.marks),
        tags_compared=len(tags),
        tags_agreed=sum(a == b for a, b in tags),
        same_suggestions=bool(shown[0] & shown[1]) if all(shown) else None,
    )


def shared_tags(first: Reading, second: Reading) -> list[tuple[tuple[int, int], tuple[str, str]]]:
    """Return the span and both tags of each word that both have tagged."""
    return [
        (span, (first.tags[span].value, second.tags[span].value))
        for span in sorted(first.tags.keys() & second.tags.keys())
        if has_tagged_word(first, *span) and has_tagged_word(second, *span)
    ]


def has_tagged_word(reading: Reading, start: int, end: int) -> bool:
    """A tag no longer counts once its word was cut up or joined to another."""
    marks = reading.marks[start - reading.start : end - reading.start + 1].tolist()
    return (
        bool(reading.tags[start, end].value) and JOIN not in marks[:: end - start] and CUT not in marks[1 : end - start]
    )


def word_agreement(sentences: Sentences, chosen: Array, gaps: Array, first: Array, second: Array) -> Agreement:
    """Count each reading's words in some sentences, whose unforced gaps are given, and the words that both have.

    A stretch between two shared cuts is left out if it has a gap that either does not know.
    """
    inside = ranges(sentences.starts[chosen], sentences.ends[chosen])
    spaces = inside[sentences.white[inside - 1] & ~sentences.white[inside]]
    places = np.union1d(gaps, np.append(spaces, sentences.starts[chosen]))
    if not len(places):
        return Agreement(0, 0, 0)
    forced = ~np.isin(places, gaps)
    one, other = ((marks[places] == CUT) | (forced & (marks[places] != JOIN)) for marks in (first, second))
    one[0] = other[0] = True
    stretches = np.flatnonzero(one & other)
    sound = np.logical_and.reduceat(forced | (is_known(first[places]) & is_known(second[places])), stretches)
    counts = [np.add.reduceat(cuts.astype(np.int64), stretches)[sound] for cuts in (one, other)]
    return Agreement(int(counts[0].sum()), int(counts[1].sum()), int(((counts[0] == 1) & (counts[1] == 1)).sum()))
