"""Negations scored against gold as the *SEM 2012 shared task scores them (Morante and Blanco 2012)."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kugiri.corpus.plain_words import plain_words
from kugiri.corpus.scores import Agreement, measure_table
from kugiri.corpus.spans import Spans
from kugiri.fixed_terms import FixedTerm, with_fixed_terms
from kugiri.messages import N_, _
from kugiri.negation.annotations import CUE, SCOPE, Annotated
from kugiri.negation.tables import Cells, Negations, Passage, Role
from kugiri.negation.words import Words
from kugiri.table import Table, text_column

_Tokens = frozenset[tuple[int, int, int]]
"""Words by number, each with the start and end of the part of it that is meant."""


class Mistake(NamedTuple):
    gold: int
    found: int
    """The number of the negation on each side, or -1 if there is none."""
    problem: str


class _Negation(NamedTuple):
    number: int = -1
    cue: _Tokens = frozenset()
    scope: _Tokens = frozenset()


@dataclass(frozen=True, eq=False)
class NegationScores:
    """A negation is compared with the gold one whose cue shares a word with its own. Punctuation is ignored."""

    gold: Negations
    found: Negations
    cues: Agreement
    """As in the task, a cue that is found in part is missed, and is not also a wrong prediction."""
    scope_tokens: Agreement
    whole: Agreement
    """Negations whose cue and scope are both exactly right."""
    mistakes: list[Mistake]

    @classmethod
    def of(cls, annotated: Annotated, found: Negations) -> Self:
        """The words are the gold's own, if it has any. What was found outside its sentences is passed over."""
        corpus, gold = annotated.corpus, Negations(annotated.corpus, annotated.spans, annotated.sentences)
        words = Words.of(corpus, annotated.given_words or plain_words(corpus, *annotated.sentences))
        wanted, predicted = list(_negations(words, gold)), list(_negations(words, found))
        pairs = sorted(_paired(wanted, predicted), key=lambda pair: min(pair[0].cue or pair[1].cue))
        right_cues, extra = sum(one.cue == other.cue for one, other in pairs), len(pairs) - len(wanted)
        tokens = (sum(len(each.scope) for each in side) for side in (wanted, predicted))
        mistakes = [
            Mistake(one.number, other.number, _problem(one, other)) for one, other in pairs if one[1:] != other[1:]
        ]
        return cls(
            gold,
            found,
            Agreement(len(wanted), right_cues + extra, right_cues),
            Agreement(next(tokens), next(tokens), sum(len(one.scope & other.scope) for one, other in pairs)),
            Agreement(len(wanted), len(predicted), len(pairs) - len(mistakes)),
            mistakes,
        )

    @property
    def summary(self) -> str:
        template = _("F1 is {cues:.3f} for cues and {scopes:.3f} for the words of scopes.")
        return f"{template.format(cues=self.cues.f1, scopes=self.scope_tokens.f1)} {self.found.note}"

    def table(self) -> Table:
        """Return `measure value`."""
        parts = {"cue": self.cues, "scope_token": self.scope_tokens, "whole": self.whole}
        ratios = itertools.product(parts, ("precision", "recall", "f1"))
        measures = {f"{part}_{ratio}": getattr(parts[part], ratio) for part, ratio in ratios}
        return measure_table(measures | {"gold_cues": self.whole.reference, "found_cues": self.whole.predicted})

    def errors(self) -> Table:
        """Return `problem gold_cue found_cue gold_scope found_scope sentence`. Rows are places in `mistakes`."""
        mistakes = self.mistakes

        def texts(side: int, label: int) -> list[str]:
            negations = (self.gold, self.found)[side]
            return [negations.text(each[:2][side], label) if each[:2][side] >= 0 else "" for each in mistakes]

        columns = [
            with_fixed_terms(text_column("problem", _("Problem"), [FixedTerm(each.problem) for each in mistakes])),
            text_column("gold_cue", _("Gold cue"), texts(0, CUE)),
            text_column("found_cue", _("Cue found"), texts(1, CUE)),
            text_column("gold_scope", _("Gold scope"), texts(0, SCOPE)),
            text_column("found_scope", _("Scope found"), texts(1, SCOPE)),
            text_column("sentence", _("Sentence"), Cells(len(mistakes), lambda row: self.passage(row).text)),
        ]
        return Table.of(columns, len(mistakes))

    def passage(self, mistake: int) -> Passage:
        """Return a mistake's sentence, in which what only the gold has is missed, and what only the model has extra."""
        sides = list(zip((self.gold, self.found), self.mistakes[mistake][:2], strict=True))
        starts, ends = zip(*(side.extent(number) for side, number in sides if number >= 0), strict=True)
        start, end = min(starts), max(ends)
        gold, found = (
            side.roles(number, start, end) if number >= 0 else np.zeros(end - start) for side, number in sides
        )
        roles = np.select([gold > found, gold < found], [Role.MISSED, Role.EXTRA], gold)
        return Passage(self.gold.corpus.extract(start, end), roles.astype(np.int8))


def _paired(gold: list[_Negation], found: list[_Negation]) -> Iterator[tuple[_Negation, _Negation]]:
    waiting = {each.number: each for each in found}
    at_token = {token: each.number for each in found for token, _start, _end in each.cue}
    for negation in gold:
        sharing = (at_token.get(token, -1) for token, _start, _end in sorted(negation.cue))
        yield negation, waiting.pop(next(filter(waiting.__contains__, sharing), -1), _Negation())
    yield from ((_Negation(), each) for each in waiting.values())


def _problem(gold: _Negation, found: _Negation) -> str:
    if not (gold.cue and found.cue):
        return N_("cue missed") if gold.cue else N_("extra cue")
    return N_("scope differs") if gold.cue == found.cue else N_("cue differs")


def _negations(words: Words, negations: Negations) -> Iterator[_Negation]:
    starts, ends, punctuation = words.layer.starts, words.layer.ends, words.punctuation

    def tokens(pieces: Spans) -> _Tokens:
        stretches = zip(pieces.starts, pieces.ends, *words.covered(pieces.starts, pieces.ends), strict=True)
        return frozenset(
            (token, max(start, starts[token]), min(end, ends[token]))
            for start, end, first, stop in stretches
            for token in range(first, stop)
            if not punctuation[token]
        )

    for number in range(len(negations)):
        if cue := tokens(negations.pieces(number, CUE)):
            yield _Negation(number, cue, tokens(negations.pieces(number, SCOPE)))
