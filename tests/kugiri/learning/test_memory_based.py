import numpy as np
import pytest

from kugiri.learning.memory_based import RESOLUTION, Memory, Neighbours, gain_ratio
from kugiri.learning.memory_based_tree import FAR, grow_tree, nearest_distances
from kugiri.monitor import Monitor


def plainly(distances, counts, k):
    nearest = np.unique(distances)[:k]
    return nearest.tolist(), [counts[distances == each].sum(0).tolist() for each in nearest]


def found(distances, counts):
    return distances[distances < FAR].tolist(), counts[distances < FAR].tolist()


def test_the_gain_ratios_of_quinlans_weather():
    outlook, windy = np.array([[2, 3], [4, 0], [3, 2]]), np.array([[3, 3], [6, 2]])
    assert (gain_ratio(outlook), gain_ratio(windy)) == pytest.approx((0.156, 0.049), abs=0.001)
    assert gain_ratio(np.array([[3, 4]])) == 0


@pytest.mark.parametrize("size", [1, 64, 65, 900])
@pytest.mark.parametrize("cap", [1, RESOLUTION])
def test_the_tree_finds_what_a_scan_does(size, cap):
    random = np.random.default_rng(size)
    points, queries = (random.integers(0, 6, (count, 4)).astype(np.int16) for count in (size, 40))
    counts, scales = random.integers(0, 3, (size, 3)).astype(np.int32), np.array([50, 9, 3, 0])
    results = nearest_distances(grow_tree(points, counts, scales, cap), queries, 4, Monitor())
    for query, *result in zip(queries, *results, strict=True):
        assert found(*result) == plainly(np.minimum(abs(points - query), cap) @ scales, counts, 4)


def test_overlap_counts_the_weights_of_the_features_that_differ():
    random = np.random.default_rng(1)
    rows, queries = (random.integers(-2, top, (count, 5)).astype(np.int32) for top, count in ((2, 700), (3, 60)))
    classes = (rows[:, 0] + (rows[:, 1] > 0) + (random.random(700) < 0.1)) % 3
    memory = Memory.of(rows, classes, 3)
    neighbours = Neighbours(memory)
    assert len(memory.instances) == len(np.unique(rows, axis=0))
    assert neighbours.weights[0] > neighbours.weights[1] > neighbours.weights[2]
    for query, *result in zip(queries, *neighbours.nearest(queries, 3, Monitor()), strict=True):
        assert found(*result) == plainly((rows != query) @ neighbours.weights, np.eye(3)[classes], 3)


@pytest.mark.parametrize("class_count", [2, 3])
def test_value_difference_brings_together_values_that_behave_alike(class_count):
    rows = np.array([[1]] * 20 + [[2]] * 20 + [[3]] * 30, np.int32)
    memory = Memory.of(rows, np.array([0] * 40 + [class_count - 1] * 30), class_count)
    query = np.array([[1]], np.int32)
    assert Neighbours(memory).nearest(query, 1, Monitor())[1].sum() == 20
    assert Neighbours(memory, value_difference=True).nearest(query, 1, Monitor())[1].sum() == 40
    assert Neighbours(memory, value_difference=True).votes(query, 2, Monitor())[0, 0] > 0.99
