"""Where two nearly equal texts differ: first by clause, and then by word or character within the clauses that do."""

import itertools
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
import regex

from kugiri.arrays import Ints
from kugiri.monitor import Monitor

Span = tuple[int, int]

_UNITS = regex.compile(r"[^\p{Term}\n]+[\p{Term}\n]*|[\p{Term}\n]+"), regex.compile(r"[\p{Cased}\d]+|\X")
_MOST_COMPARISONS = 4_000_000


def differences(one: str, other: str, monitor: Monitor) -> Ints:
    """Return, for each place where they differ, the start and end of it in each text. One of the two may be empty."""
    found = list(_unequal(one, other, (0, len(one)), (0, len(other)), 0, monitor))
    return np.array(found, np.int32).reshape(-1, 2, 2)


def _unequal(
    one: str, other: str, mine: Span, theirs: Span, depth: int, monitor: Monitor
) -> Iterator[tuple[Span, Span]]:
    monitor.check()
    if depth == len(_UNITS):
        yield mine, theirs
        return
    left, right = _UNITS[depth].findall(one, *mine), _UNITS[depth].findall(other, *theirs)
    here = list(itertools.accumulate(map(len, left), initial=mine[0]))
    there = list(itertools.accumulate(map(len, right), initial=theirs[0]))
    # A long text's commonest units anchor no match, which keeps the time from growing as its square.
    matcher = SequenceMatcher(None, left, right, autojunk=len(left) * len(right) > _MOST_COMPARISONS)
    for kind, first, stop, other_first, other_stop in matcher.get_opcodes():
        if kind != "equal":
            spans = (here[first], here[stop]), (there[other_first], there[other_stop])
            yield from _unequal(one, other, *spans, depth + 1, monitor)
