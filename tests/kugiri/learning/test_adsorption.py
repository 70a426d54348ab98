import numpy as np
import pytest
from scipy.sparse import csr_array

from kugiri.errors import Cancelled
from kugiri.learning.adsorption import Walk, adsorb
from kugiri.monitor import Monitor


def random_graph(seed, size=30):
    generator = np.random.default_rng(seed)
    upper = np.triu(generator.random((size, size)) * (generator.random((size, size)) < 0.2), 1)
    upper[:, -1] = 0  # The last node has no edge.
    seeds = np.zeros((size, 3))
    seeds[[0, 1, 2, 3, 3], [0, 1, 2, 0, 1]] = 1, 1, 1, 0.5, 0.5
    return upper + upper.T, seeds


@pytest.mark.parametrize(("seed", "patience"), [(0, 2), (1, 2), (2, 20)])
def test_the_labels_solve_the_walks_equations(seed, patience):
    weights, seeds = random_graph(seed)
    system, given = np.eye(len(seeds)), np.zeros_like(seeds)
    for node, row in enumerate(weights):
        steps = row / (row.sum() or 1)
        entropy = -sum(step * np.log(step) for step in steps if step)
        going_on = np.log(patience) / np.log(patience + np.exp(entropy))
        giving = (1 - going_on) * np.sqrt(max(entropy, np.log(2))) * seeds[node].any()
        total = max(going_on + giving, 1)
        system[node] -= going_on / total * steps
        given[node] = giving / total * seeds[node]
    labels = adsorb(Walk.over(csr_array(weights), patience), seeds, Monitor(), tolerance=1e-12)
    assert labels == pytest.approx(np.linalg.solve(system, given), abs=1e-7)
    assert labels.sum(axis=1).max() <= 1 and not labels[-1].any()


def test_a_label_is_the_chance_that_a_walk_ends_with_it():
    weights, seeds = random_graph(3, size=12)
    walk, generator, ends = Walk.over(csr_array(weights)), np.random.default_rng(0), np.zeros(3)
    (giving, going_on), steps = walk.chances(seeds.any(axis=1)), walk.steps.toarray()
    start = int(weights[4:, :4].sum(axis=1).argmax()) + 4
    for _walk in range(4000):
        node = start
        while (draw := generator.random()) < going_on[node]:
            node = generator.choice(len(steps), p=steps[node])
        ends += seeds[node] * (draw < going_on[node] + giving[node])
    assert ends.sum() > 100
    assert ends / 4000 == pytest.approx(adsorb(walk, seeds, Monitor())[start], abs=0.02)


def test_it_can_be_cancelled():
    (weights, seeds), monitor = random_graph(0), Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        adsorb(Walk.over(csr_array(weights)), seeds, monitor)
