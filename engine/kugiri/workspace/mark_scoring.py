"""Scoring spans against gold: those of a file, of a result, or of a labeller that has not seen the answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kugiri.arrays import Ints, Mask
from kugiri.corpus.carried_spans import joined_spans
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.marked_text import MarkedText, Move, Stretches
from kugiri.corpus.spans import Spans
from kugiri.errors import InputError
from kugiri.marks.labeller import Text
from kugiri.marks.scores import Score, SpanScores
from kugiri.marks.stage import unplotted
from kugiri.marks.tables import error_places, error_table, label_scores, measures
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.table import Table
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.mark_learning import Recipe, learn
from kugiri.workspace.mark_results import Marks
from kugiri.workspace.marked_files import read_marks

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Scored:
    corpus: Corpus
    scores: SpanScores
    absent: int = 0
    """Passages of the gold that the corpus lacks, and that were not scored."""

    @classmethod
    def of(cls, gold: MarkedText, predicted: Spans, absent: int = 0) -> "Scored":
        """Score where the gold is complete."""
        sides = (spans.take(gold.complete.touching(spans.starts, spans.ends)) for spans in (gold.spans, predicted))
        return cls(gold.corpus, SpanScores.of(*sides), absent)

    @property
    def total(self) -> Score:
        """It has `precision`, `recall` and `f1`."""
        return self.scores.total

    def table(self) -> Table:
        """Return `measure value`."""
        return measures(self.scores)

    def by_label(self) -> Table:
        return label_scores(self.scores)

    def errors(self) -> Table:
        return error_table(self.corpus, self.scores)

    @cached_property
    def places(self) -> tuple[Ints, Ints]:
        """Where the rows of `errors` lie."""
        return error_places(self.scores)


def score_marks(
    marks: Marks, gold: MarkedText | AnyPath, *, encoding: str = "", monitor: Monitor | None = None
) -> Scored:
    """Score a result in those of the selected documents' sentences that the gold has."""
    monitor = monitor or Monitor()
    given = gold if isinstance(gold, MarkedText) else read_marks(gold, encoding=encoding, corpus=marks.corpus)
    placed, absent = given.over(marks.corpus, monitor)
    if not len(placed.complete.starts):
        raise InputError("No marked sentence of the gold is in the corpus. Choose the marks of this same text.")
    return Scored.of(within(placed, marks.selected), marks.spans, absent)


def score_span_files(
    gold: AnyPath, predicted: AnyPath, *, encoding: str = "", monitor: Monitor | None = None
) -> Scored:
    """Score one file's spans against another's. They hold the same text but for white space, in any two formats."""
    monitor = monitor or Monitor()
    right = read_marks(gold, encoding=encoding, monitor=monitor.part(0, 0.5))
    if not right.spans:
        raise InputError("{file} marks no spans. Give the gold first, with tags such as B-PER.", file=gold)
    found = read_marks(predicted, encoding=encoding, corpus=right.corpus, monitor=monitor.part(0.5, 1))
    # As one document each, since two files may part the same text differently. No position moves.
    whole = Corpus.from_texts(["\n".join(found.corpus.texts())])
    move = Move(right.passages, right.corpus, whole, monitor)
    if move.absent:
        start = int(right.passages.starts[move.first_absent])
        raise InputError(
            "{predicted} lacks {count} of the sentences of {gold}, the first of which begins “{text}”.",
            predicted=predicted,
            count=move.absent,
            gold=gold,
            text=right.corpus.extract(start, min(start + 40, right.passages.ends[move.first_absent])),
        )
    return Scored.of(replace(right.moved(move), corpus=found.corpus), found.spans)


def cross_validate(text: Text, decided: MarkedText, recipe: Recipe, monitor: Monitor) -> Scored:
    """Score each complete sentence by a labeller that was learned without it. Neighbours are held out together."""
    complete = np.flatnonzero(decided.complete.holding(*text.words.sentence_spans))
    if len(complete) < FOLDS:
        raise InputError("A score needs {count} accepted sentences, or a gold file.", count=FOLDS)
    found, labeller = [], None
    for fold, held in enumerate(np.array_split(complete, FOLDS)):
        words, part = text.words.take_sentences(held), monitor.part(fold / FOLDS, (fold + 1) / FOLDS, _("Scoring"))
        rest = without(decided, text, Stretches(*words.sentence_spans))
        labeller = learn(text, rest, recipe, unplotted(part), labeller)
        found.append(labeller.apply(text.corpus, words, part.part(1, 1)).spans)
    return Scored.of(decided, joined_spans(found))


def without(decided: MarkedText, text: Text, held: Stretches) -> MarkedText:
    """Return what is decided in the sentences that do not touch some stretches."""
    starts, ends = text.words.sentence_spans
    keep = decided.complete.holding(starts, ends) & ~held.touching(starts, ends)
    spans = decided.spans.take(~held.touching(decided.spans.starts, decided.spans.ends))
    return replace(decided, spans=spans, complete=Stretches(starts[keep], ends[keep]))


def within(text: MarkedText, selected: Mask) -> MarkedText:
    keep = selected[text.corpus.documents_at(text.complete.starts)]
    return replace(text, complete=Stretches(text.complete.starts[keep], text.complete.ends[keep]))
