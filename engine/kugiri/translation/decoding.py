"""Searches a forest, and reads translations back from its chart."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, ranges
from kugiri.translation.forest import Forest
from kugiri.translation.rules import LANGUAGE_MODEL
from kugiri.translation.search import FLUENCY, ORIGIN, Graph, search
from kugiri.translation.translator import Translator
from kugiri.translation.trees import NONE

WORDS_AT_ONCE = 400
"""The source words of one forest."""


class Derivations(NamedTuple):
    """Translations of whole pairs, each with the edges that made it."""

    pairs: Array
    features: Floats
    owners: Array
    """The translation that each target word belongs to. They are in order."""
    symbols: Array
    """Each target word's place in the translator's symbols."""
    makers: Array
    """The edge that wrote each target word."""
    edges: Array
    """Every edge used, each before those that fill it."""


def decode(translator: Translator, forest: Forest, weights: Floats, beam: int, most: int = 1) -> Derivations:
    """Return up to `most` translations of each pair, best first."""
    edges, goals = forest.edges, np.zeros(len(forest.firsts) - 1, bool)
    goals[forest.goals] = True
    graph = Graph(forest.firsts, translator.spans(edges.rules), edges.slots, translator.symbols, goals)
    scores = (edges.features @ weights[:LANGUAGE_MODEL].astype(np.float32)).astype(float)
    items, values, firsts = search(graph, scores, translator.automaton, float(weights[LANGUAGE_MODEL]), beam)

    # The nth translation of a pair is the nth of each of its trees, or else the tree's last.
    trees = forest.trees.pairs_of(np.flatnonzero(forest.trees.heads == NONE)).searchsorted(
        np.arange(len(forest.trees.pairs))
    )
    counts = np.minimum(np.maximum.reduceat(firsts[forest.goals + 1] - firsts[forest.goals], trees[:-1]), most)
    pairs, ranks = np.arange(len(counts)).repeat(counts), ranges(np.zeros_like(counts), counts)
    owners, cells = (
        np.arange(len(pairs)).repeat(np.diff(trees)[pairs]),
        forest.goals[ranges(trees[pairs], trees[pairs + 1])],
    )
    rows = np.minimum(firsts[cells] + ranks[owners], firsts[cells + 1] - 1)
    fluencies = np.bincount(owners, values[rows, FLUENCY])

    places, used, users = np.full(len(rows), NONE), [], []
    while (unread := places == NONE).any():  # Each round writes out one more level of the rules.
        origins = items[rows[unread], ORIGIN]
        used.append(origins)
        users.append(owners[unread])
        starts, stops = places, places + 1
        starts[unread], stops[unread] = graph.spans[origins].T
        places, (rows, owners) = ranges(starts, stops), (each.repeat(stops - starts) for each in (rows, owners))
        variables = np.flatnonzero(graph.symbols[places] < 0)
        rows[variables], places[variables] = items[rows[variables], ~graph.symbols[places[variables]]], NONE
        places, owners, rows = places[rows != NONE], owners[rows != NONE], rows[rows != NONE]
    every, user = np.concatenate(used), np.concatenate(users)
    sums = [np.bincount(user, feature) for feature in edges.features[every].T]
    return Derivations(pairs, np.column_stack([*sums, fluencies]), owners, places, items[rows, ORIGIN], every)
