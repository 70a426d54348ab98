import numpy as np
import pytest

from kugiri.embeddings.disk import Move, distances, geodesics, part_of, tiling


def places(seed, count=50):
    generator = np.random.default_rng(seed)
    return 0.98 * np.sqrt(generator.random(count)) * np.exp(2j * np.pi * generator.random(count))


def test_distance_is_nickel_and_kielas():
    one, other = places(0), places(1)
    expected = np.arccosh(1 + 2 * abs(one - other) ** 2 / (1 - abs(one) ** 2) / (1 - abs(other) ** 2))
    assert distances(one, other) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_moves_keep_distances_compose_and_invert(seed):
    a, b, start, end = places(seed, 4).tolist()
    first, second, points = Move(a, np.exp(1j * seed)), Move(b, 1j), places(9)
    assert distances(first(points[1:]), first(points[:-1])) == pytest.approx(distances(points[1:], points[:-1]))
    assert first.then(second)(points) == pytest.approx(second(first(points)))
    assert first.inverse(first(points)) == pytest.approx(points)
    assert Move.carrying(start, end)(start) == pytest.approx(end)
    assert distances(part_of(a, 0.25), 0j) == pytest.approx(distances(a, 0j) / 4)


def test_a_geodesic_is_as_long_as_the_distance():
    starts, ends = places(2), places(3)
    ways = geodesics(starts, ends, 9)
    assert ways[:, 0] == pytest.approx(starts) and ways[:, -1] == pytest.approx(ends)
    assert distances(ways[:, 1:], ways[:, :-1]).sum(axis=1) == pytest.approx(distances(starts, ends))


@pytest.mark.parametrize("centre", [0j, 0.5 + 0.3j, -0.99999j])
def test_the_tiles_are_equal_and_fill_the_view_from_anywhere(centre):
    starts, ends = tiling(Move(centre))
    assert distances(starts, ends) == pytest.approx(np.arccosh((1 + 5**0.5) / 2), abs=1e-5)
    corners = np.append(starts, ends)
    inner = corners[abs(corners) < 0.8]
    assert len(inner) > 20 and set((abs(inner[:, None] - corners) < 1e-6).sum(axis=1)) == {4}
