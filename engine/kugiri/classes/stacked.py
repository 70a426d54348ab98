"""Learns gold tags from each word's spelling, its neighbours, and the classes learned without gold."""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.classes.words import FIRST, LAST, SHAPE, Words, mixed
from kugiri.learning.linear.adagrad import learn_slots
from kugiri.learning.linear.products import slot_product
from kugiri.learning.sequences import Sequences
from kugiri.monitor import Monitor
from kugiri.threads import over_blocks

_MOST_WEIGHTS = 1 << 23
_STEPS = 800_000
"""Small gold is gone over more often than large, within these limits on the passes."""
_FEWEST_PASSES, _MOST_PASSES = 2, 10
_RATE = 0.15
_WORDS_AT_ONCE = 1 << 13


class Contexts:
    """Makes the features of any words, in their sentences."""

    def __init__(self, words: Words, classes: Ints) -> None:
        self._words, self._places = words.sentences.padded(len(words), 2)
        self._classes = Sequences(classes, words.sentences.firsts).padded(-1, 2)[0]
        self._keys = np.append(words.keys, 0)
        self._spellings = np.pad(words.features, ((0, 1), (0, 0))).T.copy()

    def features(self, tokens: Array | slice, rows: int) -> Ints:
        """Return the features of each token, hashed to `rows`, which is a power of two."""
        places = self._places[tokens]
        near = {offset: self._words[places + offset] for offset in range(-2, 3)}
        word = {offset: self._keys[words] for offset, words in near.items()}
        kind = {offset: self._classes[places + offset] for offset in near}
        spelling = self._spellings[:, near[0]]
        templates: list[tuple[Array, ...]] = [
            *zip(word.values()),
            *zip(kind.values()),
            *zip(spelling),
            *((self._spellings[feature, near[side]],) for feature in (SHAPE, LAST, FIRST) for side in (-1, 1)),
            *((word[0], word[side]) for side in (-1, 1)),
            *((word[0], kind[side]) for side in (-1, 1)),
            *((kind[0], kind[side]) for side in (-1, 1)),
            *((spelling[LAST], word[side]) for side in (-1, 1)),
            (kind[-1], kind[1]),
            (kind[0], spelling[SHAPE]),
            (word[0], spelling[SHAPE]),
        ]
        hashed = [mixed(number, *parts) & (rows - 1) for number, parts in enumerate(templates)]
        return np.stack(hashed, axis=1, dtype=np.int32)


def train(
    contexts: Contexts, tokens: Array, tags: Ints, tag_count: int, generator: np.random.Generator, monitor: Monitor
) -> Floats:
    """Return the weights that give these tokens these tags."""
    rows = 1 << (min(64 * len(tokens), _MOST_WEIGHTS // tag_count).bit_length() - 1)

    def describe(start: int, stop: int) -> Ints:
        return contexts.features(tokens[start:stop], rows)

    features = over_blocks(describe, len(tokens), monitor.part(0, 0.2), _WORDS_AT_ONCE)
    passes = min(max(_STEPS // len(tokens), _FEWEST_PASSES), _MOST_PASSES)
    order = np.concatenate([generator.permutation(len(tokens)).astype(np.int32) for _pass in range(passes)])
    return learn_slots(np.concatenate(features), tags, (rows, tag_count), order, _RATE, monitor.part(0.2, 1))


def predict(weights: Floats, contexts: Contexts, token_count: int, monitor: Monitor) -> Ints:
    def tag(start: int, stop: int) -> Ints:
        scores = slot_product(contexts.features(slice(start, stop), len(weights)), weights)
        return scores.argmax(axis=1).astype(np.int32)

    return np.concatenate(over_blocks(tag, token_count, monitor, _WORDS_AT_ONCE))
