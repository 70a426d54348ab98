"""What unmarked text and word vectors say of a word: its classes, coarse to fine, and its usual case.

Classes let a few examples speak for words that they lack (Miller, Guinness and Zamanian 2004). Vectors are turned into
classes too, which a linear model uses better than coordinates (Guo et al. 2014).
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, distinct
from kugiri.learning.exchange import Graph, exchange, merged
from kugiri.learning.sequences import Sequences
from kugiri.marks.examples import Text
from kugiri.marks.pieces import Pieces
from kugiri.marks.spelling import EXACT, FOLDED, OUTLINE, PREFIX, SUFFIX, folded_keys, spell
from kugiri.monitor import Monitor
from kugiri.relay import Relay
from kugiri.threads import blocks, in_parallel

ABSENT = -1
_MOST_TOKENS = 1_000_000
"""Of each text."""
_FINENESS = 0.7
"""The finest classes number this times the square root of the tokens."""
_COARSENESS = ((1,), (2, 6), (3, 24), (12,))
"""How many times fewer classes each level has, in runs whose mistakes differ."""
_FEWEST_CLASSES, _MOST_CLASSES = 6, 512
_SWEEPS = 4
_FEWEST_ALIKE = 5
_MOST_VECTORS, _SAMPLED_VECTORS = 200_000, 20_000
_VECTOR_CLASSES = (32, 128, 512)
_MEANS_STEPS = 6


class Lexicon(NamedTuple):
    keys: Ints
    """Ascending."""
    values: Ints
    """A row for each key."""

    @classmethod
    def of(cls, keys: Array, values: Array) -> "Lexicon":
        """Of equal keys, the first counts."""
        keys, rows = np.unique(keys, return_index=True)
        return cls(keys.astype(np.int32), values[rows].astype(np.int32))

    def find(self, *keys: Ints) -> Ints:
        """Return the row of the first of each word's keys that has one, or `ABSENT`."""
        found = np.full((len(keys[0]), self.values.shape[1]), ABSENT, np.int32)
        for own in reversed(keys):
            rows = np.minimum(np.searchsorted(self.keys, own), len(self.keys) - 1)
            found = np.where((self.keys[rows] == own)[:, None], self.values[rows], found)
        return found


LEXICONS = {"classes": EXACT, "case": FOLDED, "vectors": FOLDED}
"""The key that each is looked up by."""


def likenesses(spellings: Ints) -> list[Ints]:
    """Return the keys that stand in for a new word: its outline with its ending, and then alone."""
    outlines = spellings[:, OUTLINE] * np.int32(0x2545F491)
    return [outlines + spellings[:, SUFFIX + 1], outlines]


class Sample(NamedTuple):
    """Unmarked text, in no corpus."""

    spellings: Ints
    """Of each distinct word."""
    sentences: Sequences

    @classmethod
    def of(cls, texts: Sequence[Text]) -> "Sample":
        tables, tokens, lengths = list[Array](), list[Array](), list[Array]()
        for corpus, words in texts:
            step = 1 + len(words) // _MOST_TOKENS
            pieces = Pieces.of(words.take_sentences(np.arange(0, words.sentence_count, step)) if step > 1 else words)
            keys, numbers = spell(corpus, pieces.starts, pieces.ends)
            tokens.append(numbers + sum(len(table) for table in tables))
            tables.append(keys)
            lengths.append(np.diff(pieces.firsts))
        spellings = np.concatenate(tables)
        _keys, rows, shared = np.unique(spellings[:, EXACT], return_index=True, return_inverse=True)
        firsts = distinct(np.cumsum(np.concatenate([[0], *lengths]))).astype(np.int32)
        return cls(spellings[rows], Sequences(shared.astype(np.int32)[np.concatenate(tokens)], firsts))

    def checksum(self) -> int:
        return checksum(self.spellings, *self.sentences)


def checksum(*arrays: Array) -> int:
    total = 0
    for array in arrays:
        total = zlib.crc32(np.ascontiguousarray(array).data, total)
    return total


def with_likenesses(lexicon: Lexicon, key: int, sample: Sample) -> Lexicon:
    """Add the commonest values among the words of each likeness that occur once.

    Every word of the examples has a row, so a labeller never learns what to make of one that has none.
    """
    rare = sample.spellings[np.bincount(sample.sentences.symbols) == 1]
    keys, values = np.concatenate(likenesses(rare)), np.tile(lexicon.find(rare[:, key]), (2, 1))
    kinds, members, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    usual = np.empty((len(kinds), values.shape[1]), np.int32)
    for level, column in enumerate(values.T):
        pairs, votes = np.unique(members.astype(np.int64) << 32 | column.astype(np.uint32), return_counts=True)
        pairs = pairs[np.argsort(votes, kind="stable")]
        usual[pairs >> 32, level] = pairs.astype(np.int32)  # The last to be written has the most votes.
    enough = sizes >= _FEWEST_ALIKE
    return Lexicon.of(np.append(lexicon.keys, kinds[enough]), np.concatenate([lexicon.values, usual[enough]]))


def word_classes(sample: Sample, seed: int, monitor: Monitor) -> Lexicon:
    """Find the first level of each run by exchange, and the next by merging its classes and exchanging again."""
    spellings, sentences = sample
    slots = [np.unique(spellings[:, column], return_inverse=True)[1] for column in (OUTLINE, SUFFIX + 1, PREFIX)]
    apart = np.stack([slot + number * len(spellings) for number, slot in enumerate(slots)], axis=1)
    graph = Graph.of(sentences, np.unique(apart, return_inverse=True)[1].reshape(apart.shape).astype(np.int32))
    order = np.argsort(-np.bincount(sentences.symbols), kind="stable").astype(np.int32)
    finest = min(len(sentences.symbols) ** 0.5 * _FINENESS, _MOST_CLASSES)

    def found(coarseness: Sequence[int]) -> list[Ints]:
        counts = [min(max(int(finest / each), _FEWEST_CLASSES), len(order)) for each in coarseness]
        classes, levels = np.full(len(order) + 1, counts[0], np.int32), list[Ints]()
        classes[order] = np.random.default_rng([seed, coarseness[0]]).integers(counts[0], size=len(order))
        classes[order[: counts[0]]] = np.arange(counts[0])
        for count in counts:
            classes = merged(graph, classes, count, Relay(monitor, progress=False))
            exchange(graph, classes, order, 2 if levels else _SWEEPS, Relay(monitor, progress=False))
            levels.append(classes[:-1].copy())
        return levels

    levels = sorted((level for run in in_parallel(found, _COARSENESS, monitor) for level in run), key=np.max)
    return with_likenesses(Lexicon.of(spellings[:, EXACT], np.stack(levels, axis=1)), EXACT, sample)


def usual_case(sample: Sample) -> Lexicon:
    """Give each folded word the outline that it mostly has away from the start of a sentence, and how firmly."""
    spellings, (tokens, firsts) = sample
    counts = np.bincount(tokens) - np.bincount(tokens[firsts[:-1]], minlength=len(spellings))
    words = np.unique(spellings[:, FOLDED], return_inverse=True)[1]
    totals = np.bincount(words, counts)[words]
    habits = np.where(totals > 0, spellings[:, OUTLINE] ^ (counts >= 0.9 * totals), ABSENT)
    order = np.argsort(-counts, kind="stable")
    return with_likenesses(Lexicon.of(spellings[order, FOLDED], habits[order, None]), FOLDED, sample)


def vector_classes(words: Sequence[str], matrix: Floats, seed: int, monitor: Monitor) -> Lexicon:
    """Group the words by direction, with spherical k-means over the commonest."""
    points = np.nan_to_num(matrix[:_MOST_VECTORS].astype(np.float32), posinf=0, neginf=0)
    points = _unit(_unit(points) - _unit(points).mean(axis=0))
    sample, generator, levels = points[:_SAMPLED_VECTORS], np.random.default_rng(seed), []

    def nearest(rows: Floats, centres: Floats) -> Array:
        monitor.check()
        return np.concatenate(
            [(rows[start:stop] @ centres.T).argmax(axis=1) for start, stop in blocks(len(rows), 4096)]
        )

    for number, count in enumerate(_VECTOR_CLASSES):
        monitor.progress(number / len(_VECTOR_CLASSES))
        centres = sample[generator.permutation(len(sample))[: min(count, len(sample) // 4 + 1)]]
        for _step in range(_MEANS_STEPS):
            chosen = nearest(sample, centres)
            centres = _unit(np.stack([np.bincount(chosen, column, len(centres)) for column in sample.T], axis=1))
        levels.append(nearest(points, centres))
    return Lexicon.of(folded_keys(words[: len(points)]), np.stack(levels, axis=1))


def _unit(points: Floats) -> Floats:
    unit: Floats = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
    return unit.astype(np.float32)
