"""Every way in which the rules can translate some trees, as a hypergraph.

A word has two cells for each set of its units: the treelets that cover the set, and then all its translations.
An edge is a run of symbols that builds a translation for one cell. Its variables are filled from earlier cells.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask, ranges
from kugiri.translation import rules as features
from kugiri.translation.fragments import TREELET, Fragments, every_set, fragments_of
from kugiri.translation.ordering import disorders, unknown_runs
from kugiri.translation.translator import JOIN, KEEP, PASS, Translator
from kugiri.translation.trees import BITS, NONE, PLACES, RANKS, WIDEST, Trees, masks_of

_MOST_DISORDER = 3.0
"""Two pieces are not joined if that is bound to cost more than this beyond the best order."""
_MOST_UNIFIED = 2
"""The variables on each side of a template's head that a treelet may take over."""


class Edges(NamedTuple):
    cells: Array
    rules: Array
    """A rule's number, or `JOIN`, `KEEP` or `PASS`."""
    nodes: Array
    covered: Array
    slots: Ints
    """The cell that fills each variable. It is `NONE` for one that a treelet has taken over."""
    features: Floats

    def take(self, rows: Array) -> "Edges":
        return Edges._make(column[rows] for column in self)


class Forest(NamedTuple):
    trees: Trees
    edges: Edges
    """In order of their cells."""
    firsts: Ints
    """The first edge of each cell, then the number of edges."""
    goals: Array
    """The cell of each whole tree."""


def forest_of(translator: Translator, trees: Trees) -> Forest:
    cells, runs = _Cells(trees), unknown_runs(trees, len(translator.inventory.words))
    matched, fragments = _matched(translator, cells, masks_of(runs) | masks_of(runs) >> 1)
    treelets = matched.take(np.flatnonzero(matched.features[:, features.KINDS + TREELET]))
    treelets = _together([treelets, _passed(cells, treelets)])
    fillers = treelets._replace(cells=treelets.cells - 1)
    edges = _together(
        [
            treelets,
            fillers,
            matched.take(np.flatnonzero(matched.features[:, features.KINDS + TREELET] == 0)),
            *_unified(translator, cells, matched, fragments, np.bincount(fillers.cells, minlength=cells.count) > 0),
            _dependents(cells),
            *_joins(cells, disorders(trees, translator.order_weights, runs)),
        ]
    )
    edges = edges.take(np.argsort(edges.cells, kind="stable"))
    firsts = edges.cells.searchsorted(np.arange(cells.count + 1)).astype(np.int32)
    return Forest(trees, edges, firsts, cells.whole(np.flatnonzero(trees.heads == NONE)))


class _Cells:
    """Numbers the cells so that each comes after those that fill it."""

    def __init__(self, trees: Trees) -> None:
        self.trees = trees
        order = np.lexsort([trees.sizes.sum(axis=1), trees.pairs_of(np.arange(len(trees)))])
        counts = 2 * trees.full_masks[order].astype(np.int32)
        self.count, self._firsts = int(counts.sum()), np.empty(len(trees), np.int32)
        self._firsts[order] = np.cumsum(counts) - counts

    def of(self, nodes: Array, covered: Array) -> Array:
        """The cell of a set's treelets is the one before."""
        return self._firsts[nodes] + 2 * covered.astype(np.int32) - 1

    def whole(self, nodes: Array) -> Array:
        return self.of(nodes, self.trees.full_masks[nodes])

    def edges(self, nodes: Array, covered: Array, rules: Array | int, *slots: Array) -> Edges:
        filled = np.full((len(nodes), WIDEST), NONE, np.int32)
        filled[:, : len(slots)] = np.reshape(slots, (len(slots), len(nodes))).T
        values = np.zeros((len(nodes), features.LANGUAGE_MODEL), np.float32)
        return Edges(self.of(nodes, covered), np.broadcast_to(rules, len(nodes)), nodes, covered, filled, values)


def _together(parts: list[Edges]) -> Edges:
    return Edges(*map(np.concatenate, zip(*parts, strict=True)))


def _matched(translator: Translator, cells: _Cells, barred: Array) -> tuple[Edges, Fragments]:
    """Return the rules that fit, but for those that cover a `barred` unit, and what each fits."""
    trees, rules, (nodes, covered) = cells.trees, translator.rules, every_set(cells.trees)
    free, most_words = covered & barred[nodes] == 0, translator.settings.treelet_words
    found = fragments_of(trees, nodes[free], covered[free], translator.inventory.frequent, most_words)[1]
    keys = found.keys(trees)
    firsts, stops = rules.keys.searchsorted(keys), rules.keys.searchsorted(keys, "right")
    numbers, found = ranges(firsts, stops), found.take(np.arange(len(keys)).repeat(stops - firsts))
    lengths = rules.token_firsts[numbers + 1] - rules.token_firsts[numbers]
    variables = np.bitwise_count(found.variables)
    # The top word of a tree is never deleted, so that no draft is empty.
    kept = (lengths > 0) | (trees.heads[found.nodes] != NONE) | (found.covered & trees.head_masks[found.nodes] == 0)
    kept = np.flatnonzero(kept & (variables == np.bitwise_count(rules.variables[numbers])))
    numbers, found, words = numbers[kept], found.take(kept), (lengths - variables)[kept]

    places = np.arange(len(trees))
    by_unit = trees.by_unit(cells.of(places, trees.head_masks) - 1, cells.whole(places), NONE)
    slots = np.where(
        np.arange(WIDEST) < variables[kept, None], by_unit[found.nodes[:, None], PLACES[found.variables]], NONE
    )
    edges = cells.edges(found.nodes, found.covered, numbers)._replace(slots=slots)
    edges.features[:, : features.KEPT_FEATURES] = rules.features[numbers]
    edges.features[:, features.RARITY], edges.features[:, features.WORDS] = 1 / rules.counts(numbers), words
    edges.features[np.arange(len(numbers)), features.KINDS + found.kinds(trees)] = 1
    return edges, found


def _passed(cells: _Cells, treelets: Edges) -> Edges:
    """A word that no treelet translates by itself stays as it is."""
    heads = cells.trees.head_masks
    alone = (treelets.covered == heads[treelets.nodes]) & (treelets.features[:, features.WORDS] > 0)
    nodes = np.flatnonzero(np.bincount(treelets.nodes[alone], minlength=len(heads)) == 0)
    edges = cells.edges(nodes, heads[nodes], PASS)
    edges.features[:, [features.PASSED, features.WORDS]] = 1
    return edges


def _dependents(cells: _Cells) -> Edges:
    """A dependent's translation may stand as it is."""
    nodes, places = np.nonzero((cells.trees.units != NONE) & ~cells.trees.is_head)
    return cells.edges(nodes, (1 << places).astype(np.uint8), KEEP, cells.whole(cells.trees.units[nodes, places]))


def _unified(translator: Translator, cells: _Cells, matched: Edges, found: Fragments, filled: Mask) -> list[Edges]:
    """Return the templates again, with a larger treelet in place of the head and the variables next to it."""
    heads, rules = cells.trees.head_masks[found.nodes], translator.rules
    rows = np.flatnonzero((found.variables & heads > 0) & (found.variables != heads))
    firsts, stops = rules.token_firsts[matched.rules[rows]], rules.token_firsts[matched.rules[rows] + 1]
    head_slots, tokens = RANKS[found.variables[rows], PLACES[heads[rows], 0]], ranges(firsts, stops)
    middles = tokens[rules.tokens[tokens] == ~head_slots.repeat(stops - firsts)]
    around = middles[:, None] + np.arange(-_MOST_UNIFIED, _MOST_UNIFIED + 1)
    slots = np.where(
        (around >= firsts[:, None]) & (around < stops[:, None]), ~rules.tokens.take(around, mode="clip"), NONE
    )
    parts = []
    for first, last in itertools.product(range(_MOST_UNIFIED + 1), range(_MOST_UNIFIED, 2 * _MOST_UNIFIED + 1)):
        if first < last:
            own = np.flatnonzero((slots[:, first : last + 1] >= 0).all(axis=1))
            taken = (1 << PLACES[found.variables[rows[own], None], slots[own, first : last + 1]]).sum(axis=1)
            treelets = cells.of(found.nodes[rows[own]], taken) - 1
            own, treelets = own[filled[treelets]], treelets[filled[treelets]]
            edges = matched.take(rows[own])
            np.put_along_axis(edges.slots, slots[own, first : last + 1], NONE, axis=1)
            edges.slots[np.arange(len(own)), head_slots[own]], edges.features[:, features.UNIFIED] = treelets, 1
            parts.append(edges)
    return parts


def _joins(cells: _Cells, costs: Floats) -> list[Edges]:
    """Return the edges that put the translations of two sets of units one after the other."""
    parts = []
    for width in range(2, WIDEST + 1):
        nodes, bits = np.flatnonzero(cells.trees.full_masks == (1 << width) - 1), BITS[: 1 << width, :width]
        before, after = bits @ costs[nodes, :width, :width], bits @ costs[nodes, :width, :width].swapaxes(1, 2)
        outside = (np.minimum(before, after) * ~bits).sum(axis=2)  # Each other unit must go to one side of a set.
        left, right = _splits(width)
        own = np.einsum("nsu,su->ns", before[:, left], bits[right])
        bounds = own + outside[:, left | right]
        # So that every word has a translation, one order is always allowed: that of the units' own total costs.
        ranked = 1 << np.argsort((costs[nodes] - costs[nodes].swapaxes(1, 2)).sum(axis=2)[:, :width], kind="stable")
        chain = (np.cumsum(ranked, axis=1)[:, :-1] << WIDEST) + ranked[:, 1:]
        allowed = bounds <= _MOST_DISORDER
        np.put_along_axis(allowed, ((left << WIDEST) + right).searchsorted(chain), True, axis=1)
        rows, splits = np.nonzero(allowed)
        nodes, left, right = nodes[rows], left[splits], right[splits]
        edges = cells.edges(nodes, (left | right).astype(np.uint8), JOIN, cells.of(nodes, left), cells.of(nodes, right))
        edges.features[:, features.JOINS], edges.features[:, features.DISORDER] = 1, own[rows, splits]
        parts.append(edges)
    return parts


@functools.cache
def _splits(width: int) -> tuple[Array, Array]:
    """Return every two masks that share no unit, in order."""
    masks = np.arange(1, 1 << width)
    left, right = np.nonzero(masks[:, None] & masks == 0)
    return masks[left], masks[right]
