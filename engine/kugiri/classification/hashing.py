"""N-grams of units through signed feature hashing (Weinberger et al. 2009).

An n-gram's *code* is twice its bucket, plus one if it counts against the bucket. Colliding n-grams then tend to
cancel rather than add up.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.classification.settings import MOST_BITS
from kugiri.classification.units import BLANK, Units
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.structures.span_table import mix

NONE = -1
"""The code of an n-gram that would run past its document."""
MOST_COUNT = (1 << (31 - MOST_BITS)) - 1


class Counts(NamedTuple):
    """Sparse rows, one a document."""

    starts: Array
    entries: Ints
    """A bucket in the low bits, and its signed count above them: see `bucket_of` and `count_of`."""


@inline
def bucket_of(entry: int) -> int:
    return wide(entry) & ((1 << MOST_BITS) - 1)


@inline
def count_of(entry: int) -> int:
    return wide(entry) >> MOST_BITS


def gram_codes(units: Units, shortest: int, longest: int, bits: int) -> Ints:
    """Return the code of the n-gram of each length (a row) that begins at each unit (a column)."""
    codes = np.empty((longest - shortest + 1, len(units.hashes)), np.int32)
    _hash_grams(units.hashes, units.firsts, shortest, bits, np.zeros_like(units.hashes), codes)
    return codes


def count_codes(codes: Ints, firsts: Ints) -> Counts:
    """Add up the codes of each document by bucket. `firsts` gives each document's first column of `codes`."""
    starts, (buckets, counts) = np.zeros(len(firsts), np.int64), np.empty((2, codes.size + 1), np.int32)
    slots = np.full(4 << int(len(codes) * np.diff(firsts).max(initial=0)).bit_length(), -1, np.int32)
    used = _count(codes, firsts, slots, starts, buckets, counts)
    return Counts(starts, counts[:used].clip(-MOST_COUNT, MOST_COUNT) << MOST_BITS | buckets[:used])


@kernel
def _hash_grams(hashes: Array, firsts: Ints, shortest: int, bits: int, states: Array, codes: Ints) -> None:
    for length in range(1, shortest + len(codes)):
        row, last = codes[max(length - shortest, 0)], hashes[length - 1 :]
        for unit in range(len(last)):
            state = states[unit] = mix(states[unit], last[unit])
            blank = (length == 1) & (last[unit] == BLANK)
            row[unit] = NONE if blank else (mix(state, 0) >> (63 - bits)) & ((2 << bits) - 1)
        for document in range(1, len(firsts)):
            for unit in range(max(firsts[document - 1], firsts[document] - length + 1), firsts[document]):
                row[unit] = NONE


@kernel
def _count(codes: Ints, firsts: Ints, slots: Ints, starts: Array, buckets: Ints, counts: Ints) -> int:
    """`slots` is a hash table of places in `buckets`. Those of earlier documents are free, so it is never cleared."""
    used = 0
    for document in range(len(firsts) - 1):
        begun, size = used, 1
        while size < 4 * len(codes) * (firsts[document + 1] - firsts[document]):
            size *= 2
        for row in range(len(codes)):
            for code in codes[row, firsts[document] : firsts[document + 1]]:
                if code == NONE:
                    continue
                bucket = code >> 1
                buckets[unsigned(used)], counts[unsigned(used)] = bucket, 0
                slot = bucket & (size - 1)
                while True:
                    held = wide(slots[unsigned(slot)])
                    place = held + ((used - held) & ((held - begun) >> 63))
                    if buckets[unsigned(place)] == bucket:
                        break
                    slot = (slot + 1) & (size - 1)
                slots[unsigned(slot)] = place
                counts[unsigned(place)] += 1 - 2 * (code & 1)
                used += place == used
        starts[document + 1] = used
    return used
