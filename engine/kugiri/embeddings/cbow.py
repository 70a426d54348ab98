"""Continuous bag of words with negative sampling (Mikolov et al. 2013), in Euclidean space or the Poincaré ball."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.embeddings.ball import (
    Scratch,
    scratch_for,
)
from kugiri.embeddings.cbow_steps import Weights, ball_step, flat_step
from kugiri.embeddings.text import Text
from kugiri.intrinsics import prefetch, unsigned
from kugiri.jit import inline, kernel
from kugiri.learning.lanes import LANES, padded
from kugiri.learning.random import RandomState, random_state, uniform
from kugiri.monitor import Monitor
from kugiri.threads import blocks, in_parallel

SHARED_FROM = 1_000_000
"""From this many tokens, threads update the same weights without locks, and no two runs are quite alike."""
_ROUNDS = 20

_TOKENS_AT_ONCE = 1 << 13
_NOISE_POWER = 0.75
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
    """Yield the epochs done, the mean loss and the weights, after each of up to twenty parts of the training."""
    generator = np.random.default_rng(seed)
    weights = _first_weights(len(text.words), recipe, generator)
    source = _Source(text.tokens, text.sentences, text.kept_shares(recipe.subsampling), _noise(text, generator))
    spans = np.array(blocks(len(text.tokens), min(_TOKENS_AT_ONCE, max(len(text.tokens) // 50, 100))))
    first_ends = np.searchsorted(text.sentences, spans[:, 0], "right").tolist()
    order = np.concatenate([generator.permutation(len(spans)) for _epoch in range(recipe.epochs)])

    def learn(step: int) -> tuple[float, int]:
        (start, stop), sentence = spans[order[step]].tolist(), first_ends[order[step]]
        kept, contexts = np.empty(stop - start, np.int32), np.empty(2 * recipe.window, np.int32)
        stretch = _Stretch(start, stop, sentence, kept, contexts)
        scratch = scratch_for(recipe.negatives, recipe.dimensions)
        state, rate = random_state(np.random.default_rng([seed, step])), recipe.rate * (1 - step / len(order))
        return _learn(source, stretch, weights, recipe.window, rate, recipe.reach, scratch, state)

    for first, last in blocks(len(order), -(-len(order) // _ROUNDS)):
        part = monitor.part(first / len(order), last / len(order))
        results = in_parallel(learn, range(first, last), part, None if len(text.tokens) >= SHARED_FROM else 1)
        loss, examples = np.sum(results, axis=0)
        yield last / len(spans), loss / max(examples, 1), weights


def _first_weights(count: int, recipe: Recipe, generator: np.random.Generator) -> Weights:
    """Every score starts near zero. Were all points in the ball together, magnitudes would just shrink to nothing."""
    inputs, outputs = padded(count, recipe.dimensions), padded(count, recipe.dimensions)
    half_reach = math.sqrt(recipe.reach) / 2
    inputs[:, : recipe.dimensions] = generator.random((count, recipe.dimensions), np.float32) - 0.5
    inputs *= (half_reach or 2) / recipe.dimensions
    outputs[:, 0] = math.tanh(half_reach)
    return Weights(inputs, outputs, *np.full((2, count), _FIRST_MAGNITUDE, np.float32))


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
def _fetch(matrix: Floats, row: int) -> None:
    for at in range(0, matrix.shape[1], LANES):
        prefetch(matrix, row * matrix.shape[1] + at)
