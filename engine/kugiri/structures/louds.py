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
from kugiri.structures.instructions import COMPARED, first_equal
from kugiri.structures.louds_building import Louds, build_louds
from kugiri.structures.louds_keys import Bytes, Keys, alphabet_of, as_bytes, decode_key
from kugiri.structures.rank_select import RankSelect, next_zero, rank1, ranked_bit, select0, select1
from kugiri.threads import over_blocks

ABSENT = -1

_TEXT, _AT, _FIRST, _COUNT = range(4)
_BLOCK = 1 << 12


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
            coded, passed, _nodes = self._walk(texts[start:stop])
            return self._ids_at(passed[coded.starts[1:] + np.arange(stop - start)])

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
        ids = self._ids_at(self._walk([text[: self.longest]])[1])
        return ids[ids != ABSENT]

    def completions(self, prefix: str, counts: ArrayLike | None = None, top: int | None = None) -> Ints:
        """Return the ids of the keys that begin with a prefix. Given a count for each id, the commonest come first."""
        levels = np.empty((2, 3 * self.longest + 1), np.int64)
        depth = _levels_below(self.louds, int(self._walk([prefix])[2][0]), levels)
        ids = ranges(levels[0, :depth], levels[1, :depth]).astype(np.int32)
        if counts is None:
            return ids[:top]
        own = np.asarray(counts)[ids].astype(np.float64)
        if top and top < len(ids):
            likely = own >= np.partition(own, -top)[-top]
            ids, own = ids[likely], own[likely]
        return ids[np.argsort(-own, kind="stable")[:top]]

    def _walk(self, texts: list[str]) -> tuple[Keys, Ints, Ints]:
        coded, nodes = as_bytes(Keys.of(texts), self.alphabet), np.zeros(len(texts), np.int32)
        passed = np.full(len(coded.items) + len(texts), ABSENT, np.int32)
        _walk(self.louds, *coded, np.empty((len(texts), 4), np.int64), passed, nodes)
        return coded, passed, nodes

    def _ids_at(self, nodes: Ints) -> Ints:
        _replace_by_ids(self.louds.keyed, nodes)
        return nodes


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
def _walk(louds: Louds, text: Bytes, starts: Array, walks: Array, passed: Ints, nodes: Ints) -> None:
    """Take each text down from the root, to the node under which its completions lie, or `ABSENT`.

    `passed` has a place for each prefix of each text, the empty ones too, and gets the node that it ends at. All the
    walks take each step together, so that the processor overlaps their waits.
    """
    going = 0
    for number in range(len(nodes)):
        passed[starts[number] + number] = 0
        walks[going, _TEXT], walks[going, _AT] = number, starts[number]
        going += starts[number] < starts[number + 1]
    while going:
        for walk in range(going):
            node = wide(nodes[unsigned(walks[walk, _TEXT])])
            if node + 1 < len(louds.top):
                first = wide(louds.top[unsigned(node)])
                walks[walk, _FIRST], walks[walk, _COUNT] = first, louds.top[unsigned(node + 1)] - first
            else:
                walks[walk, _FIRST], walks[walk, _COUNT] = children(louds.shape, node)
        for walk in range(going):
            first, count, label = walks[walk, _FIRST], walks[walk, _COUNT], wide(text[unsigned(walks[walk, _AT])])
            while (count > COMPARED) and louds.labels[unsigned(first + COMPARED)] <= label:
                first, count = first + COMPARED, count - COMPARED
            child = first_equal(louds.labels, first, label)
            node = (first + child) | -wide(child >= min(count, COMPARED))
            nodes[unsigned(walks[walk, _TEXT])] = node
            walks[walk, _COUNT] = ranked_bit(louds.tailed.lines, max(node, 0))[0]
        arrived, going = going, 0
        for walk in range(arrived):
            number, at = walks[walk, _TEXT], walks[walk, _AT] + 1
            node, end = wide(nodes[unsigned(number)]), starts[unsigned(number + 1)]
            if walks[walk, _COUNT]:
                tail, tail_end = _tail(louds, node)
                for offset in range(min(tail_end - tail, end - at)):
                    if louds.tails[unsigned(tail + offset)] != text[unsigned(at + offset)]:
                        node = nodes[number] = ABSENT
                        break
                at += tail_end - tail
            passed[unsigned(min(at, end) + number)] = node | -wide(at > end)
            walks[unsigned(going), _TEXT], walks[unsigned(going), _AT] = number, at
            going += (at < end) & (node != ABSENT)


@kernel
def _replace_by_ids(keyed: RankSelect, nodes: Ints) -> None:
    for place, node in enumerate(nodes):
        is_key, rank = ranked_bit(keyed.lines, max(wide(node), 0))
        nodes[place] = rank if is_key and node != ABSENT else ABSENT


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
