"""What a term finds, and how far that can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

from kugiri.corpus.hits import Hits
from kugiri.fixed_terms import FixedTerm
from kugiri.messages import N_, _

_MOST_LISTED = 5


class Status(IntEnum):
    """A code has the worst status of its terms."""

    EXACT = 0
    APPROXIMATE = 1
    CANNOT_RUN = 2

    @property
    def title(self) -> str:
        return FixedTerm((N_("exact"), N_("approximate"), N_("cannot run"))[self])


class CannotRun(Exception):
    """A term asks for what the corpus or the layer lacks. Its text is the reason."""


@dataclass(frozen=True)
class Found:
    hits: Hits
    status: Status = Status.EXACT
    reasons: tuple[str, ...] = ()

    def noting(self, reason: str) -> Self:
        return replace(self, reasons=(*self.reasons, reason))

    def doubting(self, reason: str) -> Self:
        return replace(self.noting(reason), status=Status.APPROXIMATE)


def some(items: Iterable[str], most: int = _MOST_LISTED) -> str:
    items = list(items)
    return _(", ").join(items[:most] + ["…"] * (len(items) > most))
