"""Which sentence comes next: the one that teaches the most, or the next in the text."""

from typing import NamedTuple, Protocol, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.review.shown import Place

_AHEAD = 50


class _Sentences(Protocol):
    @property
    def documents(self) -> Ints: ...


class Task(Protocol):
    """What a review of words and the marking of spans have in common."""

    @property
    def sentences(self) -> _Sentences: ...
    @property
    def can_undo(self) -> bool: ...
    @property
    def can_redo(self) -> bool: ...
    def reviewed(self) -> Mask: ...
    def queue(self, count: int, selected: Mask) -> list[int]: ...
    def undo(self) -> Place | None: ...
    def redo(self) -> Place | None: ...


class Waiting(NamedTuple):
    """What a worker finds out about the whole corpus, so that no key has to."""

    queue: list[int]
    passing: Array
    """The sentences that pass the filter."""
    complete: bool
    """Whether the queue holds all that were not reviewed."""

    @classmethod
    def of(cls, task: Task, selected: Mask, skipped: int = 0) -> Self:
        queue = task.queue(_AHEAD + skipped, selected)
        return cls(queue, np.flatnonzero(selected[task.sentences.documents]), len(queue) < _AHEAD + skipped)


class Route:
    def __init__(self) -> None:
        self.in_text_order = False
        self.forget()

    def forget(self) -> None:
        self.waiting = Waiting([], np.zeros(0, int), complete=True)
        self.skipped: set[int] = set()
        self._trail: list[int] = []
        self._at = -1

    def visit(self, sentence: int) -> None:
        if self._trail[self._at : self._at + 1] != [sentence]:
            self._trail[self._at + 1 :] = [sentence]
            self._at += 1

    def back(self, sentence: int) -> int | None:
        """Return the sentence before: in the text, or the one last seen."""
        return self._in_text(sentence, -1) if self.in_text_order else self._retrace(-1)

    def onward(self, sentence: int, reviewed: Mask) -> int | None:
        """Return the sentence after. One that is left unreviewed comes again when the queue has no other."""
        if self.in_text_order:
            return self._in_text(sentence, 1)
        if (again := self._retrace(1)) is not None:
            return again
        if not reviewed[sentence]:
            self.skipped.add(sentence)
        if not (ahead := self.ahead(sentence, reviewed)) and self.waiting.complete:
            self.skipped.clear()
            ahead = self.ahead(sentence, reviewed)
        return next(iter(ahead), None)

    def ahead(self, sentence: int, reviewed: Mask) -> list[int]:
        """Return the next few sentences that are not reviewed."""
        coming, passing = self.waiting.queue, self.waiting.passing
        if self.in_text_order:
            coming = passing[passing.searchsorted(sentence) :][:_AHEAD].tolist()
        return [each for each in coming if each != sentence and not reviewed[each] and each not in self.skipped]

    def _retrace(self, step: int) -> int | None:
        if not 0 <= self._at + step < len(self._trail):
            return None
        self._at += step
        return self._trail[self._at]

    def _in_text(self, sentence: int, step: int) -> int | None:
        passing = self.waiting.passing
        place = int(passing.searchsorted(sentence, "right") if step > 0 else passing.searchsorted(sentence) - 1)
        return int(passing[place]) if 0 <= place < len(passing) else None
