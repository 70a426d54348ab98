"""Finds the other places where a correction would apply."""

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED, UNKNOWN
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.review.edits import Edit, shown_marks
from kugiri.review.ledger import Ledger
from kugiri.review.marks import is_known, layer_marks
from kugiri.review.readings import Readings
from kugiri.review.sentences import Sentences
from kugiri.review.shown import Fix, Occurrence, SentenceView

_CONTEXT = 20
_ATTACHED = r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}\p{GCB=V}\p{GCB=T}]"
"""What belongs to the grapheme before it."""


def find(
    ledger: Ledger, sentences: Sentences, words: Layer, view: SentenceView, start: int, end: int, monitor: Monitor
) -> Fix:
    """Return the fix for a stretch of a sentence. `words` are the model's."""
    corpus, text, origin = ledger.corpus, view.text[start:end], sentences.span(view.sentence)[0] + start
    if start < 0 or not text or text != text.strip():
        raise InputError("Choose some text that neither begins nor ends with a space.")
    wanted = _wanted(view, start, start + len(text))
    tag = next((word.tag for word in view.words if (word.start, word.end) == (start, end)), "")
    positions = _positions(corpus, origin, len(text))
    monitor.progress(0.3)

    result, cells = Readings(ledger).result, positions[:, None] + np.arange(len(wanted))
    decided = result.marks[cells]
    shown = np.where(is_known(decided), decided, layer_marks(words, 0, len(corpus.symbols))[cells])
    forced = sentences.white[cells] | (sentences.white[cells - 1] & (wanted == CUT))
    matters = (wanted != UNDECIDED) & ~(forced & (shown != JOIN))
    tags = [each.value if (each := result.tags.get((p, p + len(text)))) else "" for p in positions.tolist()]
    retagged = np.array([bool(tag) and each != tag for each in tags], bool)
    changes = (matters & (shown != wanted)).any(1) | retagged
    overruled = (matters & (decided != UNDECIDED) & (decided != wanted)).any(1)
    contested = overruled | (retagged & np.array(list(map(bool, tags)), bool))
    rows = np.flatnonzero((matters & (decided != wanted)).any(1) | retagged)
    monitor.progress(0.7)

    positions, numbers = positions[rows], sentences.holding(positions[rows])
    ends = positions + len(text)
    lefts = corpus.extract_all(np.maximum(positions - _CONTEXT, sentences.starts[numbers]), positions)
    rights = corpus.extract_all(ends, np.clip(sentences.ends[numbers], ends, ends + _CONTEXT))
    nows = (_as_cut(text, marks) for marks in np.where(forced & (shown != JOIN), CUT, shown)[rows].tolist())
    columns = (
        positions.tolist(),
        numbers.tolist(),
        lefts,
        nows,
        rights,
        changes[rows].tolist(),
        contested[rows].tolist(),
    )
    return Fix(text, wanted.tobytes().decode(), tag, _as_cut(text, wanted.tolist()), list(map(Occurrence, *columns)))


def edits_of(fix: Fix, place: Occurrence) -> list[Edit]:
    """Return what the fix decides at one occurrence. At the end of a sentence, there is no gap to decide."""
    marks = fix.marks if place.right else fix.marks[:-1]
    return [Edit(0, len(marks), "gaps", marks), *[Edit(0, len(fix.text), "tag", fix.tag)] * bool(fix.tag)]


def _wanted(view: SentenceView, start: int, end: int) -> Array:
    """An end of the stretch is part of the fix only if it is a cut: what joins it differs from place to place."""
    marks = np.frombuffer(bytearray(shown_marks(view, start, end + 1), "ascii"), np.uint8)
    marks[marks == UNKNOWN] = UNDECIDED
    marks[0] = CUT if any(word.start == start for word in view.words) else UNDECIDED
    marks[-1] = CUT if any(word.end == end for word in view.words) else UNDECIDED
    return marks


def _positions(corpus: Corpus, origin: int, length: int) -> Array:
    """Return where else the very same text is, as whole graphemes. Of occurrences that overlap, the first is kept."""
    symbols = corpus.symbols
    found = np.flatnonzero(symbols[:-length] == symbols[origin])
    for offset in range(1, length):
        found = found[symbols[found + offset] == symbols[origin + offset]]
    found = found[~corpus.symbols_matching(_ATTACHED)[symbols[found + length]] & (np.abs(found - origin) >= length)]
    kept = [-length]
    for position in found.tolist():
        if position >= kept[-1] + length:
            kept.append(position)
    return np.array(kept[1:], np.int64)


def _as_cut(text: str, marks: list[int]) -> str:
    return "".join("|" * (mark == CUT) + letter for mark, letter in zip(marks, [*text, ""], strict=True))
