"""Puts a sentence together for showing, from the model's suggestions and people's decisions."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED, UNKNOWN, Decision
from kugiri.corpus.layer import Layer
from kugiri.messages import _
from kugiri.review.ledger import Ledger
from kugiri.review.marks import grapheme_starts, layer_marks
from kugiri.review.readings import Reading, Readings
from kugiri.review.sentences import Sentences
from kugiri.review.shown import Flag, Gap, SentenceView, State, Word
from kugiri.review.suggested import Suggested
from kugiri.review.tags import tag_at

CONTEXT = 200

_STATES: dict[int, State] = {CUT: "cut", JOIN: "join", UNKNOWN: "unknown"}


def sentence_view(
    ledger: Ledger,
    sentences: Sentences,
    number: int,
    suggested: Suggested,
    who: str,
    set_aside: bool,
    *,
    alone: bool = False,
) -> SentenceView:
    corpus, (start, end), document = ledger.corpus, sentences.span(number), int(sentences.documents[number])
    origin, limit = int(corpus.starts[document]), int(corpus.starts[document + 1]) - 1
    text, before = corpus.extract(start, end), corpus.extract(max(start - CONTEXT, origin), start)
    readings = Readings(ledger, start, end)
    reading = readings.of(who) if alone else readings.seen_by(who)
    gaps = _gaps(text, before[-1:], readings, reading, suggested, who)
    return SentenceView(
        sentence=number,
        document=document,
        start=start - origin,
        text=text,
        before=before,
        after=corpus.extract(end, min(end + CONTEXT, limit)),
        gaps=gaps,
        words=_words(text, gaps, reading, suggested, ledger.source),
        flags=flags_of(readings.decisions, sentences),
        accepted=bool(sentences.accepted(ledger, number, number + 1)[0]),
        set_aside=set_aside,
    )


def flags_of(decisions: Iterable[Decision], sentences: Sentences) -> list[Flag]:
    """Each person has one flag at a place, and anyone can lower all that are there."""
    raised: dict[tuple[int, int], dict[str, str]] = {}
    for decision in decisions:
        if decision.kind == "flag":
            raised.setdefault((decision.start, decision.end), {})[decision.who] = decision.value
        elif decision.kind == "unflag":
            raised.pop((decision.start, decision.end), None)
    flags: list[Flag] = []
    for (start, end), notes in sorted(raised.items()):
        origin = sentences.span(sentence := sentences.at(start))[0]
        flags += (Flag(sentence, start - origin, end - origin, who, note) for who, note in notes.items())
    return flags


def _gaps(text: str, previous: str, readings: Readings, reading: Reading, suggested: Suggested, who: str) -> list[Gap]:
    start, end, marks = reading.start, reading.start + len(text), reading.marks.tolist()
    model = layer_marks(suggested.at(start, end), start, end).tolist()
    doubts = _doubts(suggested, start, end)
    disputed = (readings.disputed & (readings.rulings.marks == UNDECIDED)).tolist()
    deciders = _deciders(readings.decisions, reading, who)
    gaps = []
    # A file may cut inside a grapheme, and a mark may follow a space. Such a cut must be there to be mended.
    odd = (offset for offset, mark in enumerate(marks) if mark == CUT or text[offset - 1].isspace())
    for offset in sorted({*grapheme_starts(text).tolist(), *odd}):
        spaced = (text[offset - 1] if offset else previous or " ").isspace()
        is_gap = offset > 0 or (not spaced and (re.match(r"\w", previous) or JOIN in (model[0], marks[0])))
        if is_gap and not text[offset].isspace():
            state, cut = _STATES.get(marks[offset]), model[offset] == CUT or (spaced and model[offset] != JOIN)
            decider = deciders.get(offset, _("the source file")) if state else ""
            gaps.append(Gap(offset, state, decider, cut, 0.0 if state else doubts.get(offset, 0.0), disputed[offset]))
    return gaps


def _doubts(suggested: Suggested, start: int, end: int) -> dict[int, float]:
    if not suggested.doubts:
        return {}
    positions, chances = suggested.doubts(start, end)
    return dict(zip((positions - start).tolist(), (2 * chances).tolist(), strict=True))


def _deciders(decisions: Iterable[Decision], reading: Reading, viewer: str) -> dict[int, str]:
    """Return who gave each gap the mark that is shown: by a ruling, or else the viewer, or else the last."""
    shown = reading.marks.tobytes().decode()
    return {
        offset: decision.who
        for decision in sorted(decisions, key=lambda each: (each.role == "ruling", each.who == viewer))
        if decision.kind in ("gaps", "accept")
        for offset in range(max(decision.start - reading.start, 0), min(decision.end - reading.start, len(shown)))
        if decision.value[offset + reading.start - decision.start] == shown[offset]
    }


def _words(text: str, gaps: list[Gap], reading: Reading, suggested: Suggested, source: Layer | None) -> list[Word]:
    words = []
    for first, following in pairwise(np.unique([0, *(gap.offset for gap in gaps if gap.cut), len(text)]).tolist()):
        form = text[first:following].rstrip()
        start, end = reading.start + first, reading.start + first + len(form)
        if decision := reading.tags.get((start, end)):
            tag, who = decision.value, decision.who
        else:
            tag, who = tag_at(source, start, end) if source else "", _("the source file")
        guess = suggested.taught.get(form) or tag_at(suggested.at(start, end), start)
        words.append(Word(first, first + len(form), tag, who if tag else "", guess))
    return words
