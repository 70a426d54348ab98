import collections
import itertools
import math

import numpy as np
import pytest

from kugiri.learning.exchange import Graph, exchange, merged
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor


def random_text(seed):
    generator = np.random.default_rng(seed)
    symbols = generator.permutation(np.append(np.arange(9), generator.integers(9, size=51))).astype(np.int32)
    features = generator.permutation(np.arange(9, dtype=np.int32) % 2)[:, None].copy()
    return Sequences(symbols, np.array([0, 1, 20, 45, 60], np.int32)), features


def bigram_likelihood(sequences, classes):
    path = classes[sequences.padded(9)[0]].tolist()
    parts = (itertools.pairwise(path), 1), (path[1:], -1), (path[:-1], -1)
    return sum(sign * n * math.log(n) for items, sign in parts for n in collections.Counter(items).values())


def feature_likelihood(graph, classes):
    """The classes' sizes and their features' counts are both Dirichlet-multinomial, and the sizes cancel."""
    counts = [np.bincount(graph.features[classes[:-1] == number, 0], minlength=2) for number in range(3)]
    return sum(map(math.lgamma, (counts + graph.feature_priors).ravel()))


@pytest.mark.parametrize("seed", range(20))
def test_exchange_ends_where_no_single_move_is_better(seed):
    sequences, features = random_text(seed)
    graph, classes = Graph.of(sequences, features), np.array([0, 1, 2] * 3 + [3], np.int32)
    exchange(graph, classes, np.arange(9, dtype=np.int32), 50, Monitor())
    best = bigram_likelihood(sequences, classes) + feature_likelihood(graph, classes)
    for symbol, other in itertools.product(range(9), range(3)):
        moved = np.where(np.arange(10) == symbol, other, classes)
        if len(set(moved)) == 4:
            assert bigram_likelihood(sequences, moved) + feature_likelihood(graph, moved) <= best + 1e-5


@pytest.mark.parametrize("seed", range(20))
def test_the_cheapest_merge_is_taken(seed):
    sequences, features = random_text(seed)
    classes = np.array([0, 1, 2, 3, 4, 0, 1, 2, 3, 5], np.int32)
    merges = [np.where(classes == two, one, classes) for one, two in itertools.combinations(range(5), 2)]
    found = merged(Graph.of(sequences, features), classes, 4, Monitor())
    assert bigram_likelihood(sequences, found) == pytest.approx(max(bigram_likelihood(sequences, c) for c in merges))
