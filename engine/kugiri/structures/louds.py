"""A set of strings as a LOUDS trie (Jacobson 1989; Delpratt, Rahman and Raman 2006), with unbranched paths as tails."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kugiri.arrays import Array, Ints, ranges
from kugiri.errors import InputError
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.louds_building import Louds, build_louds
from kugiri.structures.louds_keys import Bytes, Keys, alphabet_of, as_bytes, decode_key, place_in
from kugiri.structures.rank_select import RankSelect, next_zero, rank1, ranked_bit, select0, select1
from kugiri.threads import over_blocks

ABSENT = -1

_BLOCK = 1 << 14


@dataclass(frozen=True, eq=False)
class Trie:
    """Gives each distinct key an id from 0 up, in an order of its own."""

    louds: Louds
    alphabet: Ints
    count: int
    longest: int
    """The characters in the longest key."""

    @classmethod
    def of(cls, keys: Iterable[str], monitor: Monitor | None = None) -> Self:
        return cls.numbering(Keys.of(list(keys)), monitor or Monitor())[0]

    @classmethod
    def numbering(cls, keys: Keys, monitor: Monitor) -> tuple[Self, Ints]:
        """Return the trie of keys that are given as code points, and the id of each."""
        alphabet = alphabet_of(keys)
        louds, ids = build_louds(as_bytes(keys, alphabet), monitor)
        return cls(louds, alphabet, int(ids.max(initial=-1)) + 1, int(np.diff(keys.starts).max(initial=0))), ids

    def __len__(self) -> int:
        return self.count

    def __contains__(self, key: str) -> bool:
        return bool(self.ids([key])[0] != ABSENT)

    @property
    def nbytes(self) -> int:
        return self.alphabet.nbytes + sum(getattr(part, "nbytes", 8) for part in self.louds)

    def ids(self, keys: Iterable[str]) -> Ints:
        """Return the id of each key, or `ABSENT`."""
        texts = [keys] if isinstance(keys, str) else keys if isinstance(keys, list) else list(keys)

        def find(start: int, stop: int) -> Ints:
            coded, passed, _node = self._walk(texts[start:stop])
            return passed[coded.starts[1:] + np.arange(stop - start)]

        return np.concatenate([np.empty(0, np.int32), *over_blocks(find, len(texts), Monitor(), _BLOCK)])

    def keys(self, ids: ArrayLike) -> list[str]:
        wanted, found = np.array(ids, np.int64).ravel(), list[str]()
        if len(wanted) and not 0 <= wanted.min() <= wanted.max() < len(self):
            raise InputError("The ids of this trie run from 0 to {last}.", last=len(self) - 1)
        spare, room = np.empty(3 * self.longest, np.uint8), np.empty(self.longest + _BLOCK, np.int32)
        starts = np.zeros(_BLOCK + 1, np.int64)
        while len(found) < len(wanted):
            done = _spell(self.louds, self.alphabet, wanted[len(found) :][:_BLOCK], spare, room, starts)
            found += Keys(room[: starts[done]], starts[: done + 1]).texts()
        return found

    def prefixes_of(self, text: str) -> Ints:
        """Return the ids of the keys that a text begins with, shortest first."""
        passed = self._walk([text[: self.longest]])[1]
        return passed[passed != ABSENT]

    def completions(self, prefix: str, counts: ArrayLike | None = None, top: int | None = None) -> Ints:
        """Return the ids of the keys that begin with a prefix. Given a count for each id, the commonest come first."""
        levels = np.empty((2, 3 * self.longest + 1), np.int64)
        depth = _levels_below(self.louds, self._walk([prefix])[2], levels)
        ids = ranges(levels[0, :depth], levels[1, :depth]).astype(np.int32)
        if counts is None:
            return ids[:top]
        own = np.asarray(counts)[ids].astype(np.float64)
        if top and top < len(ids):
            likely = own >= np.partition(own, -top)[-top]
            ids, own = ids[likely], own[likely]
        return ids[np.argsort(-own, kind="stable")[:top]]

    def _walk(self, texts: list[str]) -> tuple[Keys, Ints, int]:
        coded = as_bytes(Keys.of(texts), self.alphabet)
        passed = np.full(len(coded.items) + len(texts), ABSENT, np.int32)
        return coded, passed, _walk(self.louds, *coded, passed)


@inline
def children(shape: RankSelect, node: int) -> tuple[int, int]:
    """Return a node's first child, or where that would be, and how many it has."""
    position = select0(shape, node) + 1
    return position - node - 1, next_zero(shape, position) - position


@inline
def parent(shape: RankSelect, node: int) -> int:
    return select1(shape, node) - node - 1


@inline
def _tail(louds: Louds, node: int) -> tuple[int, int]:
    """Return where a node's tail starts and ends in the pool."""
    tailed, rank = ranked_bit(louds.tailed.lines, node)
    if not tailed:
        return 0, 0
    bit = rank * louds.pointer_bits
    pair = wide(louds.pointers[unsigned(bit >> 5)]) | wide(louds.pointers[unsigned((bit >> 5) + 1)]) << 32
    start = last = (pair >> (bit & 31)) & ((1 << louds.pointer_bits) - 1)
    while not louds.tail_ends[unsigned(last >> 3)] >> (last & 7) & 1:
        last += 1
    return start, last + 1


@kernel
def _walk(louds: Louds, text: Bytes, starts: Array, passed: Ints) -> int:
    """Follow each text down from the root, and return the node under which lie the last one's completions.

    `passed` has a place for each prefix of each text, the empty ones too, and gets the ids of those that are keys.
    """
    node = ABSENT
    for number in range(len(starts) - 1):
        node, at, end = 0, starts[number], starts[number + 1]
        while at <= end:
            keyed, rank = ranked_bit(louds.keyed.lines, node)
            passed[unsigned(at + number)] = rank if keyed else ABSENT
            if at == end:
                break
            first, count = children(louds.shape, node)
            node = place_in(louds.labels, first, count, wide(text[unsigned(at)]))
            if node == ABSENT:
                break
            tail, tail_end = _tail(louds, node)
            for offset in range(min(tail_end - tail, end - at - 1)):
                if louds.tails[unsigned(tail + offset)] != text[unsigned(at + 1 + offset)]:
                    node, end = ABSENT, at
                    break
            at += 1 + tail_end - tail
    return node


@kernel
def _levels_below(louds: Louds, node: int, levels: Array) -> int:
    """A node's descendants are neighbours on each level, and so are their ids. Fill in those ranges."""
    first, stop, depth = node, node + 1, 0
    while 0 <= first < stop:
        for side, edge in enumerate((first, stop)):
            levels[side, depth] = rank1(louds.keyed, edge)
            first, stop = stop, select0(louds.shape, edge) - edge
        depth += 1
    return depth


@kernel
def _spell(louds: Louds, alphabet: Ints, ids: Array, spare: Bytes, code_points: Ints, starts: Array) -> int:
    """Climb from each key's node to the root. Return how many keys there was room for."""
    for number in range(len(ids)):
        if starts[number] > _BLOCK:
            return number
        node, at = select1(louds.keyed, ids[number]), len(spare)
        while node:
            tail, tail_end = _tail(louds, node)
            at -= 1 + tail_end - tail
            spare[at] = louds.labels[node]
            for offset in range(tail_end - tail):
                spare[at + 1 + offset] = louds.tails[tail + offset]
            node = parent(louds.shape, node)
        starts[number + 1] = decode_key(spare[at:], alphabet, code_points, starts[number])
    return len(ids)
