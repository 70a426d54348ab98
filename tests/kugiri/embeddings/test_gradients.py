"""Each step of training against the numerical gradient of its paper's loss."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_expit, logsumexp

from kugiri.embeddings.ball import scratch_for
from kugiri.embeddings.cbow_steps import MAGNITUDE_RATE, Weights, ball_step, flat_step
from kugiri.embeddings.pairs import pair_step
from kugiri.jit import kernel
from kugiri.learning.lanes import padded

COUNT, SIZE, RATE, REACH = 6, 19, 1e-3, 2.0
CONTEXTS, TARGETS = np.array([0, 2, 3], np.int32), np.array([1, 4, 0], np.int32)


@kernel
def cbow_step(weights, contexts, targets, scratch, reach):
    if reach:
        return ball_step(weights, contexts, targets, scratch, RATE, reach)
    return flat_step(weights, contexts, targets, scratch, RATE)


@kernel
def last_item_step(points, targets, scratch):
    return pair_step(points, 5, targets, scratch, RATE)


def ball_points(seed):
    points, generator = padded(COUNT, SIZE), np.random.default_rng(seed)
    points[:, :SIZE] = generator.normal(size=(COUNT, SIZE))
    points *= generator.uniform(0.2, 0.8, (COUNT, 1)) / np.linalg.norm(points, axis=1, keepdims=True)
    return points


def distances(points, centre):
    rooms = (1 - (points**2).sum(axis=1)) * (1 - centre @ centre)
    return np.arccosh(1 + 2 * ((points - centre) ** 2).sum(axis=1) / rooms)


def sampling_loss(scores):
    return -log_expit(scores * [1, -1, -1]).sum()


def descents(loss, arrays):
    """Return minus the gradient for each array."""

    def varied(values, place):
        return loss(*arrays[:place], values.reshape(arrays[place].shape), *arrays[place + 1 :])

    return [-approx_fprime(each.ravel(), varied, 1e-7, at).reshape(each.shape) for at, each in enumerate(arrays)]


def metric(points):
    return (1 - (points**2).sum(axis=1, keepdims=True)) ** 2 / 4


def assert_moved(after, before, descent):
    assert np.abs(descent).max() > 1e-3
    assert np.allclose((after - before) / RATE, descent, rtol=5e-3, atol=2e-4)


def weights():
    magnitudes = np.random.default_rng(2).uniform(0.5, 1.5, (2, COUNT)).astype(np.float32)
    return Weights(ball_points(0), ball_points(1), *magnitudes)


def test_euclidean_cbow():
    def loss(inputs, outputs):
        return sampling_loss(outputs[TARGETS] @ inputs[CONTEXTS].mean(axis=0))

    after = weights()
    before = [each.astype(float) for each in after[:2]]
    odds = cbow_step(after, CONTEXTS, TARGETS, scratch_for(2, SIZE), 0.0)
    assert np.log(odds) == pytest.approx(loss(*before), 1e-5)
    inputs, outputs = descents(loss, before)
    assert_moved(after.inputs, before[0], inputs * len(CONTEXTS))
    assert_moved(after.outputs, before[1], outputs)


def test_poincare_cbow():
    def loss(inputs, outputs, input_magnitudes, output_magnitudes):
        centre = np.average(inputs[CONTEXTS], axis=0, weights=input_magnitudes[CONTEXTS])
        closeness = 1 - distances(outputs[TARGETS], centre) ** 2 / REACH
        return sampling_loss(output_magnitudes[TARGETS] * input_magnitudes[CONTEXTS].mean() * closeness)

    after = weights()
    before = [each.astype(float) for each in after]
    odds = cbow_step(after, CONTEXTS, TARGETS, scratch_for(2, SIZE), REACH)
    assert np.log(odds) == pytest.approx(loss(*before), 1e-5)
    size, slowly = len(CONTEXTS), MAGNITUDE_RATE
    scales = metric(before[0]) * size, metric(before[1]), slowly * size, slowly
    for moved, original, descent, scale in zip(after, before, descents(loss, before), scales, strict=True):
        assert_moved(moved, original, descent * scale)


def test_pairs():
    def loss(points):
        away = distances(points[TARGETS], points[5])
        return away[0] + logsumexp(-away)

    after = ball_points(3)
    before = after.astype(float)
    assert last_item_step(after, TARGETS, scratch_for(2, SIZE)) == pytest.approx(loss(before), 1e-5)
    assert_moved(after, before, descents(loss, [before])[0] * metric(before))
