"""Cuts documents into the units that n-grams are made of: characters, runs of letters, or a layer's words.

A unit is known by a hash of its folded code points, so it is the same in any corpus.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.corpus.corpus import matching
from kugiri.corpus.layer import WHITE_SPACE, Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.structures.span_table import mix
from kugiri.structures.sparse import read_only

BLANK = 0
"""The hash of a stretch of white space."""

# How a character behaves. Neighbours of one kind above _ALONE make one unit.
_SKIPPED, _ALONE, _SPACE, _LETTER = range(4)
_UNSPACED = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Hangul}\p{Yi}\p{Line_Break=Complex_Context}"
SPACED_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{Join_Control}}'\u2019]--[{_UNSPACED}]]"


class Units(NamedTuple):
    """The units of some neighbouring documents. Their spans are positions in the search copy."""

    hashes: Array
    starts: Ints
    ends: Ints
    firsts: Ints
    """The first unit of each document, then the number of units."""


Cutter = Callable[[int, int], Units]
"""Returns the units of a half-open range of documents."""


def characters(copy: SearchCopy) -> Cutter:
    """Each character is a unit, and so is each stretch of white space. One more stands at each end of a document."""
    return _by_kind(copy, np.where(matching(copy.alphabet, WHITE_SPACE), _SPACE, _ALONE))


def runs(copy: SearchCopy) -> Cutter:
    """A run of letters and digits is a unit in scripts that space their words. Other characters stand alone."""
    kinds = np.where(matching(copy.alphabet, SPACED_LETTER), _LETTER, _ALONE)
    return _by_kind(copy, np.where(matching(copy.alphabet, WHITE_SPACE), _SKIPPED, kinds))


def tokens(copy: SearchCopy, layer: Layer) -> Cutter:
    text, surface, codes = symbols_of(copy), layer.surface, _codes(copy)
    starts, ends = copy.searched(layer.starts[surface]), copy.searched(layer.ends[surface])
    firsts = np.searchsorted(starts, copy.starts).astype(np.int32)

    def cut(first: int, stop: int) -> Units:
        own = slice(firsts[first], firsts[stop])
        units = Units(
            np.empty(len(starts[own]), np.int64), starts[own], ends[own], firsts[first : stop + 1] - own.start
        )
        _hash_spans(text, codes, units)
        return units

    return cut


def symbols_of(copy: SearchCopy) -> Symbols:
    return read_only(copy.symbols, copy.symbols.dtype.type)


def _codes(copy: SearchCopy) -> Ints:
    """What each symbol adds to a hash: white space adds nothing, and a curly apostrophe is a straight one."""
    plain = np.where(copy.alphabet == 0x2019, ord("'"), copy.alphabet)
    return np.where(matching(copy.alphabet, WHITE_SPACE), -1, plain).astype(np.int32)


def _by_kind(copy: SearchCopy, kinds: Array) -> Cutter:
    text, codes, kinds, starts = symbols_of(copy), _codes(copy), kinds.astype(np.int8), copy.starts.copy()

    def cut(first: int, stop: int) -> Units:
        most = int(starts[stop] - starts[first]) + stop - first + 1
        spans = np.empty((2, most), np.int32)
        room = Units(np.empty(most, np.int64), spans[0], spans[1], np.empty(stop - first + 1, np.int32))
        count = _cut(text, starts[first : stop + 1], codes, kinds, room)
        return Units(room.hashes[:count], room.starts[:count], room.ends[:count], room.firsts)

    return cut


@kernel
def _cut(text: Symbols, documents: Ints, codes: Ints, kinds: Array, units: Units) -> int:
    """Fill `units`, which has one to spare, and return their number. The loop has no branch to mispredict."""
    hashes, starts, ends, firsts = units
    count = 0
    for document in range(len(documents) - 1):
        firsts[document] = count
        start, end = wide(documents[document]), wide(documents[document + 1]) - 1
        previous, state, opened = wide(kinds[0]), wide(BLANK), start
        for position in range(start, end + 1):
            symbol = unsigned(text[unsigned(position)])
            kind, code = wide(kinds[symbol]), wide(codes[symbol])
            hashes[unsigned(count)], starts[unsigned(count)], ends[unsigned(count)] = state, opened, position
            joins = -wide((kind == previous) & (kind > _ALONE))
            count += (previous != _SKIPPED) & (joins == 0)
            opened = (opened & joins) | (position & ~joins)
            state = mix(state & joins, code)
            previous = kind
        hashes[unsigned(count)], starts[unsigned(count)], ends[unsigned(count)] = state, opened, end
        count += previous != _SKIPPED
    firsts[len(documents) - 1] = count
    return count


@kernel
def _hash_spans(text: Symbols, codes: Ints, units: Units) -> None:
    for unit in range(len(units.hashes)):
        state = wide(BLANK)
        for position in range(units.starts[unit], units.ends[unit]):
            state = mix(state, wide(codes[unsigned(text[unsigned(position)])]))
        units.hashes[unit] = state
