"""Continuous bag of words with negative sampling (Mikolov et al. 2013), in Euclidean space or the Poincaré ball.

In the ball (Hashimoto and Mori 2018) a word is a point x and a magnitude r. A context's point y is the mean of its
words' points, weighted by magnitude, its magnitude is their mean, and a word's score is r_x·r_y·(1 − d(x, y)²/D²).
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.embeddings.ball import (
    CENTRE,
    NOTE,
    PULL,
    Scratch,
    approach,
    follow_pull,
    inside,
    measure,
    pull_strength,
    room_at,
    scratch_for,
)
from kugiri.embeddings.text import Text
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.lanes import LANES, load, padded, spread, store, total
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.monitor import Monitor
from kugiri.threads import blocks, in_parallel

SHARED_FROM = 1_000_000
"""From this many tokens, threads update the same weights without locks, and no two runs are quite alike."""
ROUNDS = 20

_TOKENS_AT_ONCE = 1 << 13
_NOISE_POWER = 0.75
_LEAST_MAGNITUDE, _MOST_MAGNITUDE = 0.01, 20.0
_SURE = 12.0
"""Scores are cut off here, so that nothing overflows."""
MAGNITUDE_RATE = 0.1
_FIRST_MAGNITUDE = 1.5


class Recipe(NamedTuple):
    dimensions: int
    window: int
    negatives: int
    epochs: int
    rate: float
    subsampling: float
    reach: float = 0.0
    """D², the squared distance at which a score in the ball is zero. With 0, space is Euclidean."""


class Weights(NamedTuple):
    """Words as contexts (`inputs`), and as what is predicted (`outputs`). Only the ball uses the magnitudes."""

    inputs: Floats
    outputs: Floats
    input_magnitudes: Floats
    output_magnitudes: Floats

    def points(self, recipe: Recipe) -> Floats:
        points = self.inputs[:, : recipe.dimensions]
        return inside(points) if recipe.reach else points.copy()


class _Source(NamedTuple):
    tokens: Ints
    sentences: Ints
    shares: Floats
    noise: Ints
    """Words in random order, each as often as it is to be a negative sample. Reading on is quicker than drawing."""


class _Stretch(NamedTuple):
    start: int
    stop: int
    sentence: int
    """The first that begins after `start`."""
    kept: Ints
    contexts: Ints
    """Room for the words that subsampling keeps, and for those around one of them."""


def train(text: Text, recipe: Recipe, seed: int, monitor: Monitor) -> Iterator[tuple[float, float, Weights]]:
    """Yield the epochs done, the mean loss and the weights, after each of up to `ROUNDS` parts of the training."""
    generator, count = np.random.default_rng(seed), len(text.words)
    magnitudes = np.full((2, count), _FIRST_MAGNITUDE, np.float32)
    weights = Weights(padded(count, recipe.dimensions), padded(count, recipe.dimensions), *magnitudes)
    noise = generator.random((count, recipe.dimensions), np.float32) - 0.5
    weights.inputs[:, : recipe.dimensions] = (
        noise * (math.sqrt(recipe.reach) / 2 if recipe.reach else 2) / recipe.dimensions
    )
    if recipe.reach:  # Scores start near zero. With all points together, magnitudes would just shrink to nothing.
        weights.outputs[:, 0] = math.tanh(math.sqrt(recipe.reach) / 2)
    source = _Source(text.tokens, text.sentences, text.kept_shares(recipe.subsampling), _noise(text, generator))
    spans = np.array(blocks(len(text.tokens), min(_TOKENS_AT_ONCE, max(len(text.tokens) // 50, 100))))
    first_ends = np.searchsorted(text.sentences, spans[:, 0], "right").tolist()
    order = np.concatenate([generator.permutation(len(spans)) for _epoch in range(recipe.epochs)])

    def learn(step: int) -> tuple[float, int]:
        (start, stop), sentence = spans[order[step]].tolist(), first_ends[order[step]]
        kept, contexts = np.empty(stop - start, np.int32), np.empty(2 * recipe.window, np.int32)
        stretch, scratch = (
            _Stretch(start, stop, sentence, kept, contexts),
            scratch_for(recipe.negatives, recipe.dimensions),
        )
        state, rate = random_state(np.random.default_rng([seed, step])), recipe.rate * (1 - step / len(order))
        return _learn(source, stretch, weights, recipe.window, rate, recipe.reach, scratch, state)

    for first, last in blocks(len(order), -(-len(order) // ROUNDS)):
        part = monitor.part(first / len(order), last / len(order))
        results = in_parallel(learn, range(first, last), part, None if len(text.tokens) >= SHARED_FROM else 1)
        loss, examples = np.sum(results, axis=0)
        yield last / len(spans), loss / max(examples, 1), weights


def _noise(text: Text, generator: np.random.Generator) -> Ints:
    weights = np.cumsum(text.counts**_NOISE_POWER)
    size = max(32 * len(text.words), 1 << 17)
    noise = np.searchsorted(weights, (np.arange(size) + 0.5) * (weights[-1] / size)).astype(np.int32)
    return noise[np.argsort(generator.random(size, np.float32))]  # Shuffling would hold the GIL.


@kernel
def _learn(
    source: _Source,
    stretch: _Stretch,
    weights: Weights,
    window: int,
    rate: float,
    reach: float,
    scratch: Scratch,
    state: RandomState,
) -> tuple[float, int]:
    """Learn from a stretch of the text. Return the summed loss and the number of examples."""
    tokens, sentences, shares, noise = source
    (start, stop, sentence, kept, contexts), targets = stretch, scratch.targets
    negatives, drawn = len(targets) - 1, len(noise)
    loss, product, examples = 0.0, 1.0, 0
    while start < stop:
        end, length = min(sentences[sentence], stop), 0
        for at in range(start, end):
            word = kept[unsigned(length)] = tokens[unsigned(at)]
            length += uniform(state) < shares[unsigned(word)]
        start, sentence = end, sentence + 1
        for place in range(length if length > 1 else 0):
            if drawn + 2 * negatives > len(noise):
                drawn = int(uniform(state) * (len(noise) - 2 * negatives))
            targets[0], target_count = kept[unsigned(place)], 1
            for at in range(drawn, drawn + negatives):
                word = targets[unsigned(target_count)] = noise[unsigned(at)]
                earlier = 0
                while targets[unsigned(earlier)] != word:
                    earlier += 1
                target_count += earlier == target_count
                _fetch(weights.outputs, noise[unsigned(at + negatives)])
            drawn += negatives
            _fetch(weights.outputs, kept[unsigned(min(place + 1, length - 1))])
            _fetch(weights.inputs, kept[unsigned(min(place + window + 1, length - 1))])
            side, context_count = 1 + int(uniform(state) * window), 0
            for at in range(max(place - side, 0), min(place + side + 1, length)):
                if at != place:
                    contexts[unsigned(context_count)] = kept[unsigned(at)]
                    context_count += 1
            if reach:
                odds = ball_step(weights, contexts[:context_count], targets[:target_count], scratch, rate, reach)
            else:
                odds = flat_step(weights, contexts[:context_count], targets[:target_count], scratch, rate)
            product, examples = product * odds, examples + 1
            if product > 1e100:  # Logarithms are dear.
                loss, product = loss + math.log(min(product, 1e300)), 1.0
    return loss + math.log(product), examples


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


@inline
def _fetch(matrix: Floats, row: int) -> None:
    for at in range(0, matrix.shape[1], LANES):
        prefetch(matrix, row * matrix.shape[1] + at)
