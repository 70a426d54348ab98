"""Builds a trie level by level, with a radix sort at each node, so the keys may come in any order."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.monitor import Monitor
from kugiri.structures.instructions import COMPARED
from kugiri.structures.louds_keys import Bytes, Keys
from kugiri.structures.rank_select import RankSelect, rank_select

_FIRST, _STOP, _DEPTH, _DEGREE, _TAIL = range(5)
_SHORTEST_TAIL = 2
"""A single byte costs less as a node than as a pointer."""
_FEW = 24
_TOP_SHARE = 16
_KEYS_AT_ONCE = 1 << 21


class Louds(NamedTuple):
    """Nodes are numbered level by level from the root, 0. A node is entered by its label and then any tail."""

    shape: RankSelect
    """10, and then for each node a 1 for each child and a 0."""
    top: Ints
    """The first child of each of the first nodes, through which most searches pass."""
    labels: Bytes
    """With room after them to compare a whole vector."""
    keyed: RankSelect
    """Which nodes end a key. A key's id is its node's rank."""
    tailed: RankSelect
    pointers: Array
    """Where each tail begins in `tails`, in `pointer_bits` bits."""
    pointer_bits: int
    tails: Bytes
    """A tail that ends another is not stored again."""
    tail_ends: Bytes
    """A bit for each byte of `tails`."""


def shape_of(degrees: Array) -> Mask:
    """Return the level-order unary degree sequence of a tree (Jacobson 1989)."""
    bits = np.ones(2 * len(degrees) + 1, bool)
    bits[np.cumsum(np.append(1, degrees).astype(np.int64) + 1) - 1] = False
    return bits


def build_louds(keys: Keys, monitor: Monitor) -> tuple[Louds, Ints]:
    """Return the trie, and the id of each key."""
    nodes, order, node_of = _branch(keys, monitor.part(0, 0.7))
    keyed, tailed, labels = np.zeros(len(nodes), bool), nodes[:, _TAIL] > 0, np.zeros(len(nodes), np.uint8)
    keyed[node_of] = True
    ends = keys.starts[order[nodes[1:, _FIRST]]] + nodes[1:, _DEPTH]
    labels[1:] = keys.items[ends - nodes[1:, _TAIL] - 1]
    ends = ends[tailed[1:]]
    pointers, tails, tail_ends = _pool(keys.items, ends - nodes[tailed, _TAIL], ends, monitor.part(0.7, 1))
    width = len(tails).bit_length()
    bits = np.unpackbits(pointers.astype("<u4").view(np.uint8).reshape(-1, 4), 1, width, "little").ravel()
    packed = np.packbits(np.pad(bits, (0, -len(bits) % 32 + 32)), bitorder="little").view(np.uint32)
    shape = rank_select(shape_of(nodes[:, _DEGREE]))
    top = np.cumsum(np.append(1, nodes[: len(nodes) // _TOP_SHARE, _DEGREE])).astype(np.int32)
    labels = np.pad(labels, (0, COMPARED))
    louds = Louds(shape, top, labels, rank_select(keyed), rank_select(tailed), packed, width, tails, tail_ends)
    return louds, (np.cumsum(keyed.astype(np.int32), dtype=np.int32) - 1)[node_of]


def _branch(keys: Keys, monitor: Monitor) -> tuple[Ints, Ints, Ints]:
    """Return a row for each node, the keys' numbers in sorted order, and the node of each key."""
    count = len(keys.starts) - 1
    nodes, order = np.zeros((4 * count + 1, 5), np.int32), np.arange(count, dtype=np.int32)
    node_of, spare, tally = np.empty_like(order), np.empty((2, count), np.int32), np.empty(258, np.int64)
    nodes[0, _STOP], done, made = count, 0, 1
    while done < made:
        monitor.check()
        done, made = _grow(*keys, nodes, done, made, order, node_of, spare[0], spare[1], tally)
    return nodes[:made], order, node_of


def _pool(text: Bytes, starts: Array, ends: Array, monitor: Monitor) -> tuple[Array, Bytes, Bytes]:
    """Return where each tail lies in a pool, the pool, and its end bits."""
    starts, ends = starts[::-1], ends[::-1]  # Reversing all the bytes then puts the tails back in their order.
    backwards = Keys(text[ranges(starts, ends)][::-1].copy(), np.append(0, np.cumsum((ends - starts)[::-1])))
    pointers, pool = np.empty(len(starts), np.int64), np.empty_like(backwards.items)
    last = np.zeros(len(pool), bool)
    used = _share_endings(*backwards, _branch(backwards, monitor)[1], pointers, pool, last)
    return pointers, pool[:used].copy(), np.packbits(last[:used], bitorder="little")


@inline
def _sort(order: Ints, marks: Ints, spare: Ints, tally: Array) -> None:
    """Sort some keys by their marks, which are below 257."""
    if len(order) < _FEW:
        for sorted_count in range(1, len(order)):
            place, key, mark = sorted_count, order[sorted_count], marks[sorted_count]
            while place and marks[place - 1] > mark:
                order[place], marks[place], place = order[place - 1], marks[place - 1], place - 1
            order[place], marks[place] = key, mark
        return
    for mark in range(len(tally)):
        tally[mark] = 0
    for mark in marks:
        tally[mark + 1] += 1
    for mark in range(1, len(tally)):
        tally[mark] += tally[mark - 1]
    for place in range(len(order)):
        spare[tally[marks[place]]] = order[place]
        tally[marks[place]] += 1
    mark = 0
    for place in range(len(order)):
        while tally[mark] <= place:
            mark += 1
        order[place], marks[place] = spare[place], mark


@inline
def _agreement(text: Bytes, starts: Array, one: int, other: int, depth: int, most: int) -> int:
    """Count the bytes, up to `most`, in which two keys agree from a depth on. The first has that many."""
    same, most = 0, min(most, starts[other + 1] - starts[other] - depth)
    while same < most and text[unsigned(starts[one] + depth + same)] == text[unsigned(starts[other] + depth + same)]:
        same += 1
    return same


@kernel
def _grow(
    text: Bytes,
    starts: Array,
    nodes: Ints,
    done: int,
    made: int,
    order: Ints,
    node_of: Ints,
    marks: Ints,
    spare: Ints,
    tally: Array,
) -> tuple[int, int]:
    """Give some more nodes their tails and children. A node's keys are a range of `order` that agree to its depth."""
    work = 0
    while done < made and work < _KEYS_AT_ONCE:
        first, stop, depth = wide(nodes[done, _FIRST]), wide(nodes[done, _STOP]), wide(nodes[done, _DEPTH])
        if done:
            one = wide(order[first])
            tail = starts[one + 1] - starts[one] - depth
            for place in range(first + 1, stop):
                tail = _agreement(text, starts, one, wide(order[place]), depth, tail) if tail else 0
            depth += tail if tail >= _SHORTEST_TAIL else 0
            nodes[done, _TAIL], nodes[done, _DEPTH] = depth - nodes[done, _DEPTH], depth
        for place in range(first, stop):
            at = starts[order[place]] + depth
            marks[place] = text[at] + 1 if at < starts[order[place] + 1] else 0
        _sort(order[first:stop], marks[first:stop], spare, tally)
        for place in range(first, stop):
            if not marks[place]:
                node_of[order[place]] = done
                continue
            if place == first or marks[place] != marks[place - 1]:
                nodes[made, _FIRST], nodes[made, _DEPTH] = place, depth + 1
                nodes[done, _DEGREE] += 1
                made += 1
            nodes[made - 1, _STOP] = place + 1
        done, work = done + 1, work + stop - first
    return done, made


@kernel
def _share_endings(backwards: Bytes, starts: Array, order: Ints, pointers: Array, pool: Bytes, last: Mask) -> int:
    """In the order of their reversals, a tail that ends any other ends the next one."""
    used = 0
    for place in range(len(order) - 1, -1, -1):
        tail = wide(order[place])
        length = starts[tail + 1] - starts[tail]
        if not used or _agreement(backwards, starts, tail, wide(order[place + 1]), wide(0), length) < length:
            for offset in range(length):
                pool[used + offset] = backwards[starts[tail + 1] - 1 - offset]
            used += length
            last[used - 1] = True
        pointers[tail] = used - length
    return used
