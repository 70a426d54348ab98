"""A sequence in about its entropy, with access and rank: a Huffman-shaped wavelet tree (Mäkinen and Navarro 2005).

Each inner node holds the next bit of the code of every symbol that passes through it, and all the nodes lie end to end
in one bit vector. The shape follows from the symbols' counts, so only they and the bits are stored.
"""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import kernel
from kugiri.structures.rank_select import LINE_BITS, Lines, line_start, lines_of, ranked_bit

_START, _ONES, _CHILDREN = 0, 1, 2
"""A row of `nodes`: its first bit, the set bits before that, and its two children. A leaf is `~symbol`."""
_AT_ONCE = 128
"""So many look-ups go down the tree together, so that their cache misses overlap."""


class WaveletTree(NamedTuple):
    nodes: Array
    """The root comes first. One more row marks the end of the bits."""
    codes: Array
    """Each symbol's path, lowest bit first."""
    lines: Lines


def wavelet_tree(counts: Ints, pieces: Iterable[Ints]) -> WaveletTree:
    """Return the tree of a sequence that comes in pieces, given how often each of two or more symbols occurs in it."""
    nodes, codes = _shape(counts)
    words, cursors = np.zeros(nodes[-1, _START] // 64 + 1, np.int64), nodes[:, _START].copy()
    for piece in pieces:
        _write(nodes, codes, piece, cursors, words)
    return WaveletTree(nodes, codes, lines_of(words.view(np.uint8)))


def stored_tree(counts: Ints, lines: Lines) -> WaveletTree:
    return WaveletTree(*_shape(counts), lines)


def is_sound(tree: WaveletTree) -> bool:
    """Tell whether each node's bits part its symbols as its children's sizes say. If so, no look-up can stray."""
    if len(tree.lines) <= tree.nodes[-1, _START] // LINE_BITS * 8:
        return False
    found = np.empty(len(tree.nodes), np.int64)
    _count_ones(tree, found)
    return np.array_equal(found, tree.nodes[:, _ONES])


def look_up(tree: WaveletTree, places: Array) -> tuple[Array, Array]:
    """Return the symbol at each place, and how often it occurs before."""
    ranks, symbols = places.astype(np.int64), np.zeros(len(places), np.int64)
    _descend(tree, ranks, symbols, np.empty(_AT_ONCE, np.int64))
    return ~symbols, ranks


@kernel
def rank_of(tree: WaveletTree, symbol: int, place: int) -> int:
    """Count a symbol before a place."""
    node, code = 0, tree.codes[symbol]
    while node >= 0:
        ones = ranked_bit(tree.lines, tree.nodes[node, _START] + place)[1] - tree.nodes[node, _ONES]
        place = ones if code & 1 else place - ones
        node, code = tree.nodes[node, _CHILDREN + (code & 1)], code >> 1
    return place


def _shape(counts: Ints) -> tuple[Array, Array]:
    """Return the nodes and the codes (Huffman 1952). A code of 32-bit counts has fewer than 63 bits."""
    waiting = [(count + 1, ~symbol, count) for symbol, count in enumerate(counts.tolist())]
    heapq.heapify(waiting)
    nodes = np.zeros((len(counts), 4), np.int64)
    for node in reversed(range(len(counts) - 1)):
        (weight, left, zeros), (more, right, ones) = heapq.heappop(waiting), heapq.heappop(waiting)
        nodes[node + 1, :_CHILDREN], nodes[node, _CHILDREN:] = (zeros + ones, ones), (left, right)
        heapq.heappush(waiting, (weight + more, node, zeros + ones))
    nodes[:, :_CHILDREN] = np.cumsum(nodes[:, :_CHILDREN], axis=0)
    paths = {0: (0, 0)}
    for node, (left, right) in enumerate(nodes[:-1, _CHILDREN:].tolist()):
        code, depth = paths[node]
        paths[left], paths[right] = (code, depth + 1), (code | 1 << depth, depth + 1)
    return nodes, np.array([paths[~symbol][0] for symbol in range(len(counts))], np.int64)


@kernel
def _write(nodes: Array, codes: Array, symbols: Ints, cursors: Array, words: Array) -> None:
    for symbol in symbols:
        node, code = 0, codes[unsigned(symbol)]
        while node >= 0:
            cursor = cursors[unsigned(node)]
            cursors[unsigned(node)] = cursor + 1
            words[unsigned(cursor >> 6)] |= (code & 1) << (cursor & 63)
            node, code = nodes[unsigned(node), unsigned(_CHILDREN + (code & 1))], code >> 1


@kernel
def _count_ones(tree: WaveletTree, found: Array) -> None:
    for node in range(len(found)):
        found[node] = ranked_bit(tree.lines, tree.nodes[node, _START])[1]


@kernel
def _descend(tree: WaveletTree, places: Array, reached: Array, open_lanes: Array) -> None:
    """Take each place down from the root, a level at a time. It ends as a rank, and `reached` as its leaf."""
    nodes, lines = tree.nodes, tree.lines
    for first in range(0, len(places), _AT_ONCE):
        count = min(_AT_ONCE, len(places) - first)
        for slot in range(count):
            open_lanes[slot] = first + slot
            prefetch(lines, line_start(places[first + slot]))
        while count:
            still = 0
            for slot in range(count):
                lane = unsigned(open_lanes[slot])
                node, place = unsigned(reached[lane]), places[lane]
                bit, ones = ranked_bit(lines, nodes[node, _START] + place)
                ones -= nodes[node, _ONES]
                child, place = nodes[node, unsigned(_CHILDREN + bit)], ones if bit else place - ones
                reached[lane], places[lane], open_lanes[unsigned(still)] = child, place, wide(lane)
                prefetch(lines, line_start(nodes[unsigned(max(child, 0)), _START] + (place if child >= 0 else 0)))
                still += child >= 0
            count = still
