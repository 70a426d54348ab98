"""What decisions add up to: each person's reading of a stretch of the corpus, and the result of them all."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from kugiri.arrays import Array, Mask, ranges
from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED, Decision
from kugiri.corpus.excerpt import Excerpt
from kugiri.corpus.layer import Layer
from kugiri.review.lazy import lazy
from kugiri.review.ledger import Ledger
from kugiri.review.marks import layer_marks, undecided
from kugiri.review.worked_on import moved_into

Tags = dict[tuple[int, int], Decision]
"""The last decision on the tag of each span. It counts while that span is a word."""


@dataclass(frozen=True, eq=False)
class Reading:
    start: int
    marks: Array
    """For the gap before each position from `start`."""
    tags: Tags = field(default_factory=dict)

    def take(self, decision: Decision) -> None:
        if decision.kind == "tag":
            self.tags[decision.start, decision.end] = decision
        elif decision.kind in ("gaps", "accept"):
            skipped = max(self.start - decision.start, 0)
            old = self.marks[decision.start + skipped - self.start : decision.end - self.start]
            new = np.frombuffer(decision.value[skipped : skipped + len(old)].encode(), np.uint8)
            np.copyto(old, new, where=new != UNDECIDED)

    def without(self, starts: Array, ends: Array) -> "Reading":
        """Return this reading with nothing decided in some spans of positions."""
        hidden = np.zeros(len(self.marks), bool)
        hidden[ranges(starts, ends) - self.start] = True
        tags = {span: decision for span, decision in self.tags.items() if not hidden[span[0] - self.start]}
        return Reading(self.start, np.where(hidden, np.uint8(UNDECIDED), self.marks), tags)

    def under(self, other: "Reading") -> "Reading":
        marks = np.where(other.marks == UNDECIDED, self.marks, other.marks)
        return Reading(self.start, marks, self.tags | other.tags)


class Readings:
    """Everyone's readings of a range of positions, of the corpus or of a `part` of it, as they were at the time."""

    def __init__(self, ledger: Ledger, start: int = 0, end: int | None = None, *, part: Excerpt | None = None) -> None:
        self.decisions, self._ledger, self._part = ledger.decisions(start, end), ledger, part
        self._start, self._end = start, len(ledger.corpus.symbols) if end is None else end
        if part:
            self.decisions, self._end = moved_into(part, self.decisions), part.spans.length
        self.people: dict[str, Reading] = defaultdict(self._empty)
        self.rulings = self._empty()
        for decision in self.decisions:
            (self.rulings if decision.role == "ruling" else self.people[decision.who]).take(decision)

    def of(self, who: str) -> Reading:
        """Return a person's own decisions."""
        return self.people.get(who) or self._empty()

    def seen_by(self, who: str) -> Reading:
        """Return the result as a person is shown it: where annotators differ, their own reading."""
        return self.result.under(self.of(who)).under(self.rulings)

    @lazy
    def source(self) -> Layer | None:
        """The source files' words."""
        source = self._ledger.source
        return self._part.inward(source) if source and self._part else source

    @lazy
    def disputed(self) -> Mask:
        """The gaps that one person cut and another joined, whether or not there is a ruling."""
        cut, joined = np.zeros((2, self._end - self._start), bool)
        for reading in self.people.values():
            cut |= reading.marks == CUT
            joined |= reading.marks == JOIN
        return cut & joined

    @lazy
    def result(self) -> Reading:
        """Rulings, over what the annotators do not dispute, over the source files' words."""
        return self._over(layer_marks(self.source, self._start, self._end) if self.source else self._empty().marks)

    @property
    def logged(self) -> Reading:
        """The result without the source files' words."""
        return self._over(self._empty().marks)

    def _over(self, marks: Array) -> Reading:
        agreed = Reading(self._start, marks).under(self._agreed())
        agreed.marks[self.disputed] = UNDECIDED
        return agreed.under(self.rulings)

    def _agreed(self) -> Reading:
        """One who knows a gap, or tags a word, is not contradicted by one who does not."""
        marks, tags = self._empty().marks, defaultdict(list)
        for reading in self.people.values():
            np.copyto(marks, reading.marks, where=(reading.marks != UNDECIDED) & (marks != CUT) & (marks != JOIN))
            for span, decision in reading.tags.items():
                tags[span].append(decision)
        unanimous = {
            span: max(given, key=lambda decision: decision.value)
            for span, given in tags.items()
            if len({decision.value for decision in given} - {""}) <= 1
        }
        return Reading(self._start, marks, unanimous)

    def _empty(self) -> Reading:
        return Reading(self._start, undecided(self._end - self._start))
