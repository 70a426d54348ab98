"""Keys as the bytes that a trie branches on: one for each of the 128 commonest characters, and mostly two for others.

UTF-8 would spend three on every Japanese or Thai character.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.sparse import read_only

Bytes = NDArray[np.uint8]

_COMMON = 128
_RECENT = 1 << 12


class Keys(NamedTuple):
    """Strings one after another, as code points or as bytes."""

    items: Array
    starts: Array
    """Where each begins, and then where the last one ends. int64."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        code_points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
        return cls(code_points, np.append(0, np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))))

    def texts(self) -> list[str]:
        joined, starts = str(self.items.data, "utf-32-le", "surrogatepass"), self.starts.tolist()
        return [joined[start:end] for start, end in itertools.pairwise(starts)]


def alphabet_of(keys: Keys) -> Ints:
    """Return the commonest code points in order, and then the others in order. A character's code is its place."""
    counts = np.bincount(keys.items)
    present = np.flatnonzero(counts)
    ranked = present[np.argsort(-counts[present], kind="stable")]
    return np.append(np.sort(ranked[:_COMMON]), np.sort(ranked[_COMMON:])).astype(np.int32)


def as_bytes(keys: Keys, alphabet: Ints) -> Keys:
    """A character that the alphabet lacks gets a code that no key has."""
    coded = Keys(np.empty(3 * len(keys.items), np.uint8), np.zeros(len(keys.starts), np.int64))
    recent = np.full(_RECENT, -1, np.int64)
    _code(read_only(keys.items, np.int32), read_only(keys.starts, np.int64), alphabet, recent, *coded)
    return Keys(coded.items[: coded.starts[-1]], coded.starts)


@inline
def decode_key(coded: Bytes, alphabet: Ints, code_points: Ints, at: int) -> int:
    """Append a key's characters, and return where they end."""
    code = shift = 0
    for byte in coded:
        code, shift = code | (byte & 127) << shift, shift + 7
        if byte < 128:
            code_points[at], at = alphabet[code], at + 1
            code = shift = 0
    return at


@inline
def _place_in(ordered: Array, first: int, count: int, wanted: int) -> int:
    """Return the place of an item among `count` ascending ones from `first` on, or -1."""
    if count <= 0:
        return -1
    while count > 1:
        half = count >> 1
        first += half & -wide(ordered[unsigned(first + half)] <= wanted)
        count -= half
    return first if ordered[unsigned(first)] == wanted else -1


@kernel
def _code(code_points: Ints, starts: Array, alphabet: Ints, recent: Array, coded: Bytes, coded_starts: Array) -> None:
    """`recent` holds code points, each above the length and the bytes of its code."""
    at = 0
    for key in range(len(starts) - 1):
        for place in range(starts[key], starts[key + 1]):
            code_point = wide(code_points[unsigned(place)])
            slot = unsigned(code_point & (_RECENT - 1))
            if recent[slot] >> 32 != code_point:
                recent[slot] = code_point << 32 | _code_of(alphabet, code_point)
            known = recent[slot]
            for byte in range(3):
                coded[unsigned(at + byte)] = known >> 8 * byte
            at += (known >> 24) & 3
        coded_starts[key + 1] = at


@inline
def _code_of(alphabet: Ints, code_point: int) -> int:
    code = _place_in(alphabet, wide(0), min(len(alphabet), _COMMON), code_point)
    if code < 0:
        code = _place_in(alphabet, wide(_COMMON), len(alphabet) - _COMMON, code_point)
        code = len(alphabet) if code < 0 else code
    second, third = wide(code >> 7 > 0), wide(code >> 14 > 0)
    return (
        (1 + second + third) << 24 | code >> 14 << 16 | third << 15 | (code >> 7 & 127) << 8 | second << 7 | code & 127
    )
