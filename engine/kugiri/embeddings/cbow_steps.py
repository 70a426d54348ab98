"""One step of CBOW, in Euclidean space and in the Poincaré ball.

In the ball (Hashimoto and Mori 2018) a word is a point x and a magnitude r. A context's point y is the mean of its
words' points, weighted by magnitude, its magnitude is their mean, and a word's score is r_x·r_y·(1 − d(x, y)²/D²).
"""

import math
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.embeddings.ball import CENTRE, NOTE, PULL, Scratch, approach, follow_pull, measure, pull_strength, room_at
from kugiri.intrinsics import unsigned
from kugiri.jit import inline
from kugiri.learning.lanes import LANES, load, spread, store, total

_LEAST_MAGNITUDE, _MOST_MAGNITUDE = 0.01, 20.0
_SURE = 12.0
"""Scores are cut off here, so that nothing overflows."""
MAGNITUDE_RATE = 0.1


class Weights(NamedTuple):
    """Words as contexts (`inputs`), and as what is predicted (`outputs`). Only the ball uses the magnitudes."""

    inputs: Floats
    outputs: Floats
    input_magnitudes: Floats
    output_magnitudes: Floats


@inline
def flat_step(weights: Weights, contexts: Ints, targets: Ints, scratch: Scratch, rate: float) -> float:
    """Descend once, and return exp of the loss before. As in word2vec, each context word takes the whole step.

    Each stage goes over all targets before the next begins, so that the processor can overlap their waits.
    """
    inputs, outputs, work, notes, odds = weights.inputs, weights.outputs, scratch.work, scratch.notes, 1.0
    for at in range(0, work.shape[1], LANES):
        summed = spread(0)
        for word in contexts:
            summed += load(inputs, word, at)
        store(work, CENTRE, at, summed * spread(1 / len(contexts)))
    for place, word in enumerate(targets):
        products = spread(0)
        for at in range(0, work.shape[1], LANES):
            products += load(outputs, word, at) * load(work, CENTRE, at)
        notes[unsigned(place), NOTE] = total(products)
    for place in range(len(targets)):
        error, against = _error(notes[place, NOTE], place)
        notes[place, NOTE], odds = rate * error, odds * against
    for at in range(0, work.shape[1], LANES):
        centre, pull = load(work, CENTRE, at), spread(0)
        for place, word in enumerate(targets):
            output, step = load(outputs, word, at), spread(notes[unsigned(place), NOTE])
            pull += step * output
            store(outputs, word, at, output + step * centre)
        for word in contexts:
            store(inputs, word, at, load(inputs, word, at) + pull)
    return odds


@inline
def ball_step(weights: Weights, contexts: Ints, targets: Ints, scratch: Scratch, rate: float, reach: float) -> float:
    """The same in the ball, where points take Riemannian steps."""
    inputs, outputs, input_magnitudes, output_magnitudes = weights
    work, notes, mass = scratch.work, scratch.notes, 0.0
    for word in contexts:
        mass += input_magnitudes[unsigned(word)]
    for at in range(0, work.shape[1], LANES):
        summed = spread(0)
        for word in contexts:
            summed += spread(input_magnitudes[unsigned(word)]) * load(inputs, word, at)
        store(work, CENTRE, at, summed * spread(1 / mass))
        store(work, PULL, at, spread(0))
    magnitude, room, odds, growth = mass / len(contexts), room_at(work, CENTRE), 1.0, 0.0
    measure(outputs, targets, scratch, room)
    for place in range(len(targets)):
        notes[place, NOTE] = math.log(notes[place, NOTE])
    for place, word in enumerate(targets):
        own, distance = output_magnitudes[unsigned(word)], notes[unsigned(place), NOTE]
        closeness = 1 - distance * distance / reach
        error, against = _error(own * magnitude * closeness, place)
        notes[unsigned(place), NOTE], odds = rate * error * own * magnitude * 2 * distance / reach, odds * against
        output_magnitudes[unsigned(word)] = _grown(own, rate * error * magnitude * closeness)
        growth += rate * error * own * closeness
    approach(outputs, targets, scratch, room)
    products = spread(0)
    for at in range(0, work.shape[1], LANES):
        products += load(work, CENTRE, at) * load(work, PULL, at)
    strength, at_centre = pull_strength(work), total(products)
    for word in contexts:
        own = input_magnitudes[unsigned(word)]
        at_word = follow_pull(inputs, word, work, strength, own / magnitude)
        input_magnitudes[unsigned(word)] = _grown(own, growth + (at_word - at_centre) / magnitude)
    return odds


@inline
def _error(score: float, place: int) -> tuple[float, float]:
    """Return the label less the sigmoid of a score, and 1 over the label's probability. Only place 0 is labelled 1."""
    sign = 1.0 if place == 0 else -1.0
    against = 1.0 + math.exp(np.float32(min(max(-sign * score, -_SURE), _SURE)))
    return sign - sign / against, against


@inline
def _grown(magnitude: float, gradient: float) -> float:
    return min(max(magnitude + MAGNITUDE_RATE * gradient, _LEAST_MAGNITUDE), _MOST_MAGNITUDE)
