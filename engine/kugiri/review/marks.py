"""Gaps as marks, one before each code point, and the words that marks make."""

import numpy as np
import regex

from kugiri.arrays import Array, Ints, Mask, distinct, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import CUT, JOIN, UNDECIDED
from kugiri.corpus.layer import WHITE_SPACE, Layer, line_ends
from kugiri.corpus.unknown_gaps import GAP, UNKNOWN_GAP

_GRAPHEME = regex.compile(r"\X")


def undecided(length: int) -> Array:
    return np.full(length, UNDECIDED, np.uint8)


def is_known(marks: Array) -> Mask:
    return (marks == CUT) | (marks == JOIN)


class WhiteSpace:
    """Which positions of a corpus hold white space. It is indexed like a mask, and takes no memory for them."""

    def __init__(self, corpus: Corpus) -> None:
        self._symbols, self._white = corpus.symbols, corpus.symbols_matching(WHITE_SPACE)

    def __getitem__(self, positions: Array | slice) -> Mask:
        return self._white[self._symbols[positions]]


def white_space(corpus: Corpus) -> Mask:
    return WhiteSpace(corpus)[:]


def grapheme_starts(text: str) -> Array:
    lengths = np.fromiter(map(len, _GRAPHEME.findall(text)), np.int64)
    return np.cumsum(lengths) - lengths


def gaps_within(corpus: Corpus, starts: Ints, ends: Ints) -> Array:
    """Return the positions, inside ascending spans, that have a grapheme on each side and no white space."""
    text = "\n".join(corpus.extract_all(starts, ends))
    gaps = ranges(starts, ends + 1)[grapheme_starts(text)]
    white = WhiteSpace(corpus)
    inner = np.searchsorted(starts, gaps) > np.searchsorted(ends, gaps, "right")
    return gaps[inner & ~white[gaps] & ~white[gaps - 1]]


def tokens_over(layer: Layer, start: int, end: int) -> slice:
    """Return the tokens that overlap a range of positions."""
    return slice(int(layer.ends.searchsorted(np.int32(start), "right")), int(layer.starts.searchsorted(np.int32(end))))


def layer_marks(layer: Layer, start: int, end: int) -> Array:
    """Return what a layer decides in a range of positions: a cut at each end of a word, and joins inside."""
    tokens, marks = tokens_over(layer, start - 1, end), undecided(end - start + 2)
    starts, ends = (np.clip(edges[tokens] - start + 1, 0, len(marks) - 1) for edges in (layer.starts, layer.ends))
    marks[ranges(starts, ends)] = JOIN
    marks[starts] = marks[ends] = CUT
    if (gaps := layer.columns.get(GAP)) is not None and UNKNOWN_GAP in gaps.values:
        marks[starts[gaps.codes[tokens] == gaps.values.index(UNKNOWN_GAP)]] = UNDECIDED
    return marks[1:-1]


def words_of(corpus: Corpus, marks: Array, cuts: Array, sentence_starts: Array) -> Layer:
    """Return the words of the whole corpus, cut by the marks, and where those say nothing at spaces and `cuts`."""
    white, lines = white_space(corpus), line_ends(corpus)
    opens = ~white & np.append(True, white[:-1])
    run_starts, run_ends = np.flatnonzero(opens), np.flatnonzero(~white[:-1] & white[1:]) + 1
    opens[cuts] = True
    opens = (opens | (marks == CUT)) & (marks != JOIN) & ~white
    if len(run_starts):  # No mark joins two lines.
        opens[run_starts.take(np.append(0, np.searchsorted(run_starts, lines)), mode="wrap")] = True
    starts = np.flatnonzero(opens).astype(np.int32)
    ends = np.append(starts, np.int32(len(white)))[1:]
    spaced = white[ends - 1]
    ends[spaced] = run_ends[np.searchsorted(run_ends, ends[spaced], "right") - 1]
    firsts = np.searchsorted(starts, np.concatenate([[0], sentence_starts, lines]).astype(np.int32))
    return Layer(starts, ends, distinct(firsts).astype(np.int32))
