import itertools
from collections import defaultdict

import numpy as np
import pytest

from kugiri.learning.ibm import JUMPS, NULL, Tables, expected
from kugiri.learning.ibm_grids import LONGEST, Grids
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor


def grids_of(pairs):
    sides = [
        Sequences(np.concatenate(side).astype(np.int32), np.cumsum([0, *map(len, side)]).astype(np.int32))
        for side in zip(*pairs, strict=True)
    ]
    return Grids.of(*sides, Monitor())


def random_pairs(generator, sizes):
    return [[generator.integers(6, size=size) for size in both] for both in sizes]


def enumerated(chances, nulls, weights):
    """Sum over every alignment. `chances` has a row for each word, and a column for each that it may come from."""
    count, places = chances.shape
    posteriors, jumps = np.zeros(chances.shape), np.zeros(JUMPS)
    total = 0
    for alignment in itertools.product([None, *range(places)], repeat=count):
        chance, last, made = 1, -1, []
        for word, place in enumerate(alignment):
            if place is None:
                chance *= NULL * nulls[word]
                continue
            reachable = weights[LONGEST - last : LONGEST - last + places]
            chance *= (1 - NULL) * reachable[place] / reachable.sum() * chances[word, place]
            made.append((word, place, LONGEST + place - last))
            last = place
        total += chance
        for word, place, jump in made:
            posteriors[word, place] += chance
            jumps[jump] += chance
    return posteriors / total, jumps / total


def test_the_hmm_agrees_with_enumeration_in_both_directions():
    generator = np.random.default_rng(0)
    pairs = random_pairs(generator, [(3, 4), (1, 1), (4, 2), (17, 2), (2, 33), (2, 3)])
    grids = grids_of(pairs)
    translations, nulls, weights = (
        generator.random(shape, np.float32) + 0.01 for shape in ((grids.couples.shape[1], 2), (2, 6), (2, JUMPS))
    )
    tables = Tables(translations, tuple(nulls), weights)
    together = expected(grids, tables, 0, len(pairs)).posteriors
    for grid, pair in enumerate(pairs):
        cells, jumps = slice(*grids.offsets[grid : grid + 2]), expected(grids, tables, grid, grid + 1).jumps
        for side in (side for side in (0, 1) if len(pair[side]) < 5):
            chances, found = (
                np.moveaxis(each[:, side].reshape(*map(len, pair)), side, 0)
                for each in (translations[grids.cells[cells]], together[cells])
            )
            posteriors, made = enumerated(chances, nulls[side][pair[side]], weights[side].astype(float))
            assert found == pytest.approx(posteriors, abs=1e-5)
            assert jumps[side] == pytest.approx(made, abs=1e-5)


def test_em_on_the_posteriors_of_ibm_1_is_the_textbook_algorithm():
    generator = np.random.default_rng(1)
    pairs = random_pairs(generator, generator.integers(1, 20, (12, 2)))
    plain = defaultdict(lambda: 1.0)
    for _ in range(3):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in pairs:
            for word in target:
                for given in None, *source:
                    share = plain[word, given] / sum(plain[word, other] for other in (None, *source))
                    counts[word, given] += share
                    totals[given] += share
        plain = {(word, given): count / totals[given] for (word, given), count in counts.items()}

    grids = grids_of(pairs)
    (givens, words), null = grids.couples, np.ones(6, np.float32)
    tables = Tables(np.ones((len(words), 2), np.float32), (null, null), np.zeros((0, JUMPS), np.float32))
    for _ in range(3):
        links = np.bincount(grids.cells, expected(grids, tables, 0, len(pairs)).posteriors[:, 1])
        unlinked = np.bincount(grids.words[1]) - np.bincount(words, links)
        tables.translations[:, 1], null[:] = links / np.bincount(givens, links)[givens], unlinked / unlinked.sum()
    assert tables.translations[:, 1] == pytest.approx(
        [plain[each] for each in zip(words, givens, strict=True)], abs=1e-4
    )


def test_long_pairs_are_cut_into_parts_that_cover_them():
    grids = grids_of(random_pairs(np.random.default_rng(2), [(2, 3), (1000, 700), (1, 300), (127, 127)]))
    assert np.diff(grids.firsts).max() == LONGEST
    assert grids.firsts[:, [1, 9, 12, 13]].tolist() == [[2, 1002, 1003, 1130], [3, 703, 1003, 1130]]
    rows, columns = grids.tokens(np.arange(len(grids.cells)))
    assert (grids.couples[:, grids.cells] == [grids.words[0][rows], grids.words[1][columns]]).all()
