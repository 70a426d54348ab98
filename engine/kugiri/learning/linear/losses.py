"""Margins, and the losses of one example's scores.

Each loss overwrites the scores with the slope downhill, which is minus its gradient, and returns a value.
"""

import numpy as np

from kugiri.arrays import Floats
from kugiri.jit import inline

_STEEPEST = 1.0
"""Past this exponent the exponential loss goes on as its tangent, or one outlier would throw the weights away."""


@inline
def sigmoid(logit: np.float32) -> np.float32:
    return np.float32(1) / (np.float32(1) + np.exp(-logit))


@inline
def best_rival(scores: Floats, label: int) -> int:
    """Return the wrong class with the highest score."""
    rival = 1 if label == 0 else 0
    for other in range(rival + 1, len(scores)):
        if other != label and scores[other] > scores[rival]:
            rival = other
    return rival


@inline
def hinge_loss(scores: Floats, label: int) -> float:
    """max(0, 1 - the margin over the best rival) (Crammer and Singer 2001).

    The value returned is the sum over every rival, because step sizes are judged by it: against the best of many
    rivals, learning nothing would beat the first steps on a sample.
    """
    rival = best_rival(scores, label)
    own, best, total = np.float64(scores[label]), scores[rival], -1.0
    for other in range(len(scores)):
        total += max(1 - own + scores[other], 0.0)
        scores[other] = 0
    if own - best < 1:
        scores[label], scores[rival] = 1, -1
    return total


@inline
def log_loss(scores: Floats, label: int) -> float:
    """Minus the log of the label's softmax probability."""
    highest, total = scores[0], np.float32(0)
    for other in range(len(scores)):
        highest = max(highest, scores[other])
    behind = np.float64(highest) - scores[label]
    for other in range(len(scores)):
        # The floor keeps out subnormal numbers, which slow every later product.
        scores[other] = np.exp(max(scores[other] - highest, np.float32(-40)))
        total += scores[other]
    for other in range(len(scores)):
        scores[other] /= -total
    scores[label] += np.float32(1)
    return behind + np.log(total)


@inline
def exponential_loss(scores: Floats, label: int) -> float:
    """The sum over the wrong classes of exp(-margin), as in AdaBoost.MR (Schapire and Singer 1999)."""
    own, loss, pull = np.float64(scores[label]), 0.0, 0.0
    for other in range(len(scores)):
        if other != label:
            exponent = scores[other] - own
            slope = np.exp(min(max(exponent, -40.0), _STEEPEST))
            scores[other] = -slope
            pull += slope
            loss += slope * (1 + max(exponent - _STEEPEST, 0.0))
    scores[label] = pull
    return loss
