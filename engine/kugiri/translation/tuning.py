"""Sets the weights on development pairs: pairwise ranking of n-best lists (PRO: Hopkins and May 2011), and then a line
search on the weight of length for the BLEU of the whole (Och 2003), since ranking alone makes drafts too short."""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel
from kugiri.translation.bleu import Text, bleu, statistics
from kugiri.translation.decoding import WORDS_AT_ONCE, decode
from kugiri.translation.forest import forest_of
from kugiri.translation.rules import WORDS
from kugiri.translation.settings import TUNING_CURVE
from kugiri.translation.translator import Translator
from kugiri.translation.trees import Trees

_LISTED = 100
_SAMPLES = 400
"""The couples of translations drawn for each pair."""
_CLEAR_GAIN = 5.0
_CAUTION = 100.0
"""Holds the weights near those from which tuning starts. It matters only with few pairs."""
_NEWTON_STEPS = 5
_LENGTH_STEPS = np.array(sorted(np.linspace(-1, 1, 41), key=abs))


class _Lists(NamedTuple):
    pairs: Array
    features: Floats
    statistics: Floats


def tune(
    translator: Translator, trees: Trees, references: Text, generator: np.random.Generator, monitor: Monitor
) -> tuple[Floats, float]:
    """Return the weights of the round whose drafts were best, and their BLEU."""
    settings, runs = translator.settings, trees.runs(WORDS_AT_ONCE)
    rounds = settings.tuning_rounds + 1
    forests = in_parallel(lambda run: forest_of(translator, trees.part(*run)), runs, monitor.part(0, 0.1))
    weights, tried, lists = translator.weights, [], list[_Lists]()

    def listed(number: int) -> _Lists:
        found = decode(translator, forests[number], weights, settings.beam, _LISTED)
        pairs, (words, owners) = found.pairs + runs[number][0], references
        own = slice(*owners.searchsorted(runs[number]))
        drafts = translator.symbols[found.symbols], found.owners
        return _Lists(pairs, found.features, statistics(drafts, pairs, (words[own], owners[own])))

    for number in range(rounds):
        part = monitor.part(0.1 + 0.9 * number / rounds, 0.1 + 0.9 * (number + 1) / rounds)
        new = _merged(in_parallel(listed, range(len(runs)), part))
        tried.append((weights, _best_bleu(new, new.features @ weights)))
        monitor.point(TUNING_CURVE, number, tried[-1][1])
        if number + 1 < rounds:
            lists = [_merged([*lists, new])]
            weights = _with_best_length(lists[0], _ranking(lists[0], translator.weights, generator))
    return max(tried, key=lambda each: each[1])


def _merged(parts: list[_Lists]) -> _Lists:
    """Return the distinct translations, in order of their pairs."""
    pairs, features, table = map(np.concatenate, zip(*parts, strict=True))
    marks = features.sum(axis=1).round(3)
    order = np.lexsort([marks, pairs])
    kept = order[np.append(True, (np.diff(pairs[order]) != 0) | (np.diff(marks[order]) != 0))]
    return _Lists(pairs[kept], features[kept], table[kept])


def _best_bleu(lists: _Lists, scores: Floats) -> float:
    firsts = np.flatnonzero(np.diff(lists.pairs, prepend=-1))
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[lists.pairs])
    return float(bleu(lists.statistics[best[best.searchsorted(firsts)]].sum(axis=0)))


def _ranking(lists: _Lists, start: Floats, generator: np.random.Generator) -> Floats:
    """Fit logistic regression to which of two translations has the higher smoothed BLEU, by Newton's method."""
    counts, gains = np.bincount(lists.pairs), bleu(lists.statistics, 1.0)
    one, other = (np.cumsum(counts) - counts + generator.integers(counts, size=(2, _SAMPLES, len(counts)))).reshape(
        2, -1
    )
    gaps = gains[one] - gains[other]
    clear = abs(gaps) >= _CLEAR_GAIN
    better = (lists.features[one[clear]] - lists.features[other[clear]]) * np.sign(gaps[clear, None])
    importance, scale = abs(gaps[clear]) / (2 * _CLEAR_GAIN), 0.25
    weights = np.zeros_like(start)
    for _step in range(_NEWTON_STEPS):
        wrong = (1 - np.tanh(better @ weights / 2)) / 2
        slope = better.T @ (importance * wrong) - _CAUTION * (weights - scale * start)
        curvature = (better.T * (importance * wrong * (1 - wrong))) @ better + _CAUTION * np.eye(len(start))
        weights += np.linalg.solve(curvature, slope)
    return weights / scale


def _with_best_length(lists: _Lists, weights: Floats) -> Floats:
    scores, lengths = lists.features @ weights, lists.features[:, WORDS].copy()
    step = max(_LENGTH_STEPS, key=lambda step: _best_bleu(lists, scores + step * lengths))
    return weights + step * (np.arange(len(weights)) == WORDS)
