"""Where two readings differ, and what taking one of them decides."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Mask
from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED
from kugiri.review.agreement import has_tagged_word, shared_tags
from kugiri.review.edits import Edit
from kugiri.review.ledger import Ledger
from kugiri.review.marks import grapheme_starts, is_known
from kugiri.review.readings import Reading, Readings
from kugiri.review.sentences import Sentences
from kugiri.review.worked_on import around, decided_spans


class Disagreement(NamedTuple):
    """A stretch between two cuts that both share, which they cut or tag differently."""

    sentence: int
    start: int
    end: int
    """Offsets in the sentence."""
    first: str
    second: str
    result: str
    """Each reading: | is a cut, ? a gap that is unknown or in dispute, and /TAG follows a tagged word."""
    settled: bool


def disputed_sentences(ledger: Ledger, sentences: Sentences, first: str, second: str) -> list[int]:
    part = around(ledger.corpus, decided_spans(ledger, with_source=False))
    readings = Readings(ledger, part=part)
    gaps, words = _conflicts(readings.of(first), readings.of(second))
    positions = np.append(np.flatnonzero(gaps), np.array([start for start, _end in words], int))
    return np.unique(sentences.holding(part.spans.outward(positions))).tolist()


def disagreements_in(
    ledger: Ledger, sentences: Sentences, number: int, first: str, second: str
) -> Iterator[Disagreement]:
    origin, limit = sentences.span(number)
    readings, text = Readings(ledger, origin, limit), ledger.corpus.extract(origin, limit)
    one, other, rulings = readings.of(first), readings.of(second), readings.rulings
    gaps, words = _conflicts(one, other)
    spaced = np.append(False, sentences.white[origin : limit - 1]) & ~sentences.white[origin:limit]
    shared = ((one.marks == CUT) | (other.marks == CUT) | spaced) & (one.marks != JOIN) & (other.marks != JOIN)
    for start, following in pairwise(sorted({0, *np.flatnonzero(shared).tolist(), len(text)})):
        end, own = start + len(text[start:following].rstrip()), [w for w in words if start <= w[0] - origin < following]
        if gaps[start:end].any() or own:
            open_gaps = gaps[start:end] & (rulings.marks[start:end] == UNDECIDED)
            settled = not open_gaps.any() and all(
                span in rulings.tags or not _may_be_word(readings.result, *span) for span in own
            )
            spelled = [_spelled(text, reading, start, end) for reading in (one, other, readings.result)]
            yield Disagreement(number, start, end, spelled[0], spelled[1], spelled[2], settled)


def taking(ledger: Ledger, start: int, end: int, who: str) -> list[Edit]:
    """Return the edits, at positions in the corpus, that rule for a person's reading of a stretch."""
    reading = Readings(ledger, start, end).of(who)
    tags = (Edit(*span, "tag", decision.value) for span, decision in reading.tags.items())
    return [Edit(start, end, "gaps", reading.marks.tobytes().decode()), *tags]


def _conflicts(one: Reading, other: Reading) -> tuple[Mask, list[tuple[int, int]]]:
    gaps = is_known(one.marks) & is_known(other.marks) & (one.marks != other.marks)
    return gaps, [span for span, (a, b) in shared_tags(one, other) if a != b]


def _may_be_word(reading: Reading, start: int, end: int) -> bool:
    return CUT not in reading.marks[start - reading.start + 1 : end - reading.start]


def _spelled(text: str, reading: Reading, start: int, end: int) -> str:
    tags = {
        span[1] - reading.start: f"/{decision.value}"
        for span, decision in reading.tags.items()
        if span[0] >= reading.start and has_tagged_word(reading, *span)
    }
    gaps, pieces = set(grapheme_starts(text).tolist()), [text[start]]
    for offset in range(start + 1, end):
        mark = int(reading.marks[offset])
        unknown = offset in gaps and not text[offset].isspace() and not text[offset - 1].isspace()
        pieces += tags.get(offset, ""), {CUT: "|", JOIN: ""}.get(mark, "?" * unknown), text[offset]
    return "".join(pieces) + tags.get(end, "")
