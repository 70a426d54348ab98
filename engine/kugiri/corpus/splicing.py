"""Makes a corpus of documents that other corpora hold, at the speed of copying: no text is read or coded again."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.corpus.corpus import Corpus, symbol_type
from kugiri.corpus.layout import Layout
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_BLOCK = 1 << 17


class _Piece(NamedTuple):
    """Some documents that follow one another in the new corpus, and come from one part."""

    part: int
    start: int
    stretches: list[slice]


def spliced(parts: Sequence[Corpus], ids: Ints, metadata: Mapping[str, Labels], monitor: Monitor) -> Corpus:
    """Return what `Corpus.from_texts` would for the documents with these ids. Some part must hold each."""
    for part in parts:
        if np.array_equal(part.ids, ids):
            return replace(part, metadata=metadata)
    homes, firsts, lengths = np.full(len(ids), -1), np.zeros(len(ids), np.int64), np.zeros(len(ids), np.int64)
    for home, part in enumerate(parts):
        numbers = Layout(part.ids, part.starts).numbers(ids)
        here = (numbers >= 0) & (homes < 0)
        homes[here], firsts[here], lengths[here] = home, part.starts[numbers[here]], np.diff(part.starts)[numbers[here]]
    starts = np.append(0, np.cumsum(lengths))
    pieces = _pieces(homes, firsts, starts)

    def symbols_of(piece: _Piece) -> Array:
        stretches = [parts[piece.part].symbols[stretch] for stretch in piece.stretches]
        return np.concatenate(stretches) if stretches[1:] else stretches[0]

    used = [
        np.full(len(part.alphabet), np.count_nonzero(homes == home) == len(part)) for home, part in enumerate(parts)
    ]
    partial = [piece for piece in pieces if not used[piece.part][0]]
    in_parallel(
        lambda piece: used[piece.part].__setitem__(symbols_of(piece).astype(np.intp), True),
        partial,
        monitor.part(0, 0.4),
    )
    letters = [part.alphabet[1:][mask[1:]] for part, mask in zip(parts, used, strict=True)]
    line_feed = np.array([ord("\n")], np.int32)
    alphabet = np.append(line_feed, np.unique(np.concatenate([line_feed[: len(ids)], *letters])))
    symbols = np.empty(starts[-1], symbol_type(alphabet))
    recodings = [
        np.append(0, np.searchsorted(alphabet[1:], part.alphabet[1:]) + 1).astype(symbols.dtype) for part in parts
    ]

    def copy(piece: _Piece) -> None:
        old = symbols_of(piece)
        recodings[piece.part].take(old, out=symbols[piece.start : piece.start + len(old)], mode="clip")

    in_parallel(copy, pieces, monitor.part(0.4, 1))
    return Corpus(alphabet, symbols, starts.astype(np.int32), ids, metadata)


def _pieces(homes: Array, firsts: Array, starts: Array) -> list[_Piece]:
    """`firsts` are the documents' positions in their parts, and `starts` those in the new corpus."""
    begins_piece = (np.diff(homes, prepend=-1) != 0) | (np.diff(starts[:-1] // _BLOCK, prepend=0) != 0)
    cuts = np.flatnonzero(begins_piece | (np.diff(firsts - starts[:-1], prepend=0) != 0))
    ends = firsts[cuts] + np.diff(starts[cuts], append=starts[-1])
    stretches = list(map(slice, firsts[cuts].tolist(), ends.tolist()))
    bounds = itertools.pairwise([*np.flatnonzero(begins_piece[cuts]).tolist(), len(cuts)])
    return [_Piece(homes[cuts[first]], starts[cuts[first]], stretches[first:stop]) for first, stop in bounds]
