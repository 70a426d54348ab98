"""Splits text into the sentences to review: its lines, with the long ones split at their stops and pauses."""

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import WHITE_SPACE, line_ends
from kugiri.review.marks import grapheme_starts

LONGEST = 160
"""A longer line is split, and so is any longer piece of it."""

_WHITE, _SPACE, _STOP, _ASCII_STOP, _CLOSER, _PAUSE, _ASCII_PAUSE, _PUNCTUATION, _MARK = (1 << bit for bit in range(9))
_KINDS = {
    _WHITE: WHITE_SPACE,
    _SPACE: r"\s",
    _STOP: r"[[\p{Sentence_Terminal}།]--\p{ASCII}]",
    _ASCII_STOP: r"[.!?]",
    _CLOSER: r"[\p{Sentence_Terminal}\p{Pe}\p{Pf}\"'\p{M}]",
    _PAUSE: r"[、，；：]",
    _ASCII_PAUSE: r"[,;:]",
    _PUNCTUATION: r"\p{P}",
    _MARK: r"\p{M}",
}


def sentence_spans(corpus: Corpus) -> tuple[Ints, Ints]:
    """Return ascending spans with no white space at either end."""
    table = np.zeros(len(corpus.alphabet), np.uint16)
    for kind, pattern in _KINDS.items():
        table[corpus.symbols_matching(pattern)] |= kind
    kinds, lines = table[corpus.symbols], line_ends(corpus)
    stops = _stops(kinds)
    in_long_lines = stops[(np.diff(lines, prepend=-1) > LONGEST + 1)[lines.searchsorted(stops)]]
    bounds = distinct(np.concatenate([[0], lines, in_long_lines]))
    starts = bounds[:-1] + (corpus.alphabet[corpus.symbols[bounds[:-1]]] == ord("\n"))
    bounds = distinct(np.concatenate([bounds, *_pauses(corpus, kinds, starts, bounds[1:])]))
    return _trimmed(_where(kinds, _WHITE), bounds[:-1].copy(), bounds[1:].copy())


def _where(kinds: Array, kind: int) -> Mask:
    return np.asarray(kinds & kind != 0)


def _stops(kinds: Array) -> Array:
    """Return the position after each stop and the brackets that close with it. One of ASCII needs a space there."""
    stops, closers = (np.flatnonzero(_where(kinds, kind)) for kind in (_STOP | _ASCII_STOP, _CLOSER))
    run_ends, ends = closers[kinds[closers + 1] & _CLOSER == 0] + 1, stops + 1
    closed = _where(kinds[ends], _CLOSER)
    ends[closed] = run_ends[run_ends.searchsorted(ends[closed], "right")]
    return ends[_where(kinds[stops], _STOP) | _where(kinds[ends], _SPACE)]


def _pauses(corpus: Corpus, kinds: Array, starts: Array, ends: Array) -> list[Array]:
    """Split each span that is too long as late as may be: at a comma, or else a space, or else any punctuation."""
    if not (ends - starts > LONGEST).any():
        return []
    free, spaces = ~_where(kinds[1:], _MARK), _where(kinds[:-1], _SPACE)
    commas = _where(kinds[:-1], _PAUSE) | (spaces & np.append(False, _where(kinds[:-2], _ASCII_PAUSE)))
    places = [
        np.append(0, np.flatnonzero(each & free) + 1) for each in (_where(kinds[:-1], _PUNCTUATION), spaces, commas)
    ]
    found = []
    while (long := ends - starts > LONGEST).any():
        starts, ends, splits = starts[long], ends[long], np.zeros(np.count_nonzero(long), np.int64)
        for pauses in places:
            latest = pauses[pauses.searchsorted(starts + LONGEST, "right") - 1]
            splits = np.where(latest > starts + LONGEST // 4, latest, splits)
        for row in np.flatnonzero(splits == 0).tolist():  # between two graphemes, if there are two
            start = int(starts[row])
            splits[row] = start + (int(grapheme_starts(corpus.extract(start, start + LONGEST + 1))[-1]) or LONGEST)
        found.append(starts := splits)
    return found


def _trimmed(white: Mask, starts: Array, ends: Array) -> tuple[Ints, Ints]:
    run_starts = np.append(np.flatnonzero(~white & np.append(True, white[:-1])), len(white))
    run_ends = np.append(0, np.flatnonzero(~white[:-1] & white[1:]) + 1)
    leading, trailing = white[starts], white[ends - 1]
    starts[leading] = run_starts[np.searchsorted(run_starts, starts[leading])]
    ends[trailing] = run_ends[np.searchsorted(run_ends, ends[trailing], "right") - 1]
    return starts[starts < ends].astype(np.int32), ends[starts < ends].astype(np.int32)
