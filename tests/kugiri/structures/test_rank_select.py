import numba
import numpy as np
import pytest

from kugiri.structures.rank_select import next_zero, rank1, rank_select, ranked_bit, select0, select1


@numba.njit
def answer(bits, answers):
    for place in range(answers.shape[1]):
        before, is_set = rank1(bits, place), ranked_bit(bits.lines, place)[0]
        answers[0, place], answers[1, place] = before, next_zero(bits, place)
        answers[2, place] = select1(bits, before) if is_set else -select0(bits, place - before)


@pytest.mark.parametrize("density", [0, 0.002, 0.5, 0.998, 1])
def test_ranks_and_selects_agree_with_a_plain_scan(density):
    for length in (0, 1, 63, 64, 447, 448, 449, 896, 200_000):
        mask = np.random.default_rng(length).random(length) < density
        padded, places = np.append(mask, False), np.arange(length + 1)
        answers, zeros = np.empty((3, length + 1), np.int64), np.flatnonzero(~padded)
        answer(bits := rank_select(mask), answers)
        assert np.array_equal(answers[0], np.cumsum(padded) - padded)
        assert np.array_equal(answers[1], zeros[np.searchsorted(zeros, places)])
        assert np.array_equal(answers[2], np.where(padded, places, -places))
    assert bits.nbytes < 1.22 * length / 8
